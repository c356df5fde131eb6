/* A long task on the main thread, which keeps to its allowance and shows its progress.
 *
 * The first reason to stop is kept. A function that has an effort, and returns false or no result,
 * has left one there. */
#ifndef TOOLS_LTS_EFFORT_H
#define TOOLS_LTS_EFFORT_H

#include "tools/lts/allowance.h"
#include "tools/lts/interner.h"

struct effort {
  const struct allowance *allowance;
  enum cut cut;
  uint64_t steps;
  bool is_quiet; /* it shows no progress, so another thread may have it */
};

/* Returns the condition, which must hold for the task to go on. */
static inline bool effort_needs(struct effort *effort, bool condition, enum cut otherwise) {
  if (UNLIKELY(!condition) && effort->cut == CUT_NONE)
    effort->cut = otherwise;
  return condition;
}

static inline bool effort_got_memory(struct effort *effort, bool has_memory) {
  return effort_needs(effort, has_memory, CUT_MEMORY);
}

/* For what asks a supplier for successors, as a walker does. */
static inline bool effort_was_supplied(struct effort *effort, bool was_supplied) {
  return LIKELY(was_supplied) || effort_needs(effort, false, allowance_blame(effort->allowance));
}

/* Whether it may go on, and take `more` bytes. */
bool effort_may_take(struct effort *effort, size_t more);

/* Counts a short piece of work. */
static inline bool effort_step(struct effort *effort) {
  enum { STEPS_BETWEEN_LOOKS = 256 };
  return ++effort->steps % STEPS_BETWEEN_LOOKS != 0 || effort_may_take(effort, 0);
}

/* Counts `count` of them. */
static inline bool effort_steps(struct effort *effort, size_t count) {
  enum { BITS_BETWEEN_LOOKS = 14 };
  const uint64_t before = effort->steps;
  effort->steps += count;
  return (before ^ effort->steps) >> BITS_BETWEEN_LOOKS == 0 || effort_may_take(effort, 0);
}

/* For memory from malloc that will be used in no order. It does nothing for a small size. */
void prefer_huge_pages(void *memory, size_t size);

/* As calloc and interner_put, within the allowance. No other thread may use the interner. */
void *effort_allocate(struct effort *effort, size_t count, size_t size);
uint32_t effort_intern(struct effort *effort, struct interner *interner, const void *record);

#endif
