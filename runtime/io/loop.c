/* Making, polling and closing a runtime's libuv loop. */
#include "runtime/io/loop.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/macros.h"

enum {
  MOST_UNSERVED = 32,
  LOOP_DESCRIPTORS = 6, /* epoll, an eventfd, a pipe of its own and one for the process */
};

/* A run takes time for each descriptor that is ready, including those that the last run reported.
 * So while many of them wait for their turns, it is put off. */
static bool is_behind(const struct loop *loop) {
  /* Relaxed: a count, which guards no data. */
  return atomic_load_explicit(&loop->unserved, memory_order_relaxed) > MOST_UNSERVED;
}

static void run(struct loop *loop, vd_ctx *cx) {
  loop->cx = cx;
  (void)uv_run(&loop->uv, UV_RUN_NOWAIT);
  loop->cx = NULL;
}

static void poll_loop(struct poller *poller, vd_ctx *cx) {
  struct loop *loop = CONTAINER_OF(poller, struct loop, poller);
  /* Whatever is left for later keeps the descriptor readable. */
  if (is_behind(loop) || uv_mutex_trylock(&loop->lock) != 0)
    return;
  run(loop, cx);
  uv_mutex_unlock(&loop->lock);
}

static void close_loop(struct poller *poller) {
  struct loop *loop = CONTAINER_OF(poller, struct loop, poller);
  uv_close((uv_handle_t *)&loop->anchor, NULL);
  /* Only handles that are closing are left, so this does not block. */
  (void)uv_run(&loop->uv, UV_RUN_DEFAULT);
  (void)uv_loop_close(&loop->uv);
  uv_mutex_destroy(&loop->lock);
  free(loop);
}

/* libuv aborts if the process's first loop runs out of descriptors halfway. This leaves only the
 * case in which another thread takes the last ones in between. */
static int check_spare_descriptors(void) {
  int descriptors[LOOP_DESCRIPTORS];
  int count = 0;
  while (count < LOOP_DESCRIPTORS && (descriptors[count] = eventfd(0, EFD_CLOEXEC)) >= 0)
    count++;
  const int status = count < LOOP_DESCRIPTORS ? uv_translate_sys_error(errno) : 0;
  while (count > 0)
    (void)close(descriptors[--count]);
  return status;
}

static int open_loop(struct loop *loop) {
  int status = check_spare_descriptors();
  if (status == 0)
    status = uv_loop_init(&loop->uv);
  if (status < 0)
    return status;
  status = uv_async_init(&loop->uv, &loop->anchor, NULL);
  if (status < 0) {
    (void)uv_loop_close(&loop->uv);
    return status;
  }
  /* Registers libuv's own descriptors. Nothing can be ready yet, so it needs no context. */
  run(loop, NULL);
  return 0;
}

static int create_loop(struct poller **created) {
  struct loop *loop = calloc(1, sizeof *loop);
  if (!loop || uv_mutex_init(&loop->lock) < 0) {
    free(loop);
    return VD_ENOMEM;
  }
  const int error = error_from_libuv(open_loop(loop));
  if (error) {
    uv_mutex_destroy(&loop->lock);
    free(loop);
    return error;
  }
  loop->poller = (struct poller){
      .descriptor = uv_backend_fd(&loop->uv), .poll = poll_loop, .close = close_loop};
  *created = &loop->poller;
  return 0;
}

int vd__loop_obtain(vd_ctx *cx, struct loop **loop) {
  struct poller *poller;
  const int error = vd__poller_obtain(cx, create_loop, &poller);
  if (!error)
    *loop = CONTAINER_OF(poller, struct loop, poller);
  return error;
}

void vd__loop_begin_change(struct loop *loop) {
  uv_mutex_lock(&loop->lock);
}

void vd__loop_end_change(struct loop *loop, vd_ctx *cx) {
  /* libuv tells epoll of a change, and frees a closed handle, only while it runs. If that is put
   * off, the descriptor must say that it is due. */
  if (is_behind(loop))
    (void)uv_async_send(&loop->anchor);
  else
    run(loop, cx);
  uv_mutex_unlock(&loop->lock);
}

void vd__loop_free_handle(uv_handle_t *handle) {
  free(handle);
}
