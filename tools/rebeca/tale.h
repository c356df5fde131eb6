/* A counterexample in the model's terms: who served what, and what that changed and sent. */
#ifndef TOOLS_REBECA_TALE_H
#define TOOLS_REBECA_TALE_H

#include "tools/lts/walker.h"
#include "tools/rebeca/expander.h"

enum chapter_kind { CHAPTER_START, CHAPTER_STEP, CHAPTER_STUTTER };

struct chapter {
  enum chapter_kind kind;
  label_id letter;   /* of a step, as are the next two */
  part_value before; /* the variables of its target */
  part_value after;  /* or 0 if the step fails */
  /* As far as they were applied. A child whose birth fails has 0 as its variables. */
  struct effect *effects;
  size_t effect_count;
};

/* All zeroes is empty. */
struct tale {
  ARRAY(struct chapter) chapters; /* the first is the start */
  size_t loop_length;             /* the last so many repeat for ever */
  struct mishap mishap;           /* how it ends, if it is of a check */
  bool ends_at_rest;              /* with every queue empty */
};

/* For a path of a system's graph. `check` is what fails at its end, or NO_CHECK. False if memory
 * ran out. Either way, tale_free follows. */
bool tale_make(struct tale *tale, struct walker *walker, const struct path *path, check_id check);
void tale_free(struct tale *tale);

/* For one of the moves from the state with these parts. Its effects are the expander's. */
struct chapter chapter_of_move(const struct rebeca_expander *expander, const part_value *parts,
                               const struct move *move);

/* Copies its effects. False if memory ran out. */
bool tale_add(struct tale *tale, struct chapter chapter);

/* The move that makes an edge of `from`, which the walker has just visited. */
const struct move *move_along(const struct rebeca_expander *expander, const struct walker *walker,
                              state_index from, struct edge edge);

/* Appends the variables of a rebec that differ. The first of them follows `lead`. Variables of 0
 * stand for all zeroes. */
void print_changes(struct text *out, const struct system *system, rebec_slot slot,
                   part_value before, part_value after, const char *lead);

/* Appends its heading, and then a line for each thing that it does, each after `indent`. */
void chapter_print(struct text *out, const struct system *system, const struct chapter *chapter,
                   const char *indent);

#endif
