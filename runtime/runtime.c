/* Starting and finishing a runtime. */
#include "runtime/runtime.h"

#include "runtime/actor/spawn.h"
#include "runtime/actor/stop.h"
#include "runtime/actor/wait.h"
#include "runtime/config.h"
#include "runtime/observe.h"

/* The parts that need undoing, in the order that they are made. */
enum progress { MADE_NOTHING, MADE_PAGES, MADE_DIRECTORY, MADE_WAITER, MADE_CYCLE_LOCK };

/* The runtime and its contexts are one mapping, of which only the pages in use cost anything. */
static size_t runtime_size(size_t worker_count) {
  const size_t each = sizeof(vd_ctx) + sizeof(struct worker *);
  return align_up(sizeof(struct runtime) + (worker_count + 1) * each, HUGE_PAGE_BYTES);
}

static vd_ctx *host_of(struct runtime *runtime) {
  return &runtime->contexts[runtime->worker_count];
}

static struct runtime *allocate(size_t worker_count) {
  struct runtime *runtime = vd__map(runtime_size(worker_count));
  if (!runtime)
    return NULL;
  runtime->worker_count = worker_count;
  runtime->workers = (void *)&runtime->contexts[worker_count + 1];
  atomic_init(&runtime->alarms.next_due, NEVER);
  for (size_t i = 0; i <= worker_count; i++) {
    vd_ctx *cx = &runtime->contexts[i];
    cx->runtime = runtime;
    cx->posts_directly = i < worker_count;
    cx->heap.heap = &runtime->heap;
    cx->promise.id = i; /* each worker then counts in steps of worker_count */
    runtime->workers[i] = &cx->worker;
  }
  host_of(runtime)->waiter = &runtime->waiter;
  return runtime;
}

static enum progress make_parts(struct runtime *runtime) {
  if (vd__page_pool_init(&runtime->heap.pages) != 0)
    return MADE_NOTHING;
  if (vd__directory_init(&runtime->directory, &runtime->heap.pages) != 0)
    return MADE_PAGES;
  if (vd__waiter_init(&runtime->waiter) != 0)
    return MADE_DIRECTORY;
  return uv_mutex_init(&runtime->cycle_lock) != 0 ? MADE_WAITER : MADE_CYCLE_LOCK;
}

static vd_exit_status dismantle(struct runtime *runtime, enum progress progress) {
  const vd_exit_status verdict = vd__observation_end(runtime);
  vd__reporter_close(runtime->reporter);
  if (progress >= MADE_CYCLE_LOCK)
    uv_mutex_destroy(&runtime->cycle_lock);
  if (progress >= MADE_WAITER)
    vd__waiter_destroy(&runtime->waiter);
  if (progress >= MADE_DIRECTORY)
    vd__directory_destroy(&runtime->directory);
  if (progress >= MADE_PAGES)
    vd__page_pool_destroy(&runtime->heap.pages);
  vd__unmap(runtime, runtime_size(runtime->worker_count));
  return verdict;
}

static int resolve(vd_config *config) {
  struct text error = {0};
  const bool is_valid = vd__config_resolve(config, &error);
  struct reporter *reporter =
      is_valid ? NULL : vd__reporter_open(config->report, config->report_data, stderr);
  if (reporter)
    vd__report_line(reporter, VD_REPORT_ERROR, "config", vd__text_string(&error));
  vd__reporter_close(reporter);
  vd__text_free(&error);
  return is_valid ? 0 : VD_ECONFIG;
}

static int launch(struct runtime *runtime, const vd_config *config) {
  const bool is_observed = config->spec || config->trace;
  if (is_observed || config->report) {
    runtime->reporter = vd__reporter_open(config->report, config->report_data, stderr);
    if (!runtime->reporter)
      return VD_ENOMEM;
  }
  int error = vd__root_create(host_of(runtime));
  if (!error && is_observed)
    error = vd__observation_start(runtime, config);
  return error ? error
               : vd__scheduler_start(&runtime->scheduler, runtime->workers, runtime->worker_count);
}

int vd_start_sized(const vd_config *config, size_t config_size, vd_ctx **host) {
  if (!host)
    return VD_EINVAL;
  *host = NULL;
  vd_config resolved = {0};
  if (config)
    memcpy(&resolved, config, MIN(config_size, sizeof resolved));
  int error = resolve(&resolved);
  if (error)
    return error;
  struct runtime *runtime = allocate(resolved.threads);
  if (!runtime)
    return VD_ENOMEM;
  const enum progress progress = make_parts(runtime);
  error = progress == MADE_CYCLE_LOCK ? launch(runtime, &resolved) : VD_ESYSTEM;
  if (error)
    (void)dismantle(runtime, progress);
  else
    *host = host_of(runtime);
  return error;
}

int vd_finish(vd_ctx *host) {
  if (!host || !context_is_host(host))
    return VD_ECONTEXT;
  struct runtime *runtime = host->runtime;
  vd__wait_forget(host);
  vd__stop_everything(host);
  vd__scheduler_stop(&runtime->scheduler);
  return (int)dismantle(runtime, MADE_CYCLE_LOCK);
}

vd_ref vd_self(const vd_ctx *cx) {
  return context_is_host(cx) ? (vd_ref){0} : actor_ref(cx->actor);
}

const char *vd_version(void) {
  return VEDETTE_VERSION;
}
