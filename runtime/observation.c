/* The start and the end of a run's observation, and what the monitor does between events. */
#include "runtime/observation.h"

#include "base/clock.h"
#include "monitor/observer.h"
#include "runtime/control/primer.h"
#include "runtime/cues.h"
#include "runtime/observe.h"

static bool make_room_for_probes(struct observation *observation, size_t runners) {
  const struct schema *schema = observation->program.unit->schema;
  size_t largest = 1;
  for (size_t i = 0; i < schema->protocol_count; i++)
    largest = MAX(largest, schema->protocols[i]->probes.size);
  observation->probes_stride = align_up(largest, CACHE_LINE);
  observation->probes = aligned_alloc(CACHE_LINE, observation->probes_stride * runners);
  return observation->probes != NULL;
}

static void lexicon_add(struct lexicon *lexicon, const void *generated, const void *parsed) {
  *lexicon_find(lexicon, generated) = (struct lexicon_entry){generated, parsed};
}

static bool make_lexicon(struct lexicon *lexicon, const struct program *program) {
  enum { ENTRIES_PER_WORD = 8 };
  const struct schema *schema = program->unit->schema;
  size_t capacity = ENTRIES_PER_WORD;
  while (capacity < ENTRIES_PER_WORD * (schema->protocol_count + schema->message_count))
    capacity *= 2;
  lexicon->entries = calloc(capacity, sizeof *lexicon->entries);
  lexicon->mask = (capacity - 1) * sizeof *lexicon->entries;
  for (size_t i = 0; lexicon->entries && i < schema->protocol_count; i++) {
    const vd_protocol *generated = program->generated[i];
    if (!generated)
      continue;
    lexicon_add(lexicon, generated, schema->protocols[i]);
    for (size_t j = 0; j < generated->message_count; j++)
      lexicon_add(lexicon, &generated->messages[j], &schema->protocols[i]->messages[j]);
  }
  return lexicon->entries != NULL;
}

static void fail_component(vd_ref component, void *data) {
  struct runtime *runtime = data;
  struct observation *observation = runtime->observation;
  spin_lock(&observation->failing);
  if (!observation->is_finishing)
    vd__runtime_raise(runtime, component, SIGNAL_VIOLATION);
  spin_unlock(&observation->failing);
}

void vd__observation_cease_failing(struct runtime *runtime) {
  struct observation *observation = runtime->observation;
  spin_lock(&observation->failing);
  observation->is_finishing = true;
  spin_unlock(&observation->failing);
}

static int open_observer(struct runtime *runtime, const vd_config *config) {
  struct observation *observation = runtime->observation;
  const struct schema *schema = observation->program.unit->schema;
  const struct observer_options options = {
      .schema = schema,
      .specs = runtime->driver && config->spec ? vd__primer_lend_specs(config->spec, schema) : NULL,
      .reporter = runtime->reporter,
      .lane_count = runner_count(runtime) + 1,
      .has_virtual_time = has_virtual_time(runtime),
      .onlooker = runtime->driver ? vd__driver_install(runtime->driver, runtime) : NULL,
      .fail = fail_component,
      .data = runtime,
  };
  return vd__observer_open(config, &options, &observation->observer);
}

int vd__observation_start(struct runtime *runtime, const vd_config *config) {
  struct observation *observation = runtime->observation =
      aligned_alloc(alignof(struct observation), sizeof *observation);
  if (!observation)
    return VD_ENOMEM;
  *observation = (struct observation){0};
  struct text diagnostic = {0};
  int error = vd__program_load(&observation->program, &diagnostic);
  if (error == VD_ESPEC)
    vd__report_error(runtime->reporter, "spec", vd__text_string(&diagnostic));
  vd__text_free(&diagnostic);
  if (!error && !(make_room_for_probes(observation, runner_count(runtime)) &&
                  make_lexicon(&observation->lexicon, &observation->program)))
    error = VD_ENOMEM;
  if (!error)
    error = open_observer(runtime, config);
  for (size_t i = 0; !error && i <= runner_count(runtime); i++) {
    runtime->contexts[i].observer_lane = vd__observer_lane(observation->observer, i);
    runtime->contexts[i].recorder_lane = runtime->contexts[i].observer_lane->recorder;
    runtime->contexts[i].posts_directly = false;
    runtime->contexts[i].is_recorded = config->trace != NULL;
  }
  if (!error)
    vd__observe_interest(first_host_of(runtime), runtime->root);
  if (!error && config->trace)
    vd__write_cue(first_host_of(runtime),
                  &CUE(CUE_START, .value = vd__program_has_transport() ? wall_time() : 0));
  return error;
}

vd_exit_status vd__observation_end(struct runtime *runtime) {
  struct observation *observation = runtime->observation;
  if (!observation)
    return VD_EXIT_PASS;
  const vd_exit_status verdict =
      observation->observer ? vd__observer_close(observation->observer) : VD_EXIT_PASS;
  vd__program_free(&observation->program);
  free(observation->probes);
  free(observation->lexicon.entries);
  free(observation);
  return verdict;
}

instant vd__observation_tick(struct runtime *runtime) {
  vd_ctx *host = first_host_of(runtime);
  if (!host->observer_lane)
    return NEVER;
  const instant due = vd__observer_tick(host->observer_lane, runtime->virtual_time);
  host->must_settle = true;
  observe_settle(host);
  return due;
}

uint64_t vd__observation_violations(const struct runtime *runtime) {
  return runtime->observation ? vd__observer_violations(runtime->observation->observer) : 0;
}

vd_exit_status vd__observation_verdict(const struct runtime *runtime) {
  return vd__observer_verdict(runtime->observation->observer);
}

static int save_trace(const vd_ctx *cx) {
  const struct observation *observation = cx->runtime->observation;
  if (context_is_forked(cx))
    return VD_EFORKED;
  return observation ? vd__observer_save(observation->observer, context_is_host(cx)) : VD_ENOENT;
}

int vd_save_trace(vd_ctx *cx) {
  return (int)CUED(cx, save_trace(cx), CUE_SAVE_TRACE);
}
