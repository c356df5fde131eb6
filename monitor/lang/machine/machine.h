/* The evaluator, which walks the trees of ir.h. Each node has the function that suits it best.
 *
 * Expressions have no effects, so their values are borrowed, and stay valid until a statement
 * changes something. An expression that cannot be evaluated records a fault and yields zeroes,
 * which are a value of every type. A statement looks for a fault before it changes anything. */
#ifndef MONITOR_LANG_MACHINE_MACHINE_H
#define MONITOR_LANG_MACHINE_MACHINE_H

#include "monitor/lang/ir.h"
#include "monitor/lang/machine/witness.h"
#include "monitor/lang/values/collection.h"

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
  FAULT_ITEM,

  /* These are only for procedures, and are not for vd__report_fault. */
  FAULT_ENDLESS, /* it has used up its fuel or its stack */
  FAULT_HALT,    /* its performer has stopped it */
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

/* For expressions outside any spec. What they build lasts as long as the heap's arena. */
static inline struct machine machine_outside(union word *frame, struct value_heap *heap) {
  return (struct machine){.areas[AREA_FRAME] = frame, .heap = heap};
}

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

/* These choose for a node whose operands have had their turn. */
evaluator *vd__choose_evaluator(const struct expression *expression);
uint8_t vd__orders_accepted(enum operation comparison);

/* Where the value of a stored kind of expression is. It may use `spare` for a single word. It is
 * not for a struct that is in place, and needs no specialising for a variable or a constant. */
const union word *vd__view(struct machine *machine, const struct expression *expression,
                           union word *spare);

static inline bool is_at_hand(const struct expression *expression) {
  return !expression->evaluate;
}

static inline union word *value_at_hand(const struct machine *machine,
                                        const struct expression *expression) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): so that a constant needs no branch. */
  return (union word *)((uintptr_t)machine->areas[expression->area] + expression->offset);
}

/* The value of an expression that is one word wide. */
static ALWAYS_INLINE union word evaluate(struct machine *machine,
                                         const struct expression *expression) {
  return is_at_hand(expression) ? *value_at_hand(machine, expression)
                                : expression->evaluate(machine, expression);
}

/* The value of any expression. A single word that is not at hand is put in `spare`. */
static ALWAYS_INLINE const union word *
fetch(struct machine *machine, const struct expression *expression, union word *spare) {
  if (is_at_hand(expression))
    return value_at_hand(machine, expression);
  if (expression->type->width > 1)
    return vd__view(machine, expression, spare);
  *spare = expression->evaluate(machine, expression);
  return spare;
}

static inline bool has_operands_at_hand(const struct expression *binary) {
  return is_at_hand(binary->left) && is_at_hand(binary->right);
}

/* Bit n of `orders` stands for the order n. */
enum order { ORDER_LESS, ORDER_EQUAL, ORDER_GREATER, ORDER_NONE };

static inline bool accepts(const struct expression *comparison, unsigned order) {
  return comparison->orders >> order & 1;
}

static inline bool accepts_words(const struct expression *comparison, int64_t left, int64_t right) {
  return accepts(comparison, (unsigned)(left > right) + (left >= right));
}

static inline bool is_comparison_at_hand(const struct expression *expression) {
  return expression->kind == EXPRESSION_COMPARISON && has_operands_at_hand(expression);
}

static inline bool holds_at_hand(const struct machine *machine,
                                 const struct expression *comparison) {
  return accepts_words(comparison, value_at_hand(machine, comparison->left)->integer,
                       value_at_hand(machine, comparison->right)->integer);
}

/* The position that an ELEMENT with this index selects, or a FIRST or a LAST with the index 0.
 * ABSENT after a fault. */
uint32_t vd__select_position(struct machine *machine, const struct expression *selection,
                             const struct collection *sequence, int64_t index);

/* Where an item starts among the words of its array. 0 after a fault. */
static inline size_t item_offset(struct machine *machine, const struct expression *item,
                                 int64_t index) {
  if (LIKELY((uint64_t)index < item->left->type->length))
    return (size_t)index * item->type->width;
  set_fault(machine, FAULT_ITEM, item);
  return 0;
}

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

/* For a statement whose expressions have had their turn. */
executor *vd__choose_executor(const struct statement *statement);

static inline bool is_halted(const struct machine *machine) {
  return machine->fault || machine->transition;
}

/* Runs statements in order, until a fault or a transition. There is neither yet. */
static ALWAYS_INLINE void execute(struct machine *machine, const struct statement *statement) {
  while (statement)
    statement = statement->execute(machine, statement);
}

/* specialise.c */

/* Each readies a complete part of the typed form to be run. The first takes NULL too. */
void vd__specialise_expression(const struct expression *node);
void vd__specialise_procedure(const struct procedure *procedure);

/* explain.c */

/* Words a fault, to follow "failed: ". */
const char *vd__fault_phrase(enum fault fault);
enum failure_kind vd__fault_kind(enum fault fault);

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
