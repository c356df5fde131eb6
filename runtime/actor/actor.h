/* An actor's header.
 *
 * Headers live in slots that are never unmapped, so a stale reference leads to a real mailbox, and
 * the receiver finds that the generation is wrong. The mailbox outlasts each occupant: a vacant
 * slot may still be running, to discard dead letters, while a spawn fills it again. So a spawn
 * leaves the owner's fields alone, and sends a birth through the mailbox to set them. */
#ifndef RUNTIME_ACTOR_ACTOR_H
#define RUNTIME_ACTOR_ACTOR_H

#include "base/ref.h"
#include "runtime/actor/mailbox.h"
#include "runtime/sched/deque.h"

/* The low half of an actor's status. The high half is its generation. */
enum status_bit {
  /* Signals ask the owner to do something between turns, ahead of any mail. */
  SIGNAL_STOP = 1 << 0,
  SIGNAL_UNBURDENED = 1 << 1, /* the last dependant that it was waiting for has gone */
  SIGNAL_ALARM = 1 << 2,      /* something may be due, or one of its calls doomed */
  SIGNAL_REVIEW = 1 << 3,     /* a letter to it was withdrawn */
  SIGNAL_FAIL = 1 << 4,
  SIGNAL_VIOLATION = 1 << 5, /* a failure that the monitor asks for */
  SIGNAL_RESTART = 1 << 6,   /* a sibling failed */
  SIGNAL_READY = 1 << 7,     /* its pause may be over, or it is a handle that was rung */
  ALL_SIGNALS = (SIGNAL_READY << 1) - 1,

  STATUS_ALIVE = 1 << 8,    /* from the spawn until it has stopped; changes under the gate */
  STATUS_STOPPING = 1 << 9, /* a stop has been asked for */
  STATUS_CLOSED = 1 << 10,  /* it takes no more mail, or has gone; changes under the gate */
  STATUS_FAILED = 1 << 11,  /* that is why it is stopping */
  STATUS_HOSTED = 1 << 12,  /* its turns run on the host's thread */

  /* See overload.h. */
  STATUS_LIMITED = 1 << 13, /* its class has a capacity */
  STATUS_CROWDED = 1 << 14, /* its senders are to pause; cleared under the gate */
  STATUS_CLOGGED = 1 << 15, /* it has as many disabled letters as it may */
  STATUS_PAUSED = 1 << 16,
  STATUS_PARKED = 1 << 17, /* it has mail but no owner, and the next signal gives it one */

  STATUS_PUBLISHED = 1 << 18, /* it may have a name in the registry; set under the gate */
  STATUS_REMOTE = 1 << 19,    /* it is a proxy; see remote/proxy.h */

  /* Which of its events a spec or a law looks at. See observe.c. */
  STATUS_SEEN_EMITTING = 1 << 26,
  STATUS_SEEN_RECEIVING = 1 << 27,
  STATUS_SEEN_REACTING = 1 << 28,
  STATUS_SEEN_DONE = 1 << 29,
  STATUS_SEEN_IN_CALLS = 1 << 30,

  STOP_REQUEST = SIGNAL_STOP | STATUS_STOPPING,
  OWN_FAILURE = SIGNAL_FAIL | SIGNAL_VIOLATION,
};

/* ending.h says how an actor goes through the last four. */
enum __attribute__((packed)) stage {
  STAGE_VACANT,
  STAGE_RUNNING,
  STAGE_UNWINDING, /* restarting, before its fini */
  STAGE_DORMANT,   /* restarting, after it */
  STAGE_CLOSED,    /* stopping, before its fini */
  STAGE_ENDED,     /* stopping, after it */
};

/* Why an actor does not simply take its next letter. */
enum hold {
  HOLD_CALL = 1 << 0,
  HOLD_SUSPENSION = 1 << 1, /* of a handle */
  HOLD_FAILURE = 1 << 2,    /* from vd_fail until it has restarted */
  HOLDS_THAT_DEFER = HOLD_CALL | HOLD_SUSPENSION | HOLD_FAILURE, /* mail goes to the backlog */
  HOLD_OVERLOAD = 1 << 3, /* it has sent to a crowded actor, and may have to pause */
  HOLD_REVIEW = 1 << 4,   /* its agenda may have mail that can now be taken */
};

enum { INLINE_STATE_SIZE = 32 };

struct actor {
  alignas(CACHE_LINE) struct mailbox mailbox;
  _Atomic(uint64_t) status;

  /* Running sums of load; see overload.h. They run on across occupants, as their mail does. */
  _Atomic(uint64_t) entered;
  _Atomic(uint64_t) taken; /* only the owner changes it */

  /* The owner's. */
  uint32_t generation; /* whose mail it takes: its own until it closes, and otherwise 0 */
  enum stage stage;
  uint8_t holds; /* a set of enum hold */

  /* Set by the spawn, and then the owner's. A vacant slot's owner does not read them. */
  bool has_outlying_state;
  alignas(CACHE_LINE) union {
    char inline_state[INLINE_STATE_SIZE];
    void *outlying_state;
  };
  const vd_class *implementation;
  struct agenda *agenda;     /* NULL until it needs one */
  _Atomic(uint64_t) crowded; /* with HOLD_OVERLOAD: the reference that it sent to */
  uint32_t slot;
  bool is_named;

  /* The gate guards the fields that say so, and orders the events that the checker asks it to. */
  struct spinlock gate;
  atomic_bool waits_are_published; /* see cycle.c */

  alignas(CACHE_LINE) struct task task;
  struct actor *parent; /* outlives it */
  struct link sibling;  /* under the parent's gate; while vacant, it links the free slots */
  struct ties *ties;    /* under the gate; NULL until it needs them */
  union {
    struct actor_name *name;
    uint64_t ordinal; /* among its parent's unnamed children */
  };
  uint64_t clock;               /* the owner's: the stamp of its last event */
  _Atomic(uint64_t) gate_clock; /* changes under the gate: the last stamp to pass it */
};

_Static_assert(sizeof(struct actor) <= 3 * (size_t)CACHE_LINE,
               "an idle actor costs only its header");

static inline void *actor_state(struct actor *actor) {
  /* Read in any case, so that choosing takes no branch. */
  void *outlying = actor->outlying_state;
  return actor->has_outlying_state ? outlying : actor->inline_state;
}

static inline bool actor_defers(const struct actor *actor) {
  return actor->holds & HOLDS_THAT_DEFER;
}

static inline bool actor_needs_review(const struct actor *actor) {
  return actor->holds & HOLD_REVIEW;
}

static inline void actor_set_hold(struct actor *actor, enum hold hold, bool is_held) {
  actor->holds = (uint8_t)(is_held ? actor->holds | hold : actor->holds & ~(unsigned)hold);
}

static inline uint64_t actor_status(const struct actor *actor) {
  /* Sequentially consistent: see actor_raise. */
  return atomic_load_explicit(&actor->status, memory_order_seq_cst);
}

static inline uint32_t status_generation(uint64_t status) {
  return (uint32_t)(status >> 32);
}

/* Whether `status` is that of the actor that `ref` names, and it has not finished stopping. */
static inline bool status_is_of(uint64_t status, vd_ref ref) {
  return status_generation(status) == ref_generation(ref) && (status & STATUS_ALIVE);
}

/* The same, and it still takes mail. */
static inline bool status_is_open(uint64_t status, vd_ref ref) {
  return status_is_of(status, ref) && !(status & STATUS_CLOSED);
}

/* For an actor that cannot finish stopping meanwhile. */
static inline vd_ref actor_ref(const struct actor *actor) {
  return ref_make(actor->slot, status_generation(actor_status(actor)));
}

/* These two are for an actor that cannot finish stopping meanwhile, and wake nobody. They return
 * the status before. */

static inline uint64_t actor_set_status(struct actor *actor, unsigned bits) {
  /* Sequentially consistent: see actor_raise. */
  return atomic_fetch_or_explicit(&actor->status, bits, memory_order_seq_cst);
}

static inline uint64_t actor_clear_status(struct actor *actor, unsigned bits) {
  /* Sequentially consistent: see actor_raise. */
  return atomic_fetch_and_explicit(&actor->status, ~(uint64_t)bits, memory_order_seq_cst);
}

/* Like a weak compare-and-exchange, it updates `status` when it fails. */
static inline bool actor_try_change_status(struct actor *actor, uint64_t *status, uint64_t next) {
  /* Sequentially consistent: see actor_raise. It also passes on a parked actor. */
  return atomic_compare_exchange_weak_explicit(&actor->status, status, next, memory_order_seq_cst,
                                               memory_order_seq_cst);
}

/* Sets `bits` if `ref` is still alive. True if the caller now owns the actor, and must schedule it.
 *
 * This sets the bits and then tries to wake; the owner goes idle and then reads them. All four
 * steps are sequentially consistent, so one of the two sees the other. */
static inline bool actor_raise(struct actor *actor, vd_ref ref, unsigned bits) {
  uint64_t status = actor_status(actor);
  do {
    if (!status_is_of(status, ref))
      return false;
  } while (!actor_try_change_status(actor, &status, (status | bits) & ~(uint64_t)STATUS_PARKED));
  return (status & STATUS_PARKED) || mailbox_try_wake(&actor->mailbox);
}

/* These two give up ownership, unless the actor has something to do after all. */

/* `concerns` are the bits of its status that count as something to do, ALL_SIGNALS among them. */
static inline bool actor_try_idle(struct actor *actor, unsigned concerns) {
  return mailbox_try_idle(&actor->mailbox) &&
         !(UNLIKELY(actor_status(actor) & concerns) && mailbox_try_wake(&actor->mailbox));
}

static inline bool actor_try_park(struct actor *actor) {
  uint64_t status = actor_status(actor);
  return !(status & ALL_SIGNALS) && actor_try_change_status(actor, &status, status | STATUS_PARKED);
}

#endif
