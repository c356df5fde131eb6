/* Background threads that stay out of the program's way. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include <signal.h>
#include <uv.h>

/* Starts a thread that never takes one of the program's signals. Returns 0 or a libuv error. */
static inline int thread_start_masked(uv_thread_t *thread, uv_thread_cb run, void *data) {
  sigset_t all;
  sigset_t original;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &original);
  const int status = uv_thread_create(thread, run, data);
  pthread_sigmask(SIG_SETMASK, &original, NULL);
  return status;
}

#endif
