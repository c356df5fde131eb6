/* Says what would have been accepted where something failed. */
#include "monitor/lang/machine/expect.h"

#include "monitor/lang/machine/call.h"

enum { SHOWN_PATTERNS = 6 };

struct alternatives {
  struct text *out;
  size_t count;
};

void vd__quote_handler(struct text *out, const struct handler *handler) {
  struct span span = handler->span;
  for (size_t i = 0; i < handler->guards.count; i++) {
    const struct span guard = handler->guards.items[i]->span;
    if (guard.source == span.source && guard.offset > span.offset)
      span.length = MAX(span.length, guard.offset + guard.length - span.offset);
  }
  vd__quote_source(out, span);
}

static void offer(struct alternatives *alternatives, const struct handler *handler) {
  const size_t place = alternatives->count++;
  if (place <= SHOWN_PATTERNS)
    vd__text_add(alternatives->out, place > 0 ? ", or " : "");
  if (place < SHOWN_PATTERNS)
    vd__quote_handler(alternatives->out, handler);
  else if (place == SHOWN_PATTERNS)
    vd__text_add(alternatives->out, "…");
}

static bool applies_in(const struct handler *handler, const struct state *state) {
  return !handler->state || handler->state == state;
}

/* `on read { require false }` names an event only to forbid it. */
static bool always_fails(const struct handler *handler) {
  for (const struct statement *statement = handler->routine.body; statement;
       statement = statement->next)
    if (statement->kind == STATEMENT_CHECK && statement->value->kind == EXPRESSION_CONSTANT &&
        !statement->value->constant->integer)
      return true;
  return false;
}

void vd__expect_in_state(struct text *out, const struct automaton *automaton,
                         const struct state *state) {
  struct alternatives alternatives = {.out = out};
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    const struct handler *handler = automaton->handlers.items[i];
    if (applies_in(handler, state) && !always_fails(handler))
      offer(&alternatives, handler);
  }
  if (alternatives.count == 0)
    vd__text_add(out, "no further event");
}

static bool may_meet(const struct statement *statement, const struct obligation *obligation) {
  for (; statement; statement = statement->next) {
    const bool may_remove = statement->kind == STATEMENT_REMOVE ||
                            statement->kind == STATEMENT_REMOVE_ALL ||
                            (statement->kind == STATEMENT_ASSIGN && statement->path.count == 0);
    const bool leaves =
        statement->kind == STATEMENT_TRANSITION && statement->state != obligation->state;
    if (obligation->variable ? may_remove && statement->variable == obligation->variable : leaves)
      return true;
    if (may_meet(statement->body, obligation) || may_meet(statement->alternative, obligation))
      return true;
  }
  return false;
}

void vd__expect_for_obligation(struct text *out, const struct automaton *automaton,
                               const struct obligation *obligation) {
  struct alternatives alternatives = {.out = out};
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    const struct handler *handler = automaton->handlers.items[i];
    if ((obligation->variable || applies_in(handler, obligation->state)) &&
        !always_fails(handler) && may_meet(handler->routine.body, obligation))
      offer(&alternatives, handler);
  }
}

static void add_value(struct text *out, struct machine *machine,
                      const struct expression *expression) {
  union word spare;
  if (expression->kind == EXPRESSION_INTERVAL) {
    add_value(out, machine, expression->left);
    vd__text_add(out, "..");
    add_value(out, machine, expression->right);
  } else {
    vd__value_print(out, expression->type, fetch(machine, expression, &spare),
                    machine->witness->namer);
  }
}

/* The tuple in `c[a, b]` has no source of its own. */
static void add_subject(struct text *out, const struct expression *subject) {
  while (subject->kind == EXPRESSION_HOLD)
    subject = subject->left;
  if (subject->kind != EXPRESSION_STRUCT || subject->type->kind != TYPE_TUPLE) {
    vd__quote_source(out, subject->span);
    return;
  }
  for (size_t i = 0; i < subject->items.count; i++) {
    vd__text_add(out, i > 0 ? ", " : "(");
    add_subject(out, subject->items.items[i]);
  }
  vd__text_add(out, ")");
}

static void expect_membership(struct text *out, struct machine *machine,
                              const struct expression *member, const struct expression *domain,
                              bool is_wanted) {
  add_subject(out, member);
  vd__text_add(out, is_wanted ? " in " : " not in ");
  if (domain->kind == EXPRESSION_INTERVAL ||
      entry_count(evaluate(machine, domain).collection) > 0) {
    add_value(out, machine, domain);
  } else {
    vd__quote_source(out, domain->span);
    vd__text_add(out, ", which is empty");
  }
}

void vd__expect_member(struct text *out, struct machine *machine, const struct expression *member,
                       const struct expression *collection) {
  expect_membership(out, machine, member, collection, true);
}

static bool is_from_event(const struct expression *expression) {
  return expression->kind == EXPRESSION_VARIABLE && expression->address.area == AREA_FRAME;
}

/* The side that is kept in words is the event's, or else the one that is not a constant. */
static void expect_comparison(struct text *out, struct machine *machine,
                              const struct expression *comparison) {
  static const char *const spellings[][2] = {
      [OPERATOR_EQUAL] = {"==", "=="}, [OPERATOR_UNEQUAL] = {"!=", "!="},
      [OPERATOR_LESS] = {"<", ">"},    [OPERATOR_AT_MOST] = {"<=", ">="},
      [OPERATOR_GREATER] = {">", "<"}, [OPERATOR_AT_LEAST] = {">=", "<="},
  };
  const struct expression *left = comparison->left;
  const struct expression *right = comparison->right;
  const bool is_mirrored =
      left->kind == EXPRESSION_CONSTANT || (is_from_event(right) && !is_from_event(left));
  add_subject(out, is_mirrored ? right : left);
  vd__text_printf(out, " %s ", spellings[comparison->operation][is_mirrored]);
  add_value(out, machine, is_mirrored ? left : right);
}

void vd__expect_condition(struct text *out, struct machine *machine,
                          const struct expression *condition) {
  const struct expression *left = condition->left;
  bool is_decided = false;
  if (condition->kind == EXPRESSION_QUANTIFIER)
    vd__quantify(machine, condition, &is_decided);
  if (is_decided) { /* It is a `forall`, whose variable now has the member at fault. */
    vd__expect_condition(out, machine, condition->right);
  } else if (condition->kind == EXPRESSION_AND) {
    vd__expect_condition(out, machine, evaluate(machine, left).integer ? condition->right : left);
  } else if (condition->kind == EXPRESSION_OR) {
    vd__expect_condition(out, machine, left);
    vd__text_add(out,
                 out->length > 0 && condition->right->kind != EXPRESSION_CONSTANT ? ", or " : "");
    vd__expect_condition(out, machine, condition->right);
  } else if (condition->kind == EXPRESSION_COMPARISON ||
             condition->kind == EXPRESSION_DEEP_COMPARISON) {
    expect_comparison(out, machine, condition);
  } else if (condition->kind == EXPRESSION_IN) {
    expect_membership(out, machine, left, condition->right, true);
  } else if (condition->kind == EXPRESSION_NOT && left->kind == EXPRESSION_IN) {
    expect_membership(out, machine, left->left, left->right, false);
  } else if (condition->kind == EXPRESSION_LET) {
    vd__bind_let(machine, condition);
    vd__expect_condition(out, machine, condition->right);
  } else if (condition->kind != EXPRESSION_CONSTANT) {
    vd__quote_source(out, condition->span);
  }
}
