/* Makes up a seeded sequence of events that keeps a property, but for a few planted violations. */
#ifndef BENCH_STORY_H
#define BENCH_STORY_H

#include <stddef.h>

#include "event.h"

struct plot;

struct story {
  const struct plot *plot;
  size_t keys;     /* how many are live between its opening and its close; each later one is new */
  uint64_t length; /* the events wanted; the last step may add a few more */
  void (*put)(const struct event *event);
  uint64_t events;     /* how many were put */
  uint64_t violations; /* how many were planted */
};

/* The plot for the property `name`, or NULL. */
const struct plot *plot_named(const char *name);

/* Puts the story's events, and counts them. False if memory ran out. */
bool tell(struct story *story);

#endif
