/* Counters and queue depths, as numbers and as Prometheus text. */
#include "runtime/operations/metrics.h"
#include "base/sized.h"

#include <inttypes.h>

#include "base/text.h"
#include "runtime/cues.h"
#include "runtime/host/attach.h"
#include "runtime/observe.h"
#include "runtime/remote/node.h"

static const struct metric {
  size_t offset; /* in vd_counters */
  const char *name;
  const char *help;
} metrics[] = {
#define METRIC(field, help) \
  { offsetof(vd_counters, field), #field, help }
    [COUNTER_TURNS] = METRIC(turns, "Turns that actors have begun."),
    [COUNTER_SPAWNS] = METRIC(spawns, "Actors and handles created."),
    [COUNTER_STOPS] = METRIC(stops, "Actors and handles that have stopped."),
    [COUNTER_FAILURES] = METRIC(failures, "Failures of actors."),
    [COUNTER_RESTARTS] = METRIC(restarts, "Restarts of actors."),
    [COUNTER_DEAD_LETTERS] = METRIC(dead_letters, "Messages that reached no handler."),
    [COUNTER_REFUSALS] = METRIC(refusals, "Sends that found a mailbox full."),
    [COUNTER_PAUSES] = METRIC(pauses, "Pauses of senders by overload."),
    [COUNTER_TIMERS_FIRED] = METRIC(timers_fired, "Messages that timers have sent."),
    [COUNTER_COUNT] = METRIC(violations, "Violations that the monitor has reported."),
#undef METRIC
};

static uint64_t *field_of(vd_counters *counters, const struct metric *metric) {
  return (uint64_t *)(void *)((char *)counters + metric->offset);
}

static void add_activity(vd_counters *counters, const vd_ctx *cx) {
  for (enum counter i = 0; i < COUNTER_COUNT; i++)
    *field_of(counters, &metrics[i]) += activity_count(&cx->activity, i);
}

vd_counters vd__count(struct runtime *runtime) {
  runtime_touch(runtime, ASPECT_EVERYTHING, (vd_ref){0}, ACCESS_WRITE);
  vd_counters sums = {.violations = vd__observation_violations(runtime)};
  for (size_t i = 0; i <= runner_count(runtime); i++)
    add_activity(&sums, &runtime->contexts[i]);
  uv_mutex_lock(&runtime->setup_lock);
  LIST_FOR_EACH (struct attachment, attachment, &runtime->attachments, link)
    add_activity(&sums, &attachment->context);
  uv_mutex_unlock(&runtime->setup_lock);
  return sums;
}

int vd_count_sized(vd_ctx *cx, vd_counters *counters, size_t size) {
  if (context_is_forked(cx) || !counters)
    return counters ? VD_EFORKED : VD_EINVAL;
  vd_counters sums = vd__count(cx->runtime);
  for (size_t i = 0; i < COUNT_OF(metrics); i++) {
    uint64_t *field = field_of(&sums, &metrics[i]);
    *field = (uint64_t)CUED(cx, *field, CUE_COUNT, .argument = i);
  }
  (void)copy_sized(counters, size, &sums, sizeof sums);
  return 0;
}

static const struct remote_metric {
  const char *name;
  const char *help;
} remote_metrics[REMOTE_COUNTER_COUNT] = {
    [REMOTE_SENT] = {"remote_sent", "Messages sent to other nodes."},
    [REMOTE_RECEIVED] = {"remote_received", "Messages delivered from other nodes."},
    [REMOTE_REJECTED] = {"remote_rejected", "Remote messages dropped as unfit."},
    [REMOTE_FORGED] = {"remote_forged", "References that this node never gave out."},
    [REMOTE_LOSSES] = {"remote_losses", "Losses of contact with other nodes."},
};

/* In cues, these are numbered clear of vd_counters. */
enum { FIRST_REMOTE_COUNTER = 64 };

int vd_count_remote_sized(vd_ctx *cx, vd_remote_counters *counters, size_t size) {
  if (context_is_forked(cx) || !counters)
    return counters ? VD_EFORKED : VD_EINVAL;
  const vd_node *node = runtime_node(cx->runtime);
  uint64_t counts[REMOTE_COUNTER_COUNT];
  _Static_assert(sizeof counts == sizeof *counters, "it has one field for each");
  for (enum remote_counter i = 0; i < REMOTE_COUNTER_COUNT; i++)
    counts[i] = (uint64_t)CUED(cx, node ? node_counted(node, i) : 0, CUE_COUNT,
                               .argument = FIRST_REMOTE_COUNTER + i);
  (void)copy_sized(counters, size, counts, sizeof counts);
  return 0;
}

bool vd__inspect(const struct runtime *runtime, vd_ref ref, vd_actor_info *info) {
  runtime_touch(runtime, ASPECT_EVERYTHING, (vd_ref){0}, ACCESS_WRITE);
  struct actor *actor = lock_living(runtime, ref);
  if (!actor)
    return false;
  const uint64_t status = actor_status(actor);
  *info = (vd_actor_info){.class_name = actor->implementation->protocol->name,
                          .waiting = load_letters(actor_load(actor)),
                          .is_overloaded = status & STATUS_CROWDED,
                          .is_paused = status & STATUS_PAUSED};
  spin_unlock(&actor->gate);
  return true;
}

/* In a cue, the two flags are the low bits of the count. */
enum { INFO_OVERLOADED = 1, INFO_PAUSED = 2, INFO_FLAG_BITS = 2 };

static int inspect(vd_ctx *cx, vd_ref actor, vd_actor_info *info) {
  context_flush(cx);
  const int error = !directory_find(&cx->runtime->directory, actor) ? VD_EINVAL
                    : vd__inspect(cx->runtime, actor, info)         ? 0
                                                                    : observe_absence(cx, actor);
  if (context_writes_cues(cx)) {
    const int64_t packed = (int64_t)info->waiting << INFO_FLAG_BITS |
                           (info->is_overloaded ? INFO_OVERLOADED : 0) |
                           (info->is_paused ? INFO_PAUSED : 0);
    vd__write_cue(cx, &CUE(CUE_INSPECT, .to = actor, .name = info->class_name,
                           .value = error ? error : packed));
  }
  return error;
}

static int inspect_again(vd_ctx *cx, vd_ref actor, vd_actor_info *info) {
  char *name;
  const int64_t packed = vd__replay_text(cx, &CUE(CUE_INSPECT, .to = actor), &name);
  *info = (vd_actor_info){.class_name = vd__replay_class_name(cx, name),
                          .waiting = (uint64_t)packed >> INFO_FLAG_BITS,
                          .is_overloaded = packed & INFO_OVERLOADED,
                          .is_paused = packed & INFO_PAUSED};
  free(name);
  return (int)MIN(packed, 0);
}

int vd_inspect_sized(vd_ctx *cx, vd_ref actor, vd_actor_info *info, size_t size) {
  if (context_is_forked(cx) || !info)
    return info ? VD_EFORKED : VD_EINVAL;
  vd_actor_info found = {0};
  const int error =
      (begin_call(cx) == ANSWER_RECORDED ? inspect_again : inspect)(cx, actor, &found);
  if (!error)
    (void)copy_sized(info, size, &found, sizeof found);
  return error;
}

enum gauge {
  GAUGE_ACTORS,
  GAUGE_WAITING,
  GAUGE_LONGEST,
  GAUGE_OVERLOADED,
  GAUGE_PAUSED,
  GAUGE_COUNT
};

struct class_census {
  const char *name;
  uint64_t gauges[GAUGE_COUNT];
};

struct census {
  ARRAY(struct class_census) classes;
  struct table places; /* from the address of a name to its index */
};

static bool add_actor(struct census *census, const vd_actor_info *info) {
  const struct table_entry *known = table_find(&census->places, (uintptr_t)info->class_name);
  const size_t place = known ? known->number : census->classes.count;
  if (!known && !(vd__table_put_number(&census->places, (uintptr_t)info->class_name, place) &&
                  ARRAY_PUSH(&census->classes, (struct class_census){.name = info->class_name})))
    return false;
  uint64_t *gauges = census->classes.items[place].gauges;
  gauges[GAUGE_ACTORS]++;
  gauges[GAUGE_WAITING] += info->waiting;
  gauges[GAUGE_LONGEST] = MAX(gauges[GAUGE_LONGEST], info->waiting);
  gauges[GAUGE_OVERLOADED] += info->is_overloaded;
  gauges[GAUGE_PAUSED] += info->is_paused;
  return true;
}

static bool take_census(struct runtime *runtime, struct census *census) {
  bool has_memory = true;
  for (uint32_t slot = 1, count = vd__slot_count(&runtime->directory); slot < count; slot++) {
    const uint64_t status = actor_status(directory_slot(&runtime->directory, slot));
    vd_actor_info info;
    if (has_memory && (status & STATUS_ALIVE) &&
        vd__inspect(runtime, ref_make(slot, status_generation(status)), &info))
      has_memory = add_actor(census, &info);
  }
  return has_memory;
}

static void print_heading(struct text *out, const char *name, bool is_counter, const char *help) {
  const char *suffix = is_counter ? "_total" : "";
  vd__text_printf(out, "# HELP vedette_%s%s %s\n# TYPE vedette_%s%s %s\n", name, suffix, help, name,
                  suffix, is_counter ? "counter" : "gauge");
}

static void print_counter(struct text *out, const char *name, const char *help, uint64_t count) {
  print_heading(out, name, true, help);
  vd__text_printf(out, "vedette_%s_total %" PRIu64 "\n", name, count);
}

/* A class's name is an identifier, and so needs no escape. */
static void print_gauges(struct text *out, const struct census *census) {
  static const struct {
    const char *name;
    const char *help;
  } gauges[GAUGE_COUNT] = {
      [GAUGE_ACTORS] = {"actors", "Living actors."},
      [GAUGE_WAITING] = {"waiting_messages", "Messages that wait, disabled ones included."},
      [GAUGE_LONGEST] = {"longest_queue", "The most messages that wait for one actor."},
      [GAUGE_OVERLOADED] = {"overloaded_actors", "Actors whose senders are to pause."},
      [GAUGE_PAUSED] = {"paused_actors", "Actors that overload has paused."},
  };
  for (enum gauge i = 0; i < GAUGE_COUNT; i++) {
    print_heading(out, gauges[i].name, false, gauges[i].help);
    for (size_t j = 0; j < census->classes.count; j++)
      vd__text_printf(out, "vedette_%s{class=\"%s\"} %" PRIu64 "\n", gauges[i].name,
                      census->classes.items[j].name, census->classes.items[j].gauges[i]);
  }
}

static int print_metrics(vd_ctx *cx, char **text) {
  vd_counters counters = vd__count(cx->runtime);
  struct text out = {0};
  for (size_t i = 0; i < COUNT_OF(metrics); i++) {
    print_counter(&out, metrics[i].name, metrics[i].help, *field_of(&counters, &metrics[i]));
  }
  const vd_node *node = runtime_node(cx->runtime);
  for (enum remote_counter i = 0; node && i < REMOTE_COUNTER_COUNT; i++)
    print_counter(&out, remote_metrics[i].name, remote_metrics[i].help, node_counted(node, i));
  print_heading(&out, "workers", false, "Threads that run turns.");
  vd__text_printf(&out, "vedette_workers %zu\n", cx->runtime->worker_count);
  struct census census = {0};
  out.failed |= !take_census(cx->runtime, &census);
  print_gauges(&out, &census);
  free(census.classes.items);
  vd__table_free(&census.places);
  *text = vd__text_release(&out);
  return *text ? 0 : VD_ENOMEM;
}

int vd_metrics(vd_ctx *cx, char **text) {
  return cued_text(cx, CUE_METRICS, print_metrics, text);
}
