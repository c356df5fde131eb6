/* What one context is doing, and has done. Only its own thread writes it. Everything here is
 * relaxed, since it is only ever shown to people. */
#ifndef RUNTIME_OPERATIONS_ACTIVITY_H
#define RUNTIME_OPERATIONS_ACTIVITY_H

#include <stdatomic.h>

#include "vedette/generated.h"

enum counter {
  COUNTER_TURNS,
  COUNTER_SPAWNS,
  COUNTER_STOPS,
  COUNTER_FAILURES,
  COUNTER_RESTARTS,
  COUNTER_DEAD_LETTERS,
  COUNTER_REFUSALS,
  COUNTER_PAUSES,
  COUNTER_TIMERS_FIRED,
  COUNTER_COUNT
};

/* Turns that handle no message. */
enum chore { CHORE_INIT, CHORE_FINI, CHORE_CONTINUATION, CHORE_NOTICE, CHORE_INPUT, CHORE_COUNT };

/* Each has only a name. */
extern const vd_message vd__chores[CHORE_COUNT];

struct activity {
  _Atomic(const struct actor *) actor; /* whose task is running, or NULL */
  _Atomic(const vd_message *) message; /* of the latest turn */
  _Atomic(uint64_t) counts[COUNTER_COUNT];
};

static inline uint64_t activity_count(const struct activity *activity, enum counter counter) {
  return atomic_load_explicit(&activity->counts[counter], memory_order_relaxed);
}

static inline void activity_add(struct activity *activity, enum counter counter) {
  atomic_store_explicit(&activity->counts[counter], activity_count(activity, counter) + 1,
                        memory_order_relaxed);
}

static inline const struct actor *activity_actor(const struct activity *activity) {
  return atomic_load_explicit(&activity->actor, memory_order_relaxed);
}

static inline void activity_set_actor(struct activity *activity, const struct actor *actor) {
  atomic_store_explicit(&activity->actor, actor, memory_order_relaxed);
}

static inline const vd_message *activity_message(const struct activity *activity) {
  return atomic_load_explicit(&activity->message, memory_order_relaxed);
}

static inline void activity_begin_turn(struct activity *activity, const vd_message *message) {
  atomic_store_explicit(&activity->message, message, memory_order_relaxed);
  activity_add(activity, COUNTER_TURNS);
}

#endif
