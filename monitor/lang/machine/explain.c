/* Words a failure: what failed, in the spec's own text, and the values that it read.
 *
 * The evaluator keeps no record of those values. Expressions have no effects and a failure changes
 * nothing, so they are simply evaluated again. */
#include <string.h>

#include "monitor/lang/machine/call.h"
#include "monitor/lang/machine/expect.h"

enum { SHOWN_VALUES = 12, SHOWN_SOURCE_BYTES = 240 };

static const struct {
  enum failure_kind kind;
  const char *phrase;
} faults[] = {
    [FAULT_OVERFLOW] = {FAILURE_OVERFLOW, "the result does not fit in 64 bits"},
    [FAULT_DIVISION] = {FAILURE_DIVISION, "the divisor is zero"},
    [FAULT_SHIFT] = {FAILURE_RANGE, "a shift is by 0 to 63 bits"},
    [FAULT_RANGE] = {FAILURE_RANGE, "the value is outside its range"},
    [FAULT_INDEX] = {FAILURE_RANGE, "the index is outside the list"},
    [FAULT_EMPTY] = {FAILURE_MISSING, "there are no entries"},
    [FAULT_KEY] = {FAILURE_MISSING, "there is no such key"},
    [FAULT_TAKE] = {FAILURE_TAKE, "there is no such entry"},
    [FAULT_ITEM] = {FAILURE_RANGE, "the index is outside the array"},
};

const char *vd__fault_phrase(enum fault fault) {
  return faults[fault].phrase;
}

enum failure_kind vd__fault_kind(enum fault fault) {
  return faults[fault].kind;
}

/* Past the blanks and comments at `at`, which the lexer has found to be well formed. */
static const char *skip_blanks(const char *at) {
  for (;;) {
    at += strspn(at, " \t\f\n");
    if (strncmp(at, "//", 2) == 0)
      at += strcspn(at, "\n");
    else if (strncmp(at, "/*", 2) == 0)
      at = strstr(at + 2, "*/") + 2;
    else
      return at;
  }
}

/* Past the quoted text or the single character at `at`. */
static const char *skip_item(const char *at) {
  const char quote = *at;
  if (quote == '"' || quote == '\'')
    for (at++; *at != quote;)
      at += *at == '\\' ? 2 : 1;
  return at + 1;
}

void vd__quote_source(struct text *out, struct span span) {
  const char *at = span.source->bytes + span.offset;
  const char *end = at + span.length;
  size_t room = SHOWN_SOURCE_BYTES;
  while (at < end && room > 0) {
    const char *next = skip_blanks(at);
    const bool is_blank = next > at;
    const size_t length = is_blank ? 1 : MIN((size_t)(skip_item(at) - at), room);
    vd__text_escape(out, is_blank ? " " : at, length);
    at = is_blank ? next : at + length;
    room -= length;
  }
  vd__text_add(out, at < end ? "…" : "");
}

struct explanation {
  struct machine machine; /* a copy, whose faults are nobody's business */
  struct text values;
  struct text label;
  struct {
    size_t start;
    size_t length;
    size_t scope;
  } shown[SHOWN_VALUES]; /* the labels in `values` */
  size_t shown_count;
  const char *separator; /* to go before the next value, or NULL */

  /* What is read inside a call is listed in brackets after it, with labels of its own. */
  const struct expression *call;   /* the innermost, or NULL */
  size_t scope;                    /* tells calls apart; 0 outside them */
  const struct expression *origin; /* where the fault of a call arose, or NULL */
};

static bool is_label_shown(const struct explanation *explanation, size_t scope) {
  const struct text *label = &explanation->label;
  for (size_t i = 0; i < explanation->shown_count; i++)
    if (explanation->shown[i].scope == scope && explanation->shown[i].length == label->length &&
        memcmp(explanation->values.bytes + explanation->shown[i].start, label->bytes,
               label->length) == 0)
      return true;
  return false;
}

/* Starts an item with the expression's label. False if there is no room, or no need. */
static bool add_label(struct explanation *explanation, const struct expression *expression) {
  struct text *values = &explanation->values;
  struct text *label = &explanation->label;
  const bool is_local = !expression->name || (expression->kind == EXPRESSION_VARIABLE &&
                                              expression->address.area == AREA_FRAME);
  const size_t scope = is_local ? explanation->scope : 0;
  vd__text_clear(label);
  if (expression->name)
    vd__text_add(label, expression->name);
  else
    vd__quote_source(label, expression->span);
  if (label->failed || values->failed || explanation->shown_count == SHOWN_VALUES ||
      is_label_shown(explanation, scope))
    return false;
  vd__text_add(values, explanation->separator ? explanation->separator : "");
  explanation->separator = ", ";
  explanation->shown[explanation->shown_count].start = values->length;
  explanation->shown[explanation->shown_count].scope = scope;
  explanation->shown[explanation->shown_count++].length = label->length;
  vd__text_add(values, label->bytes);
  return true;
}

/* Lists the value of an expression, once. False if it has none. */
static bool show(struct explanation *explanation, const struct expression *expression) {
  union word spare;
  explanation->machine.fault = FAULT_NONE;
  const union word *value = fetch(&explanation->machine, expression, &spare);
  if (explanation->machine.fault)
    return false;
  if (add_label(explanation, expression)) {
    vd__text_add(&explanation->values, " = ");
    vd__value_print(&explanation->values, expression->type, value,
                    explanation->machine.witness->namer);
  }
  return true;
}

static void explain(struct explanation *explanation, const struct expression *expression);

static bool is_part(const struct expression *expression) {
  return (expression->kind >= EXPRESSION_FIELD && expression->kind <= EXPRESSION_LAST) ||
         expression->kind == EXPRESSION_COPIES;
}

/* Once a part of something is shown, the keys that chose it matter, and the whole does not. */
static void explain_keys(struct explanation *explanation, const struct expression *part) {
  if (is_part(part)) {
    explain_keys(explanation, part->left);
    explain(explanation, part->right);
  } else if (part->kind != EXPRESSION_VARIABLE && part->kind != EXPRESSION_CONSTANT) {
    explain(explanation, part);
  }
}

/* The variables of the quantifiers and `let`s around an expression. */
struct binder {
  const struct variable *variable;
  const struct binder *outer;
};

/* The names in `forall (a, b)` are parts of one variable. `variable` may be NULL. */
static bool is_part_of(struct address address, const struct variable *variable) {
  return variable && address.area == variable->address.area &&
         address.offset - variable->address.offset < variable->type->width;
}

/* Shows the other variables that it reads. Takes NULL too. */
static void explain_free(struct explanation *explanation, const struct expression *expression,
                         const struct binder *binders) {
  if (!expression)
    return;
  if (expression->kind == EXPRESSION_VARIABLE) {
    while (binders && !is_part_of(expression->address, binders->variable))
      binders = binders->outer;
    if (!binders)
      explain(explanation, expression);
    return;
  }
  const bool binds =
      expression->kind == EXPRESSION_QUANTIFIER || expression->kind == EXPRESSION_LET;
  const struct binder inner = {binds ? expression->variable : NULL, binders};
  explain_free(explanation, expression->condition, binders);
  if (expression->kind != EXPRESSION_CALL)
    explain_free(explanation, expression->left, binders);
  explain_free(explanation, expression->right, &inner);
  for (size_t i = 0; i < expression->items.count; i++)
    explain_free(explanation, expression->items.items[i], binders);
}

/* Shows the member that decided it, if one did. Otherwise its variable has no value to show. */
static void explain_quantifier(struct explanation *explanation,
                               const struct expression *quantifier) {
  bool is_decided;
  if (quantifier->type->kind != TYPE_BOOL)
    show(explanation, quantifier);
  explanation->machine.fault = FAULT_NONE;
  vd__quantify(&explanation->machine, quantifier, &is_decided);
  explain(explanation, is_decided ? quantifier->right : quantifier->left);
  if (!is_decided)
    explain_free(explanation, quantifier->right, &(struct binder){quantifier->variable, NULL});
}

static void explain_items(struct explanation *explanation, const struct expression *expression) {
  for (size_t i = 0; i < expression->items.count; i++)
    explain(explanation, expression->items.items[i]);
}

/* The body of a function whose frame the machine has, or only the part of it that has a fault. */
static void explain_body(struct explanation *explanation, const struct expression *body) {
  struct machine *machine = &explanation->machine;
  union word spare;
  fetch(machine, body, &spare);
  if (machine->fault && machine->faulty_expression)
    explanation->origin = machine->faulty_expression;
  explain(explanation, machine->fault ? machine->faulty_expression : body);
}

static NOINLINE void explain_call(struct explanation *explanation, const struct expression *call) {
  struct machine *machine = &explanation->machine;
  explain_items(explanation, call);
  const size_t count_before = explanation->shown_count;
  if (!show(explanation, call) && machine->faulty_expression == call &&
      add_label(explanation, call))
    vd__text_add(&explanation->values, " has no value");
  if (explanation->shown_count == count_before)
    return;

  const struct expression *outer_call = explanation->call;
  const size_t outer_scope = explanation->scope;
  const size_t scope = explanation->shown_count;
  union word *frame = FRAME_FOR(call);
  machine->fault = FAULT_NONE;
  union word *caller = vd__enter_call(machine, call, frame);
  explanation->call = call;
  explanation->scope = scope;
  explanation->separator = " (where ";
  explain_body(explanation, call->left);
  vd__text_add(&explanation->values, explanation->shown_count > scope ? ")" : "");
  explanation->separator = ", ";
  explanation->scope = outer_scope;
  explanation->call = outer_call;
  vd__leave_call(machine, call, caller);
}

static bool is_shown_whole(const struct expression *expression) {
  return expression->name || expression->kind == EXPRESSION_SIZE ||
         expression->kind == EXPRESSION_COMBINE;
}

/* Whether this reads a parameter whose value can be seen already, as its argument's. */
static bool repeats_argument(const struct expression *call, const struct expression *read) {
  if (!call || read->kind != EXPRESSION_VARIABLE || read->address.area != AREA_FRAME)
    return false;
  for (size_t i = 0; i < call->items.count; i++) {
    const struct expression *argument = call->items.items[i];
    if (call->function->parameters->fields.items[i].first_word == read->address.offset)
      return is_shown_whole(argument) || is_part(argument) ||
             argument->kind == EXPRESSION_CONSTANT || argument->kind == EXPRESSION_CALL;
  }
  return false;
}

/* Takes NULL too. */
static void explain(struct explanation *explanation, const struct expression *expression) {
  if (!expression || explanation->shown_count == SHOWN_VALUES ||
      repeats_argument(explanation->call, expression))
    return;
  if (expression->kind == EXPRESSION_CALL) {
    explain_call(explanation, expression);
    return;
  }
  if (expression->kind == EXPRESSION_QUANTIFIER) {
    explain_quantifier(explanation, expression);
    return;
  }
  if (is_part(expression) && show(explanation, expression)) {
    explain_keys(explanation, expression);
    return;
  }
  if (is_shown_whole(expression))
    show(explanation, expression);
  explain(explanation, expression->condition);
  explain(explanation, expression->left);
  if (expression->kind == EXPRESSION_LET) /* What it borrowed may just have been built again. */
    vd__bind_let(&explanation->machine, expression);
  explain(explanation, expression->right);
  explain_items(explanation, expression);
}

void vd__report_failure(struct witness *witness, struct failure failure, struct text *message,
                        struct text *values) {
  failure.message = vd__text_string(message);
  failure.values = vd__text_string(values);
  witness->fail(witness, &failure);
  vd__text_free(message);
  vd__text_free(values);
}

/* Reports "<the source of the span> failed: <reason>", with the values in two expressions. The
 * reason and the expressions may be NULL. A check's expression is its condition, and a `take`'s are
 * its collection and its entry. */
static void report(const struct machine *machine, enum failure_kind kind, struct span span,
                   const char *reason, const struct expression *first,
                   const struct expression *second) {
  if (machine->witness->fold(machine->witness, kind, span))
    return;
  struct explanation explanation = {.machine = *machine};
  struct text message = {0};
  struct text expected = {0};
  vd__quote_source(&message, span);
  vd__text_printf(&message, " failed%s%s", reason ? ": " : "", reason ? reason : "");
  explain(&explanation, first);
  explain(&explanation, second);
  if (explanation.origin && first == machine->faulty_expression && machine->fault) {
    vd__text_add(&message, ", in ");
    vd__quote_source(&message, explanation.origin->span);
  }
  vd__text_free(&explanation.label);
  const enum blame blame = kind == FAILURE_ASSUME ? BLAME_ENVIRONMENT : BLAME_COMPONENT;
  explanation.machine.fault = FAULT_NONE;
  if (kind == FAILURE_REQUIRE || kind == FAILURE_ASSUME || kind == FAILURE_INVARIANT)
    vd__expect_condition(&expected, &explanation.machine, first);
  else if (machine->fault == FAULT_TAKE && second)
    vd__expect_member(&expected, &explanation.machine, second, first);
  else if (machine->fault == FAULT_KEY && first && first->kind == EXPRESSION_LOOKUP)
    vd__expect_member(&expected, &explanation.machine, first->right, first->left);
  const struct failure failure = {
      .kind = kind, .blame = blame, .span = span, .expected = expected.bytes};
  vd__report_failure(machine->witness, failure, &message, &explanation.values);
  vd__text_free(&expected);
}

void vd__report_fault(struct machine *machine) {
  const struct expression *expression = machine->faulty_expression;
  const struct statement *statement = machine->faulty_statement;
  const enum failure_kind kind = faults[machine->fault].kind;
  const char *phrase = faults[machine->fault].phrase;
  if (expression)
    report(machine, kind, expression->span, phrase, expression, NULL);
  else
    report(machine, kind, statement->span, statement->reason ? statement->reason : phrase,
           statement->place, statement->value);
  machine->fault = FAULT_NONE;
}

void vd__report_check(struct machine *machine, const struct statement *check) {
  report(machine, check->failure, check->span, check->reason, check->value, NULL);
}

void vd__report_stale(struct machine *machine, const struct expression *name, const char *why) {
  struct text reason = {0};
  vd__value_print(&reason, name->type, words_at(machine, name->address), machine->witness->namer);
  vd__text_printf(&reason, " %s", why);
  report(machine, FAILURE_FRESH, name->span, vd__text_string(&reason), name, NULL);
  vd__text_free(&reason);
}
