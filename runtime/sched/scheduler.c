/* Starting and ending the workers' threads. */
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/condition.h"
#include "runtime/sched/internal.h"
#include "vedette/error.h"

/* Signals that are sent to the process belong to the host. Faults and profiling stay with the
 * thread that caused them. */
static void block_host_signals(sigset_t *previous) {
  static const int own[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP};
  sigset_t blocked;
  sigfillset(&blocked);
  for (size_t i = 0; i < COUNT_OF(own); i++)
    sigdelset(&blocked, own[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, previous);
}

static int init_synchronisation(struct scheduler *scheduler) {
  if (!condition_init(&scheduler->work_arrived, &scheduler->lock))
    return VD_ESYSTEM;
  if (uv_cond_init(&scheduler->came_to_rest) == 0)
    return 0;
  condition_destroy(&scheduler->work_arrived, &scheduler->lock);
  return VD_ESYSTEM;
}

static void end_workers(struct scheduler *scheduler, size_t started) {
  uv_mutex_lock(&scheduler->lock);
  scheduler->is_stopping = true;
  uv_cond_broadcast(&scheduler->work_arrived);
  if (scheduler->has_listener)
    (void)eventfd_write(scheduler->bell, 1);
  uv_mutex_unlock(&scheduler->lock);
  for (size_t i = 0; i < started; i++)
    uv_thread_join(&scheduler->workers[i]->thread);
  for (size_t i = 0; i < started; i++) {
    struct worker *worker = scheduler->workers[i];
    vd__deque_shrink(&worker->ready, &worker->lock, 0);
    vd__deque_shrink(&worker->spawned, &worker->lock, 0);
    free(worker->glimpses);
  }
  if (scheduler->input >= 0)
    (void)close(scheduler->bell);
  vd__cores_close(&scheduler->cores);
  uv_cond_destroy(&scheduler->came_to_rest);
  condition_destroy(&scheduler->work_arrived, &scheduler->lock);
}

static int start_worker(struct scheduler *scheduler, size_t index) {
  struct worker *worker = scheduler->workers[index];
  worker->scheduler = scheduler;
  worker->glimpses = calloc(scheduler->worker_count, sizeof *worker->glimpses);
  if (!worker->glimpses)
    return VD_ENOMEM;
  if (uv_thread_create(&worker->thread, vd__worker_main, worker) == 0)
    return 0;
  free(worker->glimpses);
  return VD_ESYSTEM;
}

int vd__scheduler_start(struct scheduler *scheduler, struct worker **workers, size_t worker_count) {
  const size_t cores = uv_available_parallelism();
  *scheduler = (struct scheduler){
      .workers = workers,
      .worker_count = worker_count,
      .search_limit = MAX(MIN(cores, worker_count) / 2, 1),
      .shared_end = &scheduler->shared,
      .busy = worker_count,
      .input = -1,
      .next_waking = NEVER,
  };
  int error = init_synchronisation(scheduler);
  if (error)
    return error;

  sigset_t host_mask;
  block_host_signals(&host_mask);
  size_t started = 0;
  while (started < worker_count && (error = start_worker(scheduler, started)) == 0)
    started++;
  pthread_sigmask(SIG_SETMASK, &host_mask, NULL);
  if (error)
    end_workers(scheduler, started);
  return error;
}

int vd__scheduler_listen_to(struct scheduler *scheduler, int descriptor) {
  const int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (bell < 0)
    return VD_ERRNO(errno);
  uv_mutex_lock(&scheduler->lock);
  scheduler->input = descriptor;
  scheduler->bell = bell;
  vd__cores_open(&scheduler->cores, "/proc/loadavg", (size_t)sysconf(_SC_NPROCESSORS_ONLN));
  uv_mutex_unlock(&scheduler->lock);
  vd__scheduler_nudge(scheduler);
  return 0;
}

void vd__scheduler_stop(struct scheduler *scheduler) {
  end_workers(scheduler, scheduler->worker_count);
}
