/* The evaluator, which walks the trees of ir.h.
 *
 * Expressions have no effects, so their values are borrowed, and stay valid until a statement
 * changes something. An expression that cannot be evaluated records a fault and yields zeroes,
 * which are a value of every type. A statement looks for a fault before it changes anything. */
#ifndef MONITOR_LANG_MACHINE_H
#define MONITOR_LANG_MACHINE_H

#include "monitor/lang/collection.h"
#include "monitor/lang/instance.h"
#include "monitor/lang/ir.h"

enum fault {
  FAULT_NONE,
  FAULT_MEMORY,
  FAULT_OVERFLOW,
  FAULT_DIVISION,
  FAULT_SHIFT,
  FAULT_RANGE,
  FAULT_INDEX,
  FAULT_EMPTY,
  FAULT_KEY,
  FAULT_TAKE,
};

struct machine {
  union word *areas[AREA_COUNT];
  struct value_heap *heap;
  const struct event *event; /* NULL while a whole-run spec starts, and for constants */
  struct witness *witness;
  struct kept_note *note;             /* of the event, once something needs it */
  const struct statement *transition; /* that ended the routine, or NULL */

  /* The first fault, and where it was: in the expression, or if that is NULL in the statement. */
  enum fault fault;
  const struct expression *faulty_expression;
  const struct statement *faulty_statement;
};

static inline union word *words_at(const struct machine *machine, struct address address) {
  return machine->areas[address.area] + address.offset;
}

/* `expression` is NULL for a lack of memory, and if the caller sets `faulty_statement`. */
static inline void set_fault(struct machine *machine, enum fault fault,
                             const struct expression *expression) {
  if (machine->fault != FAULT_NONE)
    return;
  machine->fault = fault;
  machine->faulty_expression = expression;
}

static inline void assign_words(struct machine *machine, const struct type *type, union word *to,
                                const union word *from) {
  if (UNLIKELY(!value_assign(machine->heap, type, to, from)))
    machine->fault = FAULT_MEMORY;
}

/* Empties the variable in which an expression keeps a collection, and returns it. */
static inline union word *empty_temporary(struct machine *machine,
                                          const struct expression *expression) {
  union word *temporary = words_at(machine, expression->address);
  vd__value_release(machine->heap, expression->type, temporary);
  temporary->collection = NULL;
  return temporary;
}

/* evaluate.c */

/* For each kind of expression, what gives its value if that is one word wide. */
typedef union word evaluator(struct machine *machine, const struct expression *expression);
extern evaluator *const vd__evaluators[];

/* Where the value of a stored kind of expression is. It may use `spare` for a single word. */
const union word *vd__view(struct machine *machine, const struct expression *expression,
                           union word *spare);

/* The value of an expression that is one word wide. */
static ALWAYS_INLINE union word evaluate(struct machine *machine,
                                         const struct expression *expression) {
  if (expression->is_in_place)
    return *words_at(machine, expression->address);
  return vd__evaluators[expression->kind](machine, expression);
}

/* The value of any expression. A single word that is not in place is put in `spare`. */
static ALWAYS_INLINE const union word *
fetch(struct machine *machine, const struct expression *expression, union word *spare) {
  if (expression->is_in_place)
    return words_at(machine, expression->address);
  if (expression->type->width > 1)
    return vd__view(machine, expression, spare);
  *spare = vd__evaluators[expression->kind](machine, expression);
  return spare;
}

/* The position that an ELEMENT with this index selects, or a FIRST or a LAST with the index 0.
 * ABSENT after a fault. */
uint32_t vd__select_position(struct machine *machine, const struct expression *selection,
                             const struct collection *sequence, int64_t index);

/* Gives a variable each value of a collection or an interval in turn. */
struct iteration {
  const struct variable *variable;
  struct member_walk walk;
  int64_t next; /* in the interval, up to and including `last` */
  int64_t last;
  bool is_in_interval;
};

struct iteration vd__iteration_begin(struct machine *machine, const struct variable *variable,
                                     const struct expression *domain);

/* False at the end or after a fault, when the variable keeps the value that it had. */
bool vd__iteration_next(struct machine *machine, struct iteration *iteration);

/* Evaluates a quantifier. `is_decided` is set if it stopped at the value that its variable has. */
union word vd__quantify(struct machine *machine, const struct expression *quantifier,
                        bool *is_decided);

/* execute.c */

/* For each kind of statement, what runs it. */
typedef void executor(struct machine *machine, const struct statement *statement);
extern executor *const vd__executors[];

static inline bool is_halted(const struct machine *machine) {
  return machine->fault || machine->transition;
}

/* Runs statements in order, until a fault or a transition. */
static ALWAYS_INLINE void execute(struct machine *machine, const struct statement *first) {
  for (const struct statement *statement = first; statement; statement = statement->next) {
    vd__executors[statement->kind](machine, statement);
    if (UNLIKELY(is_halted(machine)))
      return;
  }
}

/* explain.c */

/* Words a fault, to follow "failed: ". */
const char *vd__fault_phrase(enum fault fault);

/* Reports the machine's fault, which is not FAULT_MEMORY, and clears it. */
void vd__report_fault(struct machine *machine);

/* Reports that a STATEMENT_CHECK is false. */
void vd__report_check(struct machine *machine, const struct statement *check);

/* Reports that a name is not fresh. */
void vd__report_stale(struct machine *machine, const struct expression *name, const char *why);

/* Appends the source of a span on one line, without its comments. */
void vd__quote_source(struct text *out, struct span span);

/* Passes a failure with this message and these values to the witness, and frees both texts. */
void vd__report_failure(struct witness *witness, struct failure failure, struct text *message,
                        struct text *values);

#endif
