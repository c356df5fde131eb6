/* Tells the monitor what the runtime does, and carries logical time from each event to its effects:
 * along an actor's turns, with each letter and outcome, and through each gate. */
#include "runtime/observe.h"

#include "monitor/observer.h"
#include "runtime/actor/call.h"
#include "runtime/actor/names.h"
#include "runtime/classes.h"
#include "runtime/cues.h"

struct observation {
  struct program program;
  struct observer *observer;
  size_t probes_stride;
  char *probes;            /* room for each runner to collect any class's */
  struct spinlock failing; /* held while a deadline fails a component */
  bool is_finishing;       /* under that lock */
  uint64_t speaker;        /* under the lane lock: the host that made the last record there */
};

static bool make_room_for_probes(struct observation *observation, size_t runners) {
  const struct schema *schema = observation->program.unit->schema;
  size_t largest = 1;
  for (size_t i = 0; i < schema->protocol_count; i++)
    largest = MAX(largest, schema->protocols[i]->probes.size);
  observation->probes_stride = align_up(largest, CACHE_LINE);
  observation->probes = aligned_alloc(CACHE_LINE, observation->probes_stride * runners);
  return observation->probes != NULL;
}

static void fail_component(vd_ref component, void *data) {
  struct runtime *runtime = data;
  struct observation *observation = runtime->observation;
  spin_lock(&observation->failing);
  struct actor *actor = directory_find(&runtime->directory, component);
  if (!observation->is_finishing && actor && actor_raise(actor, component, SIGNAL_VIOLATION))
    vd__runtime_schedule(runtime, actor);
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
  const struct observer_options options = {
      .schema = observation->program.unit->schema,
      .reporter = runtime->reporter,
      .lane_count = runner_count(runtime) + 1,
      .has_virtual_time = runtime->is_manual,
      .fail = fail_component,
      .data = runtime,
  };
  return vd__observer_open(config, &options, &observation->observer);
}

int vd__observation_start(struct runtime *runtime, const vd_config *config) {
  struct observation *observation = runtime->observation = calloc(1, sizeof *observation);
  if (!observation)
    return VD_ENOMEM;
  struct text diagnostic = {0};
  int error = vd__program_load(&observation->program, &diagnostic);
  if (error == VD_ESPEC)
    vd__report_error(runtime->reporter, "spec", vd__text_string(&diagnostic));
  vd__text_free(&diagnostic);
  if (!error && !make_room_for_probes(observation, runner_count(runtime)))
    error = VD_ENOMEM;
  if (!error)
    error = open_observer(runtime, config);
  for (size_t i = 0; !error && i <= runner_count(runtime); i++) {
    runtime->contexts[i].observer_lane = vd__observer_lane(observation->observer, i);
    runtime->contexts[i].posts_directly = false;
    runtime->contexts[i].is_recorded = config->trace != NULL;
  }
  if (!error && config->trace)
    vd__write_cue(first_host_of(runtime), &CUE(CUE_START));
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
  free(observation);
  return verdict;
}

instant vd__observation_tick(struct runtime *runtime) {
  vd_ctx *host = first_host_of(runtime);
  if (!host->observer_lane)
    return NEVER;
  const instant due = vd__observer_tick(host->observer_lane, runtime->virtual_time);
  host->must_settle = true;
  vd__observe_settle(host);
  return due;
}

uint64_t vd__observation_violations(const struct runtime *runtime) {
  return runtime->observation ? vd__observer_violations(runtime->observation->observer) : 0;
}

static const struct protocol *protocol_of(const vd_ctx *cx, const vd_protocol *declaration) {
  return program_protocol(&cx->runtime->observation->program, declaration);
}

bool vd__observation_knows(const vd_ctx *cx, const vd_protocol *protocol) {
  return protocol_of(cx, protocol) != NULL;
}

/* Hosts share a lane. */

static inline void lock_lane(const vd_ctx *cx) {
  if (UNLIKELY(context_is_host(cx)))
    uv_mutex_lock(&cx->runtime->lane_lock);
}

static inline void unlock_lane(const vd_ctx *cx) {
  if (UNLIKELY(context_is_host(cx)))
    uv_mutex_unlock(&cx->runtime->lane_lock);
}

/* A host may have learned of any turn by means of its own, so a replay needs its records to follow
 * all that have happened. */
static NOINLINE void introduce(const vd_ctx *host) {
  struct observation *observation = host->runtime->observation;
  vd__observer_catch_up(host->observer_lane);
  if (observation->speaker != host->host_number)
    vd__observe_cue(host->observer_lane,
                    &CUE(CUE_HOST, .from = REF_HOST, .argument = host->host_number));
  observation->speaker = host->host_number;
}

static inline void take_lane(const vd_ctx *cx) {
  lock_lane(cx);
  if (UNLIKELY(context_is_host(cx)) && cx->is_recorded)
    introduce(cx);
}

void vd__write_cue(const vd_ctx *cx, struct event *cue) {
  cue->from = actor_ref(cx->actor);
  take_lane(cx);
  vd__observe_cue(cx->observer_lane, cue);
  unlock_lane(cx);
  vd__observer_pace(cx->observer_lane);
}

void vd__write_step(vd_ctx *cx, enum cue_kind kind, uint64_t argument, struct envelope *letter) {
  struct event cue = CUE(kind, .argument = argument, .stamp = *context_clock(cx));
  if (letter) {
    cue.message = envelope_postmark(letter)->message;
    cue.arguments = envelope_payload(letter);
  }
  vd__write_cue(cx, &cue);
  *context_clock(cx) = cue.stamp;
}

const struct message *vd__observed_message(const vd_ctx *cx, const vd_message *message) {
  return &protocol_of(cx, message->protocol)->messages[message->index];
}

static inline void observe(vd_ctx *cx, struct event *event) {
  uint64_t *clock = context_clock(cx);
  event->stamp = MAX(event->stamp, *clock);
  take_lane(cx);
  cx->must_settle = vd__observe(cx->observer_lane, event);
  unlock_lane(cx);
  *clock = event->stamp;
}

void vd__observe_settle(vd_ctx *cx) {
  while (cx->must_settle) {
    lock_lane(cx);
    const vd_ref failed = vd__observer_settle(cx->observer_lane);
    unlock_lane(cx);
    cx->must_settle = !vd_ref_is_null(failed);
    if (cx->must_settle) {
      vd__observe_barrier(cx);
      context_raise(cx, failed, SIGNAL_VIOLATION);
    }
  }
}

static inline void observe_and_settle(vd_ctx *cx, struct event *event) {
  observe(cx, event);
  vd__observe_settle(cx);
}

void vd__observe_gated(vd_ctx *cx, struct actor *target, struct event *event) {
  event->stamp = MAX(event->stamp, target->gate_clock);
  observe(cx, event);
  target->gate_clock = event->stamp;
}

void vd__observe_barrier(vd_ctx *cx) {
  lock_lane(cx);
  vd__observer_barrier(cx->observer_lane);
  unlock_lane(cx);
}

void vd__observe_failure(vd_ctx *cx) {
  vd__observe_barrier(cx);
  vd__observer_note_failure(cx->runtime->observation->observer);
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

static inline void describe(struct event *event, enum verb verb, vd_ref to,
                            struct envelope *letter) {
  struct postmark *postmark = envelope_postmark(letter);
  event_begin(event, verb, to);
  event->mode = letter->mode;
  event->from = postmark->sender;
  event->message = postmark->message;
  event->arguments = postmark->snapshot ? postmark->snapshot : envelope_payload(letter);
  event->passage = &postmark->passage;
  event->stamp = postmark->passage.stamp;
}

static int take_snapshot(struct envelope *letter) {
  const vd_layout *layout = &letter->message->arguments;
  struct payload_extent extent = {0};
  const int error = vd__payload_measure(layout, envelope_payload(letter), &extent);
  void *snapshot = error ? NULL : malloc(payload_size(layout, extent.pieces + extent.buffers));
  if (!snapshot)
    return VD_ENOMEM;
  payload_copy(layout, snapshot, envelope_payload(letter), BUFFERS_COPY);
  envelope_postmark(letter)->snapshot = snapshot;
  return 0;
}

int vd__prepare_emit(vd_ctx *cx, vd_ref to, struct envelope *letter, struct event *emit) {
  const struct protocol *protocol = protocol_of(cx, letter->message->protocol);
  if (!protocol)
    return VD_ESPEC;
  struct postmark *postmark = envelope_postmark(letter);
  postmark->sender = actor_ref(cx->actor);
  postmark->message = &protocol->messages[letter->message->index];
  const bool needs_snapshot =
      postmark->message->parameters.has_buffer && expects_reply(postmark->message, letter->mode);
  const int error = needs_snapshot ? take_snapshot(letter) : 0;
  describe(emit, VERB_EMIT, to, letter);
  return error;
}

void vd__observe_create(vd_ctx *cx, struct actor *child, const void *parameters, bool is_stub) {
  struct event event = {
      .verb = VERB_CREATE,
      .from = actor_ref(cx->actor),
      .to = actor_ref(child),
      .protocol = protocol_of(cx, child->implementation->protocol),
      .arguments = parameters,
      .name = child->is_named ? child->name->text : NULL,
      .ordinal = child->is_named ? 0 : child->ordinal,
      .is_stub = is_stub,
  };
  vd__observe_gated(cx, child, &event);
}

void vd__observe_stop(vd_ctx *cx) {
  struct event event = {.verb = VERB_STOP, .to = actor_ref(cx->actor)};
  vd__observe_gated(cx, cx->actor, &event);
}

void vd__observe_naming(vd_ctx *cx, enum verb verb, vd_ref actor, const char *name) {
  struct event event = {.verb = verb, .from = actor_ref(cx->actor), .to = actor, .name = name};
  observe(cx, &event);
}

void vd__observe_restart(vd_ctx *cx, const void *parameters) {
  struct event event = {.verb = VERB_RESTART,
                        .to = actor_ref(cx->actor),
                        .protocol = protocol_of(cx, cx->actor->implementation->protocol),
                        .arguments = parameters};
  observe_and_settle(cx, &event);
}

void vd__observe_notice(vd_ctx *cx, vd_ref stopped, enum notice_kind kind, const char *reason) {
  struct event event = {.verb = VERB_NOTICE,
                        .from = stopped,
                        .to = actor_ref(cx->actor),
                        .name = reason,
                        .status = (int)kind};
  observe_and_settle(cx, &event);
}

void vd__observe_work(vd_ctx *cx, uint64_t job, enum notice_kind kind, bool has_worked) {
  struct event event = {.verb = VERB_NOTICE,
                        .to = actor_ref(cx->actor),
                        .job = job,
                        .has_worked = has_worked,
                        .status = (int)kind};
  observe_and_settle(cx, &event);
}

void vd__observe_react(vd_ctx *cx, struct envelope *letter) {
  struct event event;
  describe(&event, VERB_REACT, actor_ref(cx->actor), letter);
  observe_and_settle(cx, &event);
}

void vd__observe_drop(vd_ctx *cx, struct envelope *letter, enum drop_reason reason) {
  struct event event;
  describe(&event, VERB_DROP, actor_ref(cx->actor), letter);
  event.reason = reason;
  observe_and_settle(cx, &event);
}

void vd__observe_answer(vd_ctx *cx, struct envelope *request, enum verb verb, const void *results) {
  struct event event;
  describe(&event, verb, actor_ref(cx->actor), request);
  event.results = results;
  observe_and_settle(cx, &event);
}

void vd__observe_resume(vd_ctx *cx, const struct call *call, int status) {
  struct event event = {
      .verb = VERB_RESUME,
      .mode = call->envelope.mode,
      .from = actor_ref(cx->actor),
      .to = call->callee,
      .message = vd__observed_message(cx, call->envelope.message),
      .results = status == 0 ? call->results : NULL,
      .origin = call->origin,
      .status = status,
      .stamp = status == VD_ECANCELED ? 0 : call->cause,
  };
  observe_and_settle(cx, &event);
}

void vd__observe_done(vd_ctx *cx) {
  const struct observation *observation = cx->runtime->observation;
  const vd_class *implementation = cx->actor->implementation;
  void *probes = observation->probes + cx->worker.index * observation->probes_stride;
  if (implementation->probe)
    implementation->probe(actor_state(cx->actor), probes);
  else if (implementation->protocol->probes_size > 0) /* a stub's */
    memset(probes, 0, implementation->protocol->probes_size);
  struct event event;
  event_begin(&event, VERB_DONE, actor_ref(cx->actor));
  event.protocol = protocol_of(cx, implementation->protocol);
  event.results = probes;
  observe_and_settle(cx, &event);
}
