/* The Signals actor. */
#include "runtime/io/actions.h"
#include "runtime/io/builtin.h"
#include "runtime/io/loop.h"

/* One signal that a handle catches. */
struct trap {
  uv_signal_t signal; /* under the loop's lock */
  vd_ref handle;
  atomic_uint pending; /* caught, and not yet delivered */
  int number;
  SignalHandler_ref handler;
  struct trap *next;
};

struct Signals {
  struct loop *loop;
  struct trap *traps;
};

/* Returning from the handler of a fault would only repeat it. */
static bool is_catchable(int64_t number) {
  return number > 0 && number < NSIG && number != SIGKILL && number != SIGSTOP &&
         number != SIGSEGV && number != SIGBUS && number != SIGFPE && number != SIGILL;
}

static void notice(uv_signal_t *signal, int number) {
  (void)number;
  struct trap *trap = CONTAINER_OF(signal, struct trap, signal);
  /* Relaxed: a count, which guards no data. The ring orders it before `ready`. */
  atomic_fetch_add_explicit(&trap->pending, 1, memory_order_relaxed);
  vd__handle_ring(CONTAINER_OF(signal->loop, struct loop, uv)->cx, trap->handle);
}

/* Frees the trap if it fails. */
static int set_trap(vd_ctx *cx, struct loop *loop, struct trap *trap) {
  vd__loop_begin_change(loop);
  int status = uv_signal_init(&loop->uv, &trap->signal);
  if (status < 0) {
    free(trap);
  } else {
    status = vd__action_replace(&loop->actions[trap->number], &trap->signal, notice, trap->number);
    if (status < 0)
      uv_close((uv_handle_t *)&trap->signal, vd__loop_free_handle);
  }
  vd__loop_end_change(loop, cx);
  return error_from_libuv(status);
}

static int catch_signal(vd_ctx *cx, Signals *self, int number, SignalHandler_ref handler) {
  for (struct trap *trap = self->traps; trap; trap = trap->next) {
    if (trap->number == number) {
      trap->handler = handler;
      return 0;
    }
  }
  int error = vd__loop_obtain(cx, &self->loop);
  if (error)
    return error;
  struct trap *trap = malloc(sizeof *trap);
  if (!trap)
    return VD_ENOMEM;
  *trap = (struct trap){
      .handle = vd_self(cx), .number = number, .handler = handler, .next = self->traps};
  error = set_trap(cx, self->loop, trap);
  if (!error)
    self->traps = trap;
  return error;
}

void Signals_on_catch(vd_ctx *cx, Signals *self, int64_t number, SignalHandler_ref handler,
                      Signals_catch_promise promise) {
  int error = is_catchable(number) ? vd__handle_move(cx, handler.any) : VD_ERRNO(EINVAL);
  if (!error)
    error = catch_signal(cx, self, (int)number, handler);
  (void)Signals_reply_catch(cx, promise, error);
}

static void deliver(vd_ctx *cx, struct trap *trap) {
  /* Relaxed, both: see notice. */
  while (atomic_load_explicit(&trap->pending, memory_order_relaxed) > 0 &&
         vd__handle_may_deliver(cx, trap->handler.any)) {
    if (SignalHandler_send_signalled(cx, trap->handler, trap->number) < 0) {
      vd__handle_ring_at(cx, from_now(cx, SHORTAGE_DELAY));
      return;
    }
    atomic_fetch_sub_explicit(&trap->pending, 1, memory_order_relaxed);
  }
}

static void ready(vd_ctx *cx, void *state) {
  const Signals *self = state;
  for (struct trap *trap = self->traps; trap; trap = trap->next)
    deliver(cx, trap);
}

static void fini(vd_ctx *cx, void *state) {
  Signals *self = state;
  if (!self->traps)
    return;
  vd__loop_begin_change(self->loop);
  for (; self->traps; self->traps = self->traps->next) {
    vd__action_restore(&self->loop->actions[self->traps->number], &self->traps->signal);
    uv_close((uv_handle_t *)&self->traps->signal, vd__loop_free_handle);
  }
  vd__loop_end_change(self->loop, cx);
}

void Signals_on_close(vd_ctx *cx, Signals *self, Signals_close_promise promise) {
  fini(cx, self);
  (void)Signals_reply_close(cx, promise, 0);
  stop_self(cx);
}

static const struct vd_builtin builtin = {.ready = ready, .is_awaited = true};

vd_class Signals_vd_class = {BUILTIN_CLASS(Signals), .fini = fini, .builtin = &builtin};
