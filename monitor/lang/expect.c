/* Says what would have been accepted in place of an event, or would have met an obligation. */
#include "monitor/lang/instance_state.h"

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
