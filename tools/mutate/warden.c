/* Watches runs from a thread of the command's. A limit inside the program would make its
 * allocations fail, and what followed would be taken for a kill. */
#include "tools/mutate/warden.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/thread.h"

enum { PATROL_PERIOD = VD_MILLISECONDS(20) };

struct ward {
  const struct run *run; /* NULL if it is vacant */
  instant start;
  enum excess excess;
};

struct warden {
  struct allowance allowance;
  size_t size;
  uv_thread_t thread;
  pthread_mutex_t lock; /* guards all that follows */
  uv_cond_t closing;
  bool is_closing;
  struct ward wards[];
};

/* In bytes, or 0 if it cannot be read. The second number in statm is the resident pages. */
static uint64_t resident_memory(pid_t process) {
  char text[128];
  (void)snprintf(text, sizeof text, "/proc/%d/statm", process);
  FILE *file = fopen(text, "re");
  if (!file)
    return 0;
  const char *pages = fgets(text, sizeof text, file) ? strchr(text, ' ') : NULL;
  (void)fclose(file);
  return pages ? strtoul(pages, NULL, 10) * (size_t)getpagesize() : 0;
}

static void inspect(struct ward *ward, struct allowance allowance) {
  /* Relaxed: see struct outcome. */
  const pid_t process =
      atomic_load_explicit(&ward->run->board->outcome.process, memory_order_relaxed);
  if (process <= 0)
    return;
  const enum excess excess = resident_memory(process) > allowance.memory  ? EXCESS_MEMORY
                             : real_time() - ward->start > allowance.time ? EXCESS_TIME
                                                                          : EXCESS_NONE;
  if (excess != EXCESS_NONE && kill(-process, SIGKILL) == 0)
    ward->excess = excess;
}

static void patrol(void *data) {
  struct warden *warden = data;
  pthread_mutex_lock(&warden->lock);
  while (!warden->is_closing) {
    for (struct ward *ward = warden->wards; ward < warden->wards + warden->size; ward++)
      if (ward->run && ward->excess == EXCESS_NONE)
        inspect(ward, warden->allowance);
    (void)uv_cond_timedwait(&warden->closing, &warden->lock, PATROL_PERIOD);
  }
  pthread_mutex_unlock(&warden->lock);
}

struct warden *warden_open(size_t pool_size, struct allowance allowance) {
  struct warden *warden = calloc(1, sizeof *warden + pool_size * sizeof *warden->wards);
  if (!warden)
    return NULL;
  *warden =
      (struct warden){.allowance = allowance, .size = pool_size, .lock = PTHREAD_MUTEX_INITIALIZER};
  if (uv_cond_init(&warden->closing) == 0) {
    if (thread_start_masked(&warden->thread, patrol, warden) == 0)
      return warden;
    uv_cond_destroy(&warden->closing);
  }
  free(warden);
  return NULL;
}

void warden_close(struct warden *warden) {
  pthread_mutex_lock(&warden->lock);
  warden->is_closing = true;
  uv_cond_signal(&warden->closing);
  pthread_mutex_unlock(&warden->lock);
  (void)uv_thread_join(&warden->thread);
  uv_cond_destroy(&warden->closing);
  free(warden);
}

/* Gives the ward of `run` to `next`. Either may be NULL. */
static enum excess hand_over(struct warden *warden, const struct run *run, const struct run *next) {
  pthread_mutex_lock(&warden->lock);
  struct ward *ward = warden->wards;
  while (ward->run != run)
    ward++;
  const enum excess excess = ward->excess;
  *ward = (struct ward){.run = next, .start = real_time()};
  pthread_mutex_unlock(&warden->lock);
  return excess;
}

void warden_admit(struct warden *warden, const struct run *run) {
  (void)hand_over(warden, NULL, run);
}

enum excess warden_release(struct warden *warden, const struct run *run) {
  return hand_over(warden, run, NULL);
}
