/* Changes a spawn, a send, a reply or a stop as a mutation says. */
#include "runtime/host/wait.h"
#include "runtime/mutate/internal.h"

const vd_site vd__site_in_hand;

const vd_layout *vd__order_layout(const struct order *order) {
  static const vd_layout nothing = {0};
  if (order->kind == VD_SITE_SPAWN)
    return &order->implementation->protocol->parameters;
  if (order->kind == VD_SITE_STOP)
    return &nothing;
  return order->kind == VD_SITE_REPLY ? &order->message->results : &order->message->arguments;
}

static int call_runtime(vd_ctx *cx, const struct order *order) {
  const vd_message *message = order->message;
  switch (order->kind) {
  case VD_SITE_SEND:
    return vd_send(cx, order->to, message, order->payload);
  case VD_SITE_CALL:
    return vd_call(cx, order->to, message, order->payload, order->time, order->continuation);
  case VD_SITE_ASK:
    return vd_ask(cx, order->to, message, order->payload, order->time, order->continuation);
  case VD_SITE_WAIT:
    return vd_wait(cx, order->to, message, order->payload, order->time, order->out);
  case VD_SITE_AFTER:
    return vd_send_after(cx, order->to, message, order->payload, order->time, order->out);
  case VD_SITE_EVERY:
    return vd_send_every(cx, order->to, message, order->payload, order->time, order->out);
  case VD_SITE_REPLY:
    return vd_reply(cx, order->promise, message, order->payload);
  case VD_SITE_SPAWN:
    return vd_spawn(cx, order->implementation, order->name, order->payload, order->out);
  case VD_SITE_STOP:
    return vd_stop(cx, order->to);
  default:
    return VD_EINVAL;
  }
}

int vd__order_carry_out(vd_ctx *cx, const struct order *order) {
  cx->site = &vd__site_in_hand;
  const int status = call_runtime(cx, order);
  cx->site = NULL;
  return status;
}

/* The note comes first, since the process may not outlive the order. */
static int apply(vd_ctx *cx, const struct order *changed) {
  vd__mutation_note_applied();
  return vd__order_carry_out(cx, changed);
}

static int pretend(vd_ctx *cx, const struct order *order) {
  vd__mutation_note_applied();
  vd__payload_free_buffers(vd__order_layout(order), order->payload);
  if (!order->out)
    return 0;
  if (order->kind == VD_SITE_WAIT)
    vd__payload_zero(&order->message->results, order->out);
  else if (order->kind == VD_SITE_SPAWN)
    *(vd_ref *)order->out = vd__dead_reference(cx);
  else
    *(vd_timer *)order->out = (vd_timer){0};
  return 0;
}

static int change_payload(vd_ctx *cx, struct order order, const struct mutation *mutation) {
  void *changed = vd__payload_mutate(cx, mutation, vd__order_layout(&order), order.payload);
  if (!changed)
    return vd__order_carry_out(cx, &order);
  order.payload = changed;
  const int status = apply(cx, &order);
  free(changed);
  return status;
}

static int change_message(vd_ctx *cx, struct order order, uint32_t id) {
  const struct program *program = program_of(cx->runtime);
  const struct message *other = program->unit->schema->messages[id];
  const struct protocol *owner = other->protocol;
  order.message = &program->generated[owner->id]->messages[other - owner->messages];
  return apply(cx, &order);
}

static int change_recipient(vd_ctx *cx, struct order order) {
  const vd_ref other =
      vd__other_actor(cx, order.to, observed_protocol(cx, order.message->protocol));
  if (vd_ref_is_null(other))
    return vd__order_carry_out(cx, &order);
  order.to = other;
  return apply(cx, &order);
}

/* The program expects a send, which leaves the last wait's results alone, and which succeeds once
 * the letter is on its way. */
static int wait_in_place_of_send(vd_ctx *host, struct order order) {
  struct call *last_call = host->waiter->last_call;
  host->waiter->last_call = NULL;
  order.kind = VD_SITE_WAIT;
  const int status = apply(host, &order);
  const bool was_sent = host->waiter->last_call != NULL;
  vd__wait_forget(host);
  host->waiter->last_call = last_call;
  return was_sent ? 0 : status;
}

static int change_holding(vd_ctx *cx, struct order order) {
  static const vd_continuation ignored = {0};
  if (order.kind == VD_SITE_SEND) {
    if (context_is_host(cx) ? host_is_in_a_turn(cx) : require_running_actor(cx) != 0)
      return vd__order_carry_out(cx, &order);
    order.time = VD_FOREVER;
    order.continuation = &ignored;
    if (context_is_host(cx))
      return wait_in_place_of_send(cx, order);
  }
  order.kind = order.kind == VD_SITE_CALL   ? VD_SITE_ASK
               : order.kind == VD_SITE_WAIT ? VD_SITE_SEND
                                            : VD_SITE_CALL;
  return apply(cx, &order);
}

/* A compiler may put the stub's own variables where an inlined function had its. */
static void follow_aliases(const struct order *order) {
  vd__aliases_forget((struct block){order->payload, vd__order_layout(order)->size});
  if (order->continuation)
    vd__aliases_forget((struct block){order->continuation, sizeof *order->continuation});
  vd__aliases_follow();
}

int vd__mutate(vd_ctx *cx, const struct order *order) {
  const vd_site *site = cx->site;
  cx->site = NULL;
  follow_aliases(order);
  if (context_is_host(cx))
    vd__driver_yield(cx);
  /* A call that failed early leaves its site behind, for one that has none to find. */
  const bool is_own = site->kind == order->kind && site->message == order->message;
  const struct mutation *mutation = is_own ? vd__site_visit(cx, site) : NULL;
  switch (mutation ? mutation->change : CHANGE_NOTHING) {
  case CHANGE_REMOVAL:
    return pretend(cx, order);
  case CHANGE_VALUE:
  case CHANGE_ORDER:
    return change_payload(cx, *order, mutation);
  case CHANGE_MESSAGE:
    return change_message(cx, *order, mutation->message);
  case CHANGE_RECIPIENT:
    return change_recipient(cx, *order);
  case CHANGE_SHARING:
    return vd__alias_order(cx, order, mutation->field.offset);
  case CHANGE_HOLDING:
    return change_holding(cx, *order);
  default:
    return vd__order_carry_out(cx, order);
  }
}
