/* Making and freeing a runtime. */
#include "runtime/runtime.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/random.h"
#include "runtime/actor/spawn.h"
#include "runtime/config.h"
#include "runtime/cues.h"
#include "runtime/host/attach.h"
#include "runtime/host/stub.h"
#include "runtime/observe.h"
#include "runtime/operations/watchdog.h"
#include "runtime/poller.h"

/* The parts that need undoing, in the order that they are made. */
enum progress { MADE_NOTHING, MADE_PAGES, MADE_DIRECTORY, MADE_WAITER };

enum { LOCK_COUNT = 5 };

static uv_mutex_t *lock_at(struct runtime *runtime, size_t index) {
  uv_mutex_t *const locks[LOCK_COUNT] = {&runtime->cycle_lock, &runtime->lane_lock,
                                         &runtime->root_lock, &runtime->setup_lock,
                                         &runtime->registry_lock};
  return locks[index];
}

/* The runtime, its contexts and a last page that a fork zeroes are one mapping, of which only the
 * pages in use cost anything. */
static size_t runtime_size(size_t worker_count) {
  const size_t each = sizeof(vd_ctx) + sizeof(struct worker *);
  return align_up(sizeof(struct runtime) + (worker_count + 2) * each + PAGE_BYTES, HUGE_PAGE_BYTES);
}

static const bool *mark_process(struct runtime *runtime) {
  bool *page = (bool *)runtime + runtime_size(runtime->worker_count) - PAGE_BYTES;
  (void)madvise(page, PAGE_BYTES, MADV_WIPEONFORK);
  *page = true;
  return page;
}

void vd__context_init(vd_ctx *cx, struct runtime *runtime) {
  cx->runtime = runtime;
  vd__heap_cache_init(&cx->heap, &runtime->heap, cx->magazines);
  vd__alarms_init(&cx->alarms);
  cx->outbox.mark = runtime->limits.overload_mark;
  cx->random_state = next_random(&runtime->random_state);
}

static uint32_t weight_of(uint64_t bytes) {
  return (uint32_t)((bytes + WEIGHT_UNIT - 1) / WEIGHT_UNIT);
}

static void configure(struct runtime *runtime, const vd_config *config) {
  runtime->worker_count = config->threads;
  runtime->limits = (struct limits){.overload_mark = weight_of(config->overload_mark),
                                    .most_weight = weight_of(config->mailbox_limit),
                                    .most_disabled = config->disabled_limit};
  runtime->is_manual = config->manual;
  runtime->searches_at_once = config->manual;
  runtime->dead_letter = config->dead_letter;
  runtime->dead_letter_data = config->dead_letter_data;
  runtime->random_state = config->seed;
  runtime->start = runtime_now(runtime);
}

static struct runtime *allocate(const vd_config *config, struct driver *driver) {
  struct runtime *runtime = vd__map(runtime_size(config->threads));
  if (!runtime)
    return NULL;
  runtime->driver = driver;
  configure(runtime, config);
  runtime->is_own_process = mark_process(runtime);
  runtime->workers = (void *)(first_host_of(runtime) + 1);
  runtime->inbox.descriptor = -1;
  vd__alarms_init(&runtime->alarms);
  for (size_t i = 0; i <= runner_count(runtime); i++) {
    vd_ctx *cx = &runtime->contexts[i];
    vd__context_init(cx, runtime);
    cx->is_worker = cx->posts_directly = i < runtime->worker_count;
    cx->worker.index = i;
    cx->promise.id = i; /* each then counts in steps of runner_count */
    runtime->workers[i] = &cx->worker;
  }
  first_host_of(runtime)->waiter = &runtime->waiter;
  return runtime;
}

/* Beyond MADE_WAITER, it counts the locks. */
static size_t make_parts(struct runtime *runtime) {
  if (vd__page_pool_init(&runtime->heap.pages) != 0)
    return MADE_NOTHING;
  if (vd__directory_init(&runtime->directory, &runtime->heap.pages) != 0)
    return MADE_PAGES;
  if (vd__waiter_init(&runtime->waiter) != 0)
    return MADE_DIRECTORY;
  size_t locks = 0;
  while (locks < LOCK_COUNT && uv_mutex_init(lock_at(runtime, locks)) == 0)
    locks++;
  return MADE_WAITER + locks;
}

static void free_parts(struct runtime *runtime, size_t progress) {
  for (; progress > MADE_WAITER; progress--)
    uv_mutex_destroy(lock_at(runtime, progress - MADE_WAITER - 1));
  if (progress >= MADE_WAITER)
    vd__waiter_destroy(&runtime->waiter);
  if (progress >= MADE_DIRECTORY)
    vd__directory_destroy(&runtime->directory);
  if (progress >= MADE_PAGES)
    vd__heap_destroy(&runtime->heap);
  vd__unmap(runtime, runtime_size(runtime->worker_count));
}

vd_exit_status vd__runtime_destroy(struct runtime *runtime) {
  struct poller *poller = runtime_poller(runtime);
  if (poller)
    poller->close(poller);
  if (runtime->replay)
    vd__replay_free(runtime->replay);
  vd__watchdog_stop(runtime->watchdog);
  const vd_exit_status verdict = vd__observation_end(runtime);
  if (runtime->driver)
    vd__driver_end(runtime->driver, verdict);
  vd__reporter_close(runtime->reporter);
  if (runtime->root)
    vd__root_destroy(first_host_of(runtime));
  if (runtime->inbox.descriptor >= 0)
    (void)close(runtime->inbox.descriptor);
  vd__attachments_free(runtime);
  vd__stub_classes_free(runtime);
  vd__table_free(&runtime->registry);
  for (size_t i = 0; i <= runner_count(runtime); i++)
    vd__heap_abandon(&runtime->contexts[i].heap);
  free_parts(runtime, MADE_WAITER + LOCK_COUNT);
  return verdict;
}

/* `driver` is set if there is one. */
static int resolve(vd_config *config, const vd_config *given, size_t size, struct driver **driver) {
  struct text error = {0};
  const bool is_valid =
      vd__config_take(config, given, size, &error) && vd__config_read(config, &error);
  *driver = vd__driver_claim(config);
  if (is_valid)
    vd__config_complete(config);
  struct reporter *reporter =
      is_valid ? NULL : vd__reporter_open(config->report, config->report_data, stderr);
  if (reporter)
    vd__report_line(reporter, VD_REPORT_ERROR, "config", vd__text_string(&error));
  vd__reporter_close(reporter);
  vd__text_free(&error);
  return is_valid ? 0 : VD_ECONFIG;
}

static int launch(struct runtime *runtime, const vd_config *config, bool is_replayed) {
  const bool is_observed = config->spec || config->trace || runtime->driver;
  if (is_observed || config->report || config->watchdog) {
    runtime->reporter = vd__reporter_open(config->report, config->report_data, stderr);
    if (!runtime->reporter)
      return VD_ENOMEM;
  }
  int error = vd__root_create(first_host_of(runtime));
  if (!error && config->watchdog)
    error = vd__watchdog_start(runtime, config->watchdog);
  if (!error && is_replayed)
    error = vd__replay_start(runtime);
  if (!error && is_observed)
    error = vd__observation_start(runtime, config);
  if (!error && runtime->driver)
    vd__driver_start(runtime->driver);
  const size_t threads = runtime->driver ? 0 : runtime->worker_count;
  return error ? error : vd__scheduler_start(&runtime->scheduler, runtime->workers, threads);
}

int vd_start_sized(const vd_config *config, size_t config_size, vd_ctx **host) {
  if (!host)
    return VD_EINVAL;
  *host = NULL;
  vd_config resolved;
  struct driver *driver;
  int error = resolve(&resolved, config, config_size, &driver);
  if (error)
    return error;
  const bool is_replayed = !driver && vd__replay_is_wanted(&resolved);
  if (is_replayed) {
    resolved.threads = 0;
    resolved.spec = resolved.trace = NULL;
    resolved.watchdog = 0;
  }
  struct runtime *runtime = allocate(&resolved, driver);
  if (!runtime)
    return VD_ENOMEM;
  const size_t progress = make_parts(runtime);
  if (progress < MADE_WAITER + LOCK_COUNT) {
    free_parts(runtime, progress);
    return VD_ESYSTEM;
  }
  error = launch(runtime, &resolved, is_replayed);
  if (error)
    (void)vd__runtime_destroy(runtime);
  else
    *host = first_host_of(runtime);
  return error;
}

void vd__runtime_schedule(struct runtime *runtime, struct actor *actor) {
  if (runtime->driver)
    vd__driver_schedule(runtime->driver, actor);
  else if (runtime->is_manual || (actor_status(actor) & STATUS_HOSTED))
    vd__inbox_put(runtime, &actor->task);
  else
    vd__scheduler_submit(&runtime->scheduler, &actor->task);
}

void vd__runtime_raise(struct runtime *runtime, vd_ref ref, unsigned bits) {
  struct actor *actor = directory_find(&runtime->directory, ref);
  if (actor && actor_raise(actor, ref, bits))
    vd__runtime_schedule(runtime, actor);
}

void vd__context_announce_trim(vd_ctx *cx) {
  const instant due = page_pool_trim_due(&cx->runtime->heap.pages);
  if (cx->is_worker || due == NEVER || due == cx->announced_trim)
    return;
  cx->announced_trim = due;
  vd__scheduler_nudge(&cx->runtime->scheduler);
}

vd_ref vd_self(const vd_ctx *cx) {
  return context_is_host(cx) ? (vd_ref){0} : actor_ref(cx->actor);
}

vd_duration vd_now(const vd_ctx *cx) {
  return CUED(cx, runtime_now(cx->runtime) - cx->runtime->start, CUE_NOW);
}

static uint64_t draw(vd_ctx *cx) {
  const uint64_t bits = next_random(&cx->random_state);
  return context_is_driven(cx) ? vd__driver_note_draw(cx->runtime->driver, bits) : bits;
}

uint64_t vd_random(vd_ctx *cx) {
  return (uint64_t)CUED(cx, draw(cx), CUE_RANDOM);
}

const char *vd_version(void) {
  return VEDETTE_VERSION;
}
