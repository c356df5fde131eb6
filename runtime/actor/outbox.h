/* Consecutive sends to one target, gathered so that they enter its mailbox in one step.
 *
 * Causal order holds because the worker flushes before anything else leaves the running actor, and
 * before that actor can run elsewhere. During a long turn another worker flushes in its stead. */
#ifndef RUNTIME_ACTOR_OUTBOX_H
#define RUNTIME_ACTOR_OUTBOX_H

#include "runtime/actor/bundle.h"
#include "runtime/actor/load.h"

enum { OUTBOX_LETTERS = 60 };

/* The bundle that is being filled, if there is one. It is the last envelope in its outbox. */
struct run {
  const vd_message *message; /* NULL if there is none; only its own worker reads it */
  _Atomic(char *) end;       /* of its payloads */
  const char *last_place;    /* at which a payload, and three words, still fit */
  size_t stride;
  struct bundle *bundle; /* under the lock; NULL if there is none */
};

/* Set `mark`, and zero the rest. */
struct outbox {
  vd_ref to;            /* of the last send, or null; only its own worker reads it */
  struct actor *target; /* changes only while `count` is 0 */
  _Atomic(size_t) count;
  struct run run;
  const vd_message *last_message; /* of the last envelope; only its own worker reads it */
  size_t streak;                  /* the same: how many in a row have that */
  uint32_t mark;                  /* the weight that makes a target crowded */
  struct spinlock lock;           /* held to post envelopes */
  size_t posted;                  /* under the lock: this many are already in the mailbox */
  struct envelope *envelopes[OUTBOX_LETTERS];
};

/* These return the target if the caller now owns it and must schedule it, and otherwise NULL. */

/* For the outbox's own worker: posts the letters and empties it. */
struct actor *vd__outbox_flush(struct outbox *outbox, struct heap_cache *cache);

/* For another worker: posts the letters so far. */
struct actor *vd__outbox_relieve(struct outbox *outbox, struct heap_cache *cache);

static inline size_t outbox_count(const struct outbox *outbox) {
  /* Acquire: pairs with outbox_add, so that the letters and the target can be read. */
  return atomic_load_explicit(&outbox->count, memory_order_acquire);
}

static inline char *run_end(const struct run *run) {
  /* Acquire: pairs with run_set_end, so that the payloads before it can be read. */
  return atomic_load_explicit(&run->end, memory_order_acquire);
}

/* The rest is for its own worker. */

static inline void run_set_end(struct run *run, char *end) {
  /* Release: pairs with run_end. */
  atomic_store_explicit(&run->end, end, memory_order_release);
}

/* With no run. True if it is now full, and must be flushed. */
static inline bool outbox_add(struct outbox *outbox, struct envelope *envelope) {
  const size_t count = outbox_count(outbox);
  outbox->streak = outbox->last_message == envelope->message ? outbox->streak + 1 : 1;
  outbox->last_message = envelope->message;
  outbox->envelopes[count] = envelope;
  /* Release: pairs with outbox_count. */
  atomic_store_explicit(&outbox->count, count + 1, memory_order_release);
  return count + 1 == OUTBOX_LETTERS;
}

/* Whether enough letters of `message` are likely to follow to be worth a bundle: the last several
 * had it. */
static inline bool outbox_expects(const struct outbox *outbox, const vd_message *message) {
  enum { STREAK = 4 };
  return outbox->last_message == message && outbox->streak >= STREAK;
}

/* With no run. False if memory ran out, or the outbox has no room for a bundle and a letter more.
 */
bool vd__outbox_begin_run(struct outbox *outbox, struct heap_cache *cache, vd_ref sender,
                          const vd_message *message);

/* With a run. */
void vd__outbox_end_run(struct outbox *outbox, struct heap_cache *cache);

/* Where the next payload goes, or NULL unless there is a run of `message` with room. What is
 * written past the payload is not yet anybody's to read. */
static inline char *run_place(const struct run *run, const vd_message *message) {
  char *end = run_end(run);
  return LIKELY(run->message == message && end <= run->last_place) ? end : NULL;
}

/* Follows the writing of a payload there. */
static inline void run_extend(struct run *run, char *place) {
  run_set_end(run, place + run->stride);
}

#endif
