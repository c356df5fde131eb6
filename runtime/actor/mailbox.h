/* A lock-free queue with many senders and one receiver, which also says who may run its actor.
 *
 * `tail` is NULL while the actor is idle. Whoever changes it from NULL owns the actor, and must
 * schedule it; ownership ends when mailbox_try_idle makes it NULL again. Every push is one atomic
 * step on `tail`, so messages stand in an order that agrees with causality.
 *
 * The owner takes messages from a private batch. Senders meanwhile build the next one after `stub`.
 */
#ifndef RUNTIME_ACTOR_MAILBOX_H
#define RUNTIME_ACTOR_MAILBOX_H

#include "runtime/actor/envelope.h"

/* All zeroes is an idle mailbox. */
struct mailbox {
  _Atomic(struct mail_link *) tail;
  struct mail_link stub;
  struct envelope *first; /* of the batch, or NULL */
  struct envelope *last;
};

enum mail_state {
  MAIL_NONE,
  MAIL_READY,
  MAIL_STALLED, /* a sender is between the two steps of its push, and blocks those after it */
};

static inline bool mailbox_seems_idle(const struct mailbox *mailbox) {
  /* Relaxed: a hint, which mailbox_try_wake confirms. */
  return atomic_load_explicit(&mailbox->tail, memory_order_relaxed) == NULL;
}

/* Takes ownership if the actor is idle. */
static inline bool mailbox_try_wake(struct mailbox *mailbox) {
  struct mail_link *idle = NULL;
  /* Sequentially consistent: acquires the actor from mailbox_try_idle, and is ordered after the
   * raising of a signal; see actor_raise. */
  return atomic_load_explicit(&mailbox->tail, memory_order_seq_cst) == NULL &&
         atomic_compare_exchange_strong_explicit(&mailbox->tail, &idle, &mailbox->stub,
                                                 memory_order_seq_cst, memory_order_relaxed);
}

/* These three take a chain whose last link is NULL, and are true if the caller now owns the actor.
 */

/* Does nothing unless the actor is idle. */
static inline bool mailbox_try_hand_over(struct mailbox *mailbox, struct envelope *first,
                                         struct envelope *last) {
  if (!mailbox_try_wake(mailbox))
    return false;
  mailbox->first = first;
  mailbox->last = last;
  return true;
}

static inline bool mailbox_append(struct mailbox *mailbox, struct envelope *first,
                                  struct envelope *last) {
  /* Acquire and release: pairs with the pushes before and after it, and with the owner's exchange
   * in mailbox_take_batch or mailbox_try_idle. */
  struct mail_link *previous =
      atomic_exchange_explicit(&mailbox->tail, &last->link, memory_order_acq_rel);
  /* Release: pairs with mailbox_follow. */
  atomic_store_explicit(&(previous ? previous : &mailbox->stub)->next, first, memory_order_release);
  return previous == NULL;
}

static inline bool mailbox_push(struct mailbox *mailbox, struct envelope *first,
                                struct envelope *last) {
  return mailbox_try_hand_over(mailbox, first, last) || mailbox_append(mailbox, first, last);
}

/* The rest is for the owner. */

static inline struct envelope *mailbox_follow(const struct mail_link *link) {
  /* Acquire: pairs with the linking in mailbox_append. */
  return atomic_load_explicit(&link->next, memory_order_acquire);
}

/* With no batch in hand: takes the one that the senders have built, and gives its first or NULL. */
static inline struct envelope *mailbox_take_batch(struct mailbox *mailbox) {
  struct envelope *first = mailbox_follow(&mailbox->stub);
  if (!first)
    return NULL;
  link_set(&mailbox->stub, NULL);
  /* Acquire and release: pairs with the exchange in mailbox_append. */
  struct mail_link *last =
      atomic_exchange_explicit(&mailbox->tail, &mailbox->stub, memory_order_acq_rel);
  mailbox->last = CONTAINER_OF(last, struct envelope, link);
  return mailbox->first = first;
}

/* The envelope that can be taken now, or NULL. */
static inline struct envelope *mailbox_head(struct mailbox *mailbox) {
  struct envelope *first = LIKELY(mailbox->first) ? mailbox->first : mailbox_take_batch(mailbox);
  return LIKELY(first) && (LIKELY(first == mailbox->last) || mailbox_follow(&first->link)) ? first
                                                                                           : NULL;
}

static inline enum mail_state mailbox_peek(struct mailbox *mailbox) {
  /* Relaxed: mailbox_try_idle fails if this was out of date. */
  if (!mailbox->first &&
      atomic_load_explicit(&mailbox->tail, memory_order_relaxed) == &mailbox->stub)
    return MAIL_NONE;
  return mailbox_head(mailbox) ? MAIL_READY : MAIL_STALLED;
}

/* Removes and returns its head. */
static inline struct envelope *mailbox_pop(struct mailbox *mailbox, struct envelope *head) {
  mailbox->first = link_get(&head->link);
  return head;
}

/* With no batch in hand. Gives up ownership unless more mail has come. */
static inline bool mailbox_try_idle(struct mailbox *mailbox) {
  struct mail_link *empty = &mailbox->stub;
  /* Sequentially consistent: releases the actor to its next owner, and is ordered before the last
   * look at its signals; see actor_raise. */
  return atomic_compare_exchange_strong_explicit(&mailbox->tail, &empty, NULL, memory_order_seq_cst,
                                                 memory_order_relaxed);
}

#endif
