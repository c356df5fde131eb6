/* Works out the causal past of events.
 *
 * An event follows the earlier events of its actor, and:
 *   an actor's first event   its create
 *   arrive                   its emit, and nothing else
 *   react, drop              its emit and any arrive; for a dead letter, what the target had done
 *   resume                   the reply, break or drop of its call
 *   notice                   what the stopped actor had done
 *   lookup                   the publish that it found
 *
 * It notes the events as they are read, compressed, and past 1 MiB in a nameless temporary file.
 * Then it sweeps them backwards, in memory that follows the actors and the messages in flight. */
#ifndef TOOLS_SHOW_PAST_H
#define TOOLS_SHOW_PAST_H

#include "monitor/event.h"

/* A bit for each event number. Its owner frees `words`. */
struct event_set {
  uint64_t *words;
  uint64_t last; /* no higher number is in it */
};

static inline bool event_set_has(const struct event_set *set, uint64_t number) {
  return set->words && number <= set->last && (set->words[number / 64] >> number % 64 & 1);
}

/* For a number up to `last`. */
static inline void event_set_add(struct event_set *set, uint64_t number) {
  set->words[number / 64] |= UINT64_C(1) << number % 64;
}

struct past;

/* NULL if memory ran out. */
struct past *past_create(void);

/* These return false after appending a diagnostic to `error`. */

/* Takes every event of a trace in turn. It ignores ticks. */
bool past_note(struct past *past, const struct event *event, struct text *error);

/* Makes `set` the given events and all their causes. It may be called any number of times, each of
 * which takes time in proportion to the highest of the numbers. Those not noted are ignored. After
 * an interruption, the earlier causes may be missing. */
bool past_find(struct past *past, const uint64_t *numbers, size_t count, struct event_set *set,
               struct text *error);

/* The same, but with only a chain of up to `length` direct causes for each: the emit of a
 * message which it takes, or else the one that began its turn, and so on. */
bool past_find_chains(struct past *past, const uint64_t *numbers, size_t count, size_t length,
                      struct event_set *set, struct text *error);

/* Takes NULL too. */
void past_free(struct past *past);

#endif
