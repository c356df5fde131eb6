/* Words a failure: what failed, in the spec's own text, and the values that it read.
 *
 * The evaluator keeps no record of those values. Expressions have no effects and a failure changes
 * nothing, so they are simply evaluated again. */
#include <string.h>

#include "monitor/lang/machine.h"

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
};

const char *vd__fault_phrase(enum fault fault) {
  return faults[fault].phrase;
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

/* Past the string or the single character at `at`. */
static const char *skip_item(const char *at) {
  if (*at == '"')
    for (at++; *at != '"';)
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
  } shown[SHOWN_VALUES]; /* the labels in `values` */
  size_t shown_count;
};

static bool is_label_shown(const struct explanation *explanation) {
  const struct text *label = &explanation->label;
  for (size_t i = 0; i < explanation->shown_count; i++)
    if (explanation->shown[i].length == label->length &&
        memcmp(explanation->values.bytes + explanation->shown[i].start, label->bytes,
               label->length) == 0)
      return true;
  return false;
}

/* Lists the value of an expression, once. False if it has none. */
static bool show(struct explanation *explanation, const struct expression *expression) {
  struct text *values = &explanation->values;
  struct text *label = &explanation->label;
  union word spare;
  explanation->machine.fault = FAULT_NONE;
  const union word *value = fetch(&explanation->machine, expression, &spare);
  if (explanation->machine.fault)
    return false;

  vd__text_clear(label);
  if (expression->name)
    vd__text_add(label, expression->name);
  else
    vd__quote_source(label, expression->span);
  if (label->failed || values->failed || explanation->shown_count == SHOWN_VALUES ||
      is_label_shown(explanation))
    return true;
  vd__text_add(values, explanation->shown_count > 0 ? ", " : "");
  explanation->shown[explanation->shown_count].start = values->length;
  explanation->shown[explanation->shown_count++].length = label->length;
  vd__text_printf(values, "%s = ", label->bytes);
  vd__value_print(values, expression->type, value, explanation->machine.witness->namer);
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

/* Shows the member that decided it, if one did. Otherwise its variable has no value to show. */
static void explain_quantifier(struct explanation *explanation,
                               const struct expression *quantifier) {
  bool is_decided;
  if (quantifier->operation == OPERATOR_SUM)
    show(explanation, quantifier);
  explanation->machine.fault = FAULT_NONE;
  vd__quantify(&explanation->machine, quantifier, &is_decided);
  explain(explanation, is_decided ? quantifier->right : quantifier->left);
}

/* Takes NULL too. */
static void explain(struct explanation *explanation, const struct expression *expression) {
  if (!expression || explanation->shown_count == SHOWN_VALUES)
    return;
  if (expression->kind == EXPRESSION_QUANTIFIER) {
    explain_quantifier(explanation, expression);
    return;
  }
  if (is_part(expression) && show(explanation, expression)) {
    explain_keys(explanation, expression);
    return;
  }
  if (expression->name || expression->kind == EXPRESSION_SIZE ||
      expression->kind == EXPRESSION_COMBINE)
    show(explanation, expression);
  explain(explanation, expression->condition);
  explain(explanation, expression->left);
  explain(explanation, expression->right);
  for (size_t i = 0; i < expression->items.count; i++)
    explain(explanation, expression->items.items[i]);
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
 * reason and the expressions may be NULL. */
static void report(const struct machine *machine, enum failure_kind kind, struct span span,
                   const char *reason, const struct expression *first,
                   const struct expression *second) {
  struct explanation explanation = {.machine = *machine};
  struct text message = {0};
  vd__quote_source(&message, span);
  vd__text_printf(&message, " failed%s%s", reason ? ": " : "", reason ? reason : "");
  explain(&explanation, first);
  explain(&explanation, second);
  vd__text_free(&explanation.label);
  const enum blame blame = kind == FAILURE_ASSUME ? BLAME_ENVIRONMENT : BLAME_COMPONENT;
  vd__report_failure(machine->witness, (struct failure){.kind = kind, .blame = blame, .span = span},
                     &message, &explanation.values);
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
