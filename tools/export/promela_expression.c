/* Expressions in Promela. It computes in 32 bits that wrap, so a cast to `int` is nothing, and the
 * only wider value that matters is the left operand of what was `>>>`. */
#include <stdlib.h>
#include <string.h>

#include "monitor/lang/typing/types.h"
#include "tools/export/promela_printer.h"

const char *promela_rebec(struct printer *printer, const struct rebec *rebec) {
  return promela_format(printer, "rebec_%s", promela_name(printer, rebec, rebec->name));
}

const char *promela_local(struct printer *printer, const struct variable *variable) {
  return promela_format(printer, "local_%s",
                        promela_name(printer, variable, variable->name ? variable->name : "value"));
}

const char *promela_field(struct printer *printer, const struct variable *variable) {
  return promela_format(printer, "my_%s", promela_name(printer, variable, variable->name));
}

static const char *state_variable(struct printer *printer, const struct rebeca_class *class,
                                  const char *rebec, const struct variable *variable) {
  return promela_format(printer, "of_%s(%s).%s", promela_name(printer, class, class->type.name),
                        rebec, promela_field(printer, variable));
}

/* For a variable of a property. */
static const char *viewed_variable(struct printer *printer, uint32_t offset) {
  const struct properties *properties = &printer->model->properties;
  for (size_t i = 0; i < properties->views.count; i++) {
    const struct view *view = &properties->views.items[i];
    const struct rebeca_class *class = view->rebec->class;
    for (size_t j = 0; j < class->variables.count; j++)
      if (view->offset + class->variables.items[j]->address.offset == offset)
        return state_variable(printer, class, promela_rebec(printer, view->rebec),
                              class->variables.items[j]);
  }
  return "";
}

static const char *variable_name(struct printer *printer, const struct variable *variable) {
  if (variable->address.area == AREA_FRAME)
    return promela_local(printer, variable);
  if (variable->address.area == AREA_CREATION)
    return variable->address.offset == SELF_WORD ? "self" : "sender";
  return printer->family ? state_variable(printer, printer->family->class, "self", variable)
                         : viewed_variable(printer, variable->address.offset);
}

static const char *literal(struct printer *printer, const struct type *type, union word word) {
  const int32_t number = (int32_t)(uint32_t)word.bits;
  if (type->kind == TYPE_BOOL)
    return number ? "true" : "false";
  if (type->kind == TYPE_REFERENCE)
    return number ? promela_rebec(printer, &printer->model->rebecs.items[number - 1]) : "NOBODY";
  if (number == INT32_MIN)
    return "(-2147483647 - 1)";
  return promela_format(printer, number < 0 ? "(%d)" : "%d", number);
}

/* False unless the text is only a number. */
static bool read_number(const char *text, uint64_t *number) {
  *number = strtoull(text, NULL, 10);
  return text[strspn(text, "0123456789")] == '\0';
}

static const char *constant_word(struct printer *printer, const struct expression *expression,
                                 const char *offset) {
  const struct type *type = scalar_of(expression->type);
  const union word *words = expression->constant;
  uint64_t index;
  if (read_number(offset, &index) && index < expression->type->width)
    return literal(printer, type, words[index]);
  const char *text = literal(printer, type, words[0]);
  for (uint32_t i = 1; i < expression->type->width; i++)
    if (words[i].bits != words[0].bits)
      text = promela_format(printer, "(%s == %u -> %s : %s)", offset, i,
                            literal(printer, type, words[i]), text);
  return text;
}

static bool is_constant_in(const struct expression *expression, int64_t low, int64_t high) {
  return expression->kind == EXPRESSION_CONSTANT && expression->constant->integer >= low &&
         expression->constant->integer <= high;
}

const char *promela_offset(struct printer *printer, const struct expression *item,
                           const char *offset) {
  const char *index = promela_word(printer, item->right, 0);
  uint64_t number;
  if (item->type->kind != TYPE_ARRAY)
    return index;
  if (is_constant_in(item->right, 0, LIMIT_VALUES) && read_number(offset, &number))
    return promela_format(printer, "%u",
                          (uint32_t)(item->right->constant->bits * item->type->width + number));
  return promela_format(printer, "(%s * %u + %s)", index, item->type->width, offset);
}

static const char *operation(struct printer *printer, const struct expression *expression) {
  static const char *const signs[] = {
      [OPERATOR_ADD] = "+",          [OPERATOR_SUBTRACT] = "-",  [OPERATOR_MULTIPLY] = "*",
      [OPERATOR_DIVIDE] = "/",       [OPERATOR_REMAINDER] = "%", [OPERATOR_SHIFT_LEFT] = "<<",
      [OPERATOR_SHIFT_RIGHT] = ">>", [OPERATOR_BIT_AND] = "&",   [OPERATOR_BIT_OR] = "|",
      [OPERATOR_BIT_XOR] = "^",      [OPERATOR_EQUAL] = "==",    [OPERATOR_UNEQUAL] = "!=",
      [OPERATOR_LESS] = "<",         [OPERATOR_AT_MOST] = "<=",  [OPERATOR_GREATER] = ">",
      [OPERATOR_AT_LEAST] = ">="};
  const enum operation which = expression->operation;
  const char *left = promela_word(printer, expression->left, 0);
  const char *right = promela_word(printer, expression->right, 0);
  if (which == OPERATOR_SHIFT_RIGHT && expression->left->type == &vd__int_type)
    return promela_format(printer, "UNSIGNED_SHIFT(%s, %s)", left, right);
  if ((which == OPERATOR_DIVIDE || which == OPERATOR_REMAINDER) &&
      !is_constant_in(expression->right, 1, INT32_MAX))
    return promela_format(printer, "%s(%s, %s)",
                          which == OPERATOR_DIVIDE ? "QUOTIENT" : "REMAINDER", left, right);
  return promela_format(printer, "(%s %s %s)", left, signs[which], right);
}

static const char *cast(struct printer *printer, const struct expression *expression) {
  const char *value = promela_word(printer, expression->left, 0);
  const struct type *type = expression->type;
  if (type->high == INT32_MAX)
    return value;
  if (type->low == 0)
    return promela_format(printer, "TO_CHAR(%s)", value);
  return promela_format(printer, "TO_%s(%s)", type->high == INT8_MAX ? "BYTE" : "SHORT", value);
}

const char *promela_word_at(struct printer *printer, const struct expression *expression,
                            const char *offset) {
  const struct expression *left = expression->left;
  const struct expression *right = expression->right;
  (void)promela_size(printer, expression->type, expression->span);
  if (printer->has_refused)
    return "";
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
    return expression->type->kind == TYPE_ARRAY
               ? promela_format(printer, "%s[%s]", variable_name(printer, expression->variable),
                                offset)
               : variable_name(printer, expression->variable);
  case EXPRESSION_CONSTANT:
    return constant_word(printer, expression, offset);
  case EXPRESSION_ITEM:
    return promela_word_at(printer, left, promela_offset(printer, expression, offset));
  case EXPRESSION_CHOICE:
    return promela_format(
        printer, "(%s -> %s : %s)", promela_word(printer, expression->condition, 0),
        promela_word_at(printer, left, offset), promela_word_at(printer, right, offset));
  case EXPRESSION_ARITHMETIC:
  case EXPRESSION_COMPARISON:
    return operation(printer, expression);
  case EXPRESSION_NOT:
    return promela_format(printer, "(!%s)", promela_word(printer, left, 0));
  case EXPRESSION_AND:
  case EXPRESSION_OR:
    return promela_format(printer, "(%s %s %s)", promela_word(printer, left, 0),
                          expression->kind == EXPRESSION_AND ? "&&" : "||",
                          promela_word(printer, right, 0));
  case EXPRESSION_CAST:
    return cast(printer, expression);
  case EXPRESSION_GENERATION:
    return promela_format(printer, "CLASS_OF(%s)", promela_word(printer, left, 0));
  default: /* a comparison of floats */
    promela_refuse(printer, expression->span, "`float` or `double`");
    return "";
  }
}

const char *promela_word(struct printer *printer, const struct expression *expression,
                         uint32_t offset) {
  return promela_word_at(printer, expression, offset ? promela_format(printer, "%u", offset) : "0");
}

const char *promela_both(struct printer *printer, const char *left, const char *right) {
  if (left && right)
    return promela_format(printer, "%s && %s", left, right);
  return left ? left : right;
}

/* For operands of which `test` has one evaluated. */
static const char *guard_branches(struct printer *printer, const struct expression *test,
                                  const char *yes, const char *no) {
  const char *branches =
      yes || no ? promela_format(printer, "(%s -> %s : %s)", promela_word(printer, test, 0),
                                 yes ? yes : "true", no ? no : "true")
                : NULL;
  return promela_both(printer, promela_guard(printer, test), branches);
}

static const char *own_guard(struct printer *printer, const struct expression *expression) {
  const struct expression *right = expression->right;
  if (expression->kind == EXPRESSION_ITEM &&
      !is_constant_in(right, 0, (int64_t)expression->left->type->length - 1))
    return promela_format(printer, "IS_INDEX(%s, %u)", promela_word(printer, right, 0),
                          expression->left->type->length);
  if (expression->kind == EXPRESSION_ARITHMETIC &&
      (expression->operation == OPERATOR_DIVIDE || expression->operation == OPERATOR_REMAINDER) &&
      !is_constant_in(right, 1, INT32_MAX))
    return promela_format(printer, "%s != 0", promela_word(printer, right, 0));
  return NULL;
}

const char *promela_guard(struct printer *printer, const struct expression *expression) {
  if (!expression || printer->has_refused)
    return NULL;
  const char *right = promela_guard(printer, expression->right);
  if (expression->kind == EXPRESSION_AND)
    return guard_branches(printer, expression->left, right, NULL);
  if (expression->kind == EXPRESSION_OR)
    return guard_branches(printer, expression->left, NULL, right);
  const char *left = promela_guard(printer, expression->left);
  if (expression->kind == EXPRESSION_CHOICE)
    return guard_branches(printer, expression->condition, left, right);
  return promela_both(printer, promela_both(printer, left, right), own_guard(printer, expression));
}
