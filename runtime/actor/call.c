/* The life of a call's record, from either side. */
#include "runtime/actor/call.h"

static void call_free(vd_ctx *cx, struct call *call) {
  free(call->result_extra);
  heap_free(&cx->heap, call, call->envelope.grains);
}

static NOINLINE void leave(vd_ctx *cx, struct call *call) {
  /* Acquire and release: pairs with the other side's leave. */
  if (atomic_exchange_explicit(&call->one_side_left, true, memory_order_acq_rel))
    call_free(cx, call);
}

void vd__call_let_go(vd_ctx *cx, struct call *call) {
  if (call->was_given_up)
    leave(cx, call);
  else
    call_free(cx, call);
}

static bool try_give_up(struct call *call, enum call_phase from, enum call_phase to, int status) {
  if (!call_try_advance(call, from, to))
    return false;
  call->was_given_up = true;
  call->status = status;
  return true;
}

bool vd__call_give_up(vd_ctx *cx, struct call *call) {
  if (!try_give_up(call, CALL_QUEUED, CALL_WITHDRAWN, VD_EWITHDRAWN) &&
      !try_give_up(call, CALL_DOOMED, CALL_WITHDRAWN, VD_ECYCLE))
    return try_give_up(call, CALL_STARTED, CALL_ABANDONED, VD_EUNKNOWN);
  /* The request may head a line of disabled letters, and keep the rest from being tested. */
  context_raise(cx, call->callee, SIGNAL_REVIEW);
  return true;
}

bool vd__call_try_settle_unstarted(vd_ctx *cx, struct call *call, int status) {
  if (call_try_advance(call, CALL_QUEUED, CALL_SETTLED))
    return true;
  if (status == 0)
    vd__payload_free_buffers(&call->envelope.message->results, call->results);
  leave(cx, call);
  return false;
}
