/* The events of a trace that explain a finding. */
#ifndef TOOLS_EXPLORE_STORY_H
#define TOOLS_EXPLORE_STORY_H

#include <stdint.h>

#include "base/array.h"
#include "base/text.h"

enum story_scope {
  STORY_OF_ALL,
  STORY_OF_LAST_EVENT,   /* its causal past */
  STORY_OF_WAITING_MAIL, /* that of the messages not taken by then, and of their targets */
  STORY_OF_OBLIGATION,   /* both of those, and that of each dropped message */
};

enum { STORY_LENGTH = 40 };

/* A line that is no event. */
struct aside {
  uint64_t after; /* the number of the last event before it */
  const char *text;
};

typedef ARRAY(struct aside) aside_list;

struct story_line {
  uint64_t event; /* for an aside, the last before it */
  bool is_aside;
  struct text text;
};

/* All zeroes is an empty story. It keeps only its end. */
struct story {
  uint64_t count; /* of all its lines */
  struct story_line ring[STORY_LENGTH];
};

/* Takes the events up to `last`, but for the ends of turns, and arrivals that their reacts follow
 * at once. The asides are in order. False, with a diagnostic, if the trace cannot be read. */
bool story_read(struct story *story, const char *trace, uint64_t last, enum story_scope scope,
                const aside_list *asides, struct text *error);
void story_free(struct story *story);

static inline uint64_t story_first(const struct story *story) {
  return story->count > STORY_LENGTH ? story->count - STORY_LENGTH : 0;
}

/* For an index from story_first up to `count`. */
static inline const struct story_line *story_line(const struct story *story, uint64_t index) {
  return &story->ring[index % STORY_LENGTH];
}

#endif
