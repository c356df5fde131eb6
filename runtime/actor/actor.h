/* An actor's header.
 *
 * Headers live in slots that are never unmapped, so a stale reference leads to a real mailbox, and
 * the receiver finds that the generation is wrong. The mailbox outlasts each occupant: a vacant
 * slot may still be running, to discard dead letters, while a spawn fills it again. So a spawn
 * leaves the owner's fields alone, and sends a birth through the mailbox to set them. */
#ifndef RUNTIME_ACTOR_ACTOR_H
#define RUNTIME_ACTOR_ACTOR_H

#include "base/ref.h"
#include "base/table.h"
#include "runtime/actor/mailbox.h"
#include "runtime/sched/deque.h"

/* The low half of an actor's status. The high half is its generation. */
enum status_bit {
  /* Signals ask the owner to do something between turns, ahead of any mail. */
  SIGNAL_STOP = 1 << 0,
  SIGNAL_CHILDLESS = 1 << 1, /* the last child of a closed actor has gone */
  SIGNAL_ALARM = 1 << 2,     /* some of its calls may have timed out, or be doomed */
  SIGNAL_REVIEW = 1 << 3,    /* a call to it was withdrawn */
  ALL_SIGNALS = SIGNAL_STOP | SIGNAL_CHILDLESS | SIGNAL_ALARM | SIGNAL_REVIEW,

  STATUS_ALIVE = 1 << 4,    /* from the spawn until it has stopped; changes under the gate */
  STATUS_STOPPING = 1 << 5, /* a stop has been asked for */
  STATUS_CLOSED = 1 << 6,   /* it takes no more mail; changes under the gate */
  STATUS_LIMITED = 1 << 7,  /* its class has a capacity */
};

enum __attribute__((packed)) stage { STAGE_VACANT, STAGE_RUNNING, STAGE_CLOSED };

enum { INLINE_STATE_SIZE = 32 };

struct actor {
  alignas(CACHE_LINE) struct mailbox mailbox;
  _Atomic(uint64_t) status;

  /* The owner's. */
  uint32_t generation; /* whose mail it takes: its own while running, and otherwise 0 */
  enum stage stage;
  bool is_held;      /* by a call, so that other mail goes to the backlog */
  bool needs_review; /* its agenda may have mail that can now be taken */

  /* Set by the spawn, and then the owner's. A vacant slot's owner does not read them. */
  const vd_class *implementation;
  void *state;
  alignas(CACHE_LINE) char inline_state[INLINE_STATE_SIZE];
  struct agenda *agenda; /* NULL until it needs one */
  uint64_t clock;        /* the stamp of its last event */

  struct task task;
  uint32_t slot;

  /* The gate guards the fields that say so, and orders the events that the checker asks it to. */
  struct spinlock gate;
  atomic_bool waits_are_published; /* see cycle.c */

  struct actor *parent;    /* outlives it */
  struct link sibling;     /* under the parent's gate; while vacant, it links the free slots */
  struct family *family;   /* NULL until it spawns */
  struct actor_name *name; /* NULL if it is unnamed */
  uint64_t ordinal;        /* among its parent's unnamed children */
  uint64_t gate_clock;     /* under the gate: the stamp of the last event that held it */

  /* With STATUS_LIMITED. The depth runs on across occupants, as their mail does. */
  _Atomic(uint32_t) capacity;
  _Atomic(uint32_t) depth;
};

_Static_assert(sizeof(struct actor) <= 3 * (size_t)CACHE_LINE,
               "an idle actor costs only its header");

/* What an actor has once it is a parent. Its gate guards `children` and `names`. */
struct family {
  struct list children;
  struct table names; /* from a hash to a chain of struct actor_name */
  uint64_t unnamed_count;
};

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

/* For an actor that cannot finish stopping meanwhile. */
static inline vd_ref actor_ref(const struct actor *actor) {
  return ref_make(actor->slot, status_generation(actor_status(actor)));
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
  } while (!atomic_compare_exchange_weak_explicit(&actor->status, &status, status | bits,
                                                  memory_order_seq_cst, memory_order_seq_cst));
  return mailbox_try_wake(&actor->mailbox);
}

#endif
