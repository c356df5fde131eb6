/* A letter for a proxy: posting it to a link, and its end as the monitor and its caller see that.
 */
#include "runtime/remote/parcel.h"

#include <errno.h>

#include "runtime/actor/call.h"
#include "runtime/actor/load.h"
#include "runtime/actor/ties.h"
#include "runtime/observe.h"
#include "runtime/remote/link.h"

static struct actor *slot_of(const vd_ctx *cx, vd_ref ref) {
  return directory_slot(&cx->runtime->directory, ref_slot(ref));
}

static int check(const vd_node *node, const struct listing *listing, struct envelope *letter) {
  if (!listing || listing->is_local)
    return VD_EREFUSED;
  const bool may_be_large =
      letter->weight == MOST_WEIGHT || (size_t)letter->weight * WEIGHT_UNIT > node->largest_message;
  return UNLIKELY(may_be_large) && !vd__wire_payload_may_fit(node, &listing->parsed->parameters,
                                                             envelope_payload(letter))
             ? VD_ERRNO(EMSGSIZE)
             : 0;
}

static void take(vd_ctx *cx, struct errand *errand, enum errand_fate fate) {
  struct parcel *parcel = CONTAINER_OF(errand, struct parcel, errand);
  if (fate == ERRAND_TAKEN)
    vd__link_take_parcel(cx, actor_state(cx->actor), parcel);
  else
    vd__parcel_drop(cx, parcel, DROP_DEAD);
}

/* With the addressee's gate held, so that it precedes that proxy's farewell. True if the caller
 * must schedule the link. */
static bool push(vd_ctx *cx, vd_ref link, struct parcel *parcel) {
  struct actor *actor = slot_of(cx, link);
  parcel->errand.envelope.generation = ref_generation(link);
  link_set(&parcel->errand.envelope.link, NULL); /* A group's has been in a queue before. */
  actor_load_up(actor, parcel->letter->weight, cx->runtime->limits.overload_mark);
  return context_post(cx, actor, &parcel->errand.envelope);
}

/* With the gate of a proxy that is open. */
static enum reception admit(vd_ctx *cx, struct actor *proxy, bool is_observed) {
  const struct actor *link = slot_of(cx, proxy_of(proxy)->link);
  if (UNLIKELY(actor_status(link) & STATUS_CROWDED) && is_too_heavy(cx, link))
    return RECEPTION_REFUSED;
  if (is_observed && !ties_of(cx, proxy))
    return RECEPTION_REFUSED;
  if (is_observed)
    proxy->ties->awaited_count++;
  return RECEPTION_ADMITTED;
}

int vd__parcel_post(vd_ctx *cx, struct actor *target, vd_ref to, struct envelope *letter,
                    vd_ref *crowded) {
  const bool is_observed = letter_is_observed(cx, letter);
  const struct message *message = is_observed ? observed_message(cx, letter->message) : NULL;
  const vd_node *node = runtime_node(cx->runtime);
  const struct listing *listing = catalogue_find(&node->catalogue, letter->message);
  int error = check(node, listing, letter);
  if (!error && is_observed)
    error = fill_postmark(cx, letter, message);
  struct parcel *parcel = error ? NULL : errand_create(cx, sizeof *parcel, take);
  if (!parcel)
    return error ? error : VD_ENOMEM;
  parcel->letter = letter;
  parcel->listing = listing;
  parcel->proxy = parcel->addressee = to;

  spin_lock(&target->gate);
  const enum reception reception =
      status_is_open(actor_status(target), to) ? admit(cx, target, is_observed) : RECEPTION_DEAD;
  const vd_ref link = reception == RECEPTION_DEAD ? (vd_ref){0} : proxy_of(target)->link;
  if (is_observed)
    vd__observe_emit(cx, target, to, letter, message, reception);
  const bool woke = reception == RECEPTION_ADMITTED && push(cx, link, parcel);
  spin_unlock(&target->gate);

  observe_settle(cx);
  if (woke)
    context_schedule(cx, slot_of(cx, link));
  if (reception != RECEPTION_ADMITTED)
    errand_free(cx, &parcel->errand);
  if (reception == RECEPTION_DEAD)
    vd__letter_dispose(cx, to, letter, DROP_DEAD);
  else if (UNLIKELY(actor_status(slot_of(cx, link)) & STATUS_CROWDED))
    *crowded = link;
  return reception == RECEPTION_REFUSED ? VD_EFULL : 0;
}

bool vd__parcel_try_forward(vd_ctx *cx, struct parcel *parcel, vd_ref member) {
  struct actor *actor = vd__proxy_lock(cx->runtime, member);
  if (!actor)
    return false;
  const vd_ref link = proxy_of(actor)->link;
  const bool is_ready = proxy_bears_name(proxy_of(actor)) &&
                        !(actor_status(actor) & STATUS_STOPPING) &&
                        !(actor_status(slot_of(cx, link)) & STATUS_CROWDED);
  if (is_ready) {
    actor_unload(cx->actor, parcel->letter->weight);
    parcel->addressee = member;
  }
  const bool woke = is_ready && push(cx, link, parcel);
  spin_unlock(&actor->gate);
  if (woke)
    context_schedule(cx, slot_of(cx, link));
  return is_ready;
}

enum sequel { MORE_TO_COME, LAST_EVENT };

/* For a letter that is observed. `event` has its verb, and its reason or results. */
static void observe_for_proxy(vd_ctx *cx, const struct parcel *parcel, struct event event,
                              enum sequel sequel) {
  struct actor *proxy = slot_of(cx, parcel->proxy);
  spin_lock(&proxy->gate);
  vd__observe_for_proxy(cx, proxy, parcel->letter, &event);
  proxy->ties->awaited_count -= sequel == LAST_EVENT;
  unlock_unburdened(cx, proxy);
  observe_settle(cx);
}

void vd__parcel_drop(vd_ctx *cx, struct parcel *parcel, enum drop_reason reason) {
  struct envelope *letter = parcel->letter;
  struct call *call = envelope_call(letter);
  if (call && !call_try_start(call) && call_phase(call) == CALL_WITHDRAWN)
    reason = DROP_WITHDRAWN;
  actor_unload(cx->actor, letter->weight);
  if (letter_is_observed(cx, letter))
    observe_for_proxy(cx, parcel, (struct event){.verb = VERB_DROP, .reason = reason}, LAST_EVENT);
  vd__letter_dispose(cx, parcel->proxy, letter, reason);
  errand_free(cx, &parcel->errand);
}

/* For a letter that is observed. */
static bool awaits_answer(const vd_ctx *cx, const struct envelope *letter) {
  return expects_reply(observed_message(cx, letter->message), letter->mode);
}

void vd__parcel_note_sent(vd_ctx *cx, struct parcel *parcel) {
  struct envelope *letter = parcel->letter;
  if (letter_is_observed(cx, letter))
    observe_for_proxy(cx, parcel, (struct event){.verb = VERB_REACT},
                      awaits_answer(cx, letter) ? MORE_TO_COME : LAST_EVENT);
  if (letter->message->arguments.part_count > 0)
    vd__payload_free_buffers(&letter->message->arguments, envelope_payload(letter));
}

void vd__parcel_conclude(vd_ctx *cx, struct parcel *parcel, int status, const void *results) {
  struct envelope *letter = parcel->letter;
  struct call *call = envelope_call(letter);
  if (call && status == 0 && vd__call_store_results(call, &letter->message->results, results)) {
    vd__payload_free_buffers(&letter->message->results, results);
    status = VD_EUNKNOWN;
  }
  if (letter_is_observed(cx, letter) && awaits_answer(cx, letter))
    observe_for_proxy(cx, parcel,
                      (struct event){.verb = status == 0 ? VERB_REPLY : VERB_BREAK,
                                     .results = status == 0 ? results : NULL},
                      LAST_EVENT);
  if (call)
    call_settle(cx, call, status);
  envelope_free(&cx->heap, letter);
  errand_free(cx, &parcel->errand);
}
