/* What the parts of the translation to SMV share. */
#ifndef TOOLS_EXPORT_SMV_STATE_H
#define TOOLS_EXPORT_SMV_STATE_H

#include "base/arena.h"
#include "tools/export/smv_terms.h"
#include "tools/rebeca/system.h"

/* Once one of these, or a rebec's overflow, is true, nothing runs and the rest means nothing. */
enum { ASSERTION_CELL, FAULT_CELL, FIRST_REBEC_CELL };

/* A place in a queue has these, and then the parameters of each message that the rebec serves.
 * What is not in use is 0, so that a state has just one form. */
enum { MESSAGE_CELL, SENDER_CELL, FIRST_ARGUMENT_CELL };

struct cell {
  const char *name;
  enum sort sort;
  struct interval limits; /* of its type, or of all messages */
  struct interval range;  /* of all that it may hold. With one value, it is no variable. */
  uint32_t growths;       /* of that */
  bool has_grown;         /* since `now` was made */
  rebec_slot owner;       /* or 0 */
  uint32_t leader;        /* whose range it shares: in a queue, the same cell of the head */
  term_id now;
  term_id next;
  term_id pending; /* so far, in the step that is being run */
};

/* Where a rebec's cells are. They lie in this order. */
struct region {
  const struct rebeca_class *class;
  uint32_t variables;
  uint32_t queue;
  uint32_t overflow;
  uint32_t place_width;
  int64_t lowest_sender; /* the least slot of any that sends to it, or 0 */
  bool is_stale;         /* a cell has grown since its steps were translated */
};

struct translation {
  struct system *system;
  const struct model *model;
  struct text *error;
  bool has_failed;
  struct arena arena;
  struct terms terms;
  ARRAY(struct cell) cells;
  struct region *regions;  /* by slot */
  ARRAY(int64_t) starts;   /* a value for each cell, for each first state */
  ARRAY(uint32_t) choices; /* the most alternatives that a step's first, second... choice has */
  term_id *conditions;     /* the properties' assertions, and then their atoms */
  ARRAY(rebec_slot) stale; /* in the order that they became so */
  uint64_t fuel;           /* for so much more work */

  /* Of the step that is being run. */
  rebec_slot running; /* 0 for the start, and for a property */
  term_id sender;
  term_id is_sound; /* nothing has failed so far */
  uint32_t choice_count;
  ARRAY(uint32_t) changed; /* the cells whose pending values may not be those of now */
};

/* smv_state.c */

/* Only the first is reported. */
void smv_refuse(struct translation *translation, struct span span, const char *reason);
void refuse_size(struct translation *translation);
void refuse_floats(struct translation *translation, const struct type *type, struct span span);

/* For one word of a value of that type. */
term_id term_of_word(struct terms *terms, const struct type *type, union word word);

/* Fills `cells` and `regions`. */
void lay_out_cells(struct translation *translation);

/* The cell at which a message's arguments begin, within a place. */
uint32_t first_argument(const struct model *model, const struct region *region,
                        const struct selector *selector);

void set_pending(struct translation *translation, struct cell *cell, term_id value);

/* Sets the cell where `condition` holds, unless the step has failed already. */
void fail_step(struct translation *translation, uint32_t cell, term_id condition);

/* Where `guard` holds, appends to the queue of a rebec that serves the message. */
void enqueue(struct translation *translation, term_id guard, rebec_slot target, term_id sender,
             const struct selector *selector, const term_id *arguments);

/* smv_execute.c */

/* Runs a server of the running rebec, whose variables are changed in place. */
void execute_server(struct translation *translation, const struct procedure *server,
                    term_id *variables, const term_id *arguments);

/* For a condition of the properties. It is false where it has no value. */
term_id evaluate_condition(struct translation *translation, const struct expression *condition,
                           term_id *views);

/* smv_steps.c */

/* False after a failure. Either way, translation_close follows. */
bool translation_open(struct translation *translation, struct system *system, struct text *error);
void translation_close(struct translation *translation);

#endif
