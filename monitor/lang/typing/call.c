/* Checks `name(arguments)`: a user's function, a record, or else a function that is built in. */
#include "monitor/lang/typing/typing.h"
#include "monitor/lang/typing/uninterpreted.h"

/* A function that applies an operation. */
struct builtin {
  const char *name;
  const struct expression *(*infer)(struct typing *typing, const struct node *node,
                                    enum operation operation);
  enum operation operation;
};

expression_array vd__check_arguments(struct typing *typing, struct span span, const char *name,
                                     const struct fields *fields, const node_array *arguments) {
  if (arguments->count != fields->count)
    vd__reject(typing->compiler, span, "`%s%s` takes %zu, but this gives %zu", name,
               vd__spell_fields(typing->compiler, fields), fields->count, arguments->count);
  expression_array checked = {0};
  for (size_t i = 0; i < fields->count; i++)
    APPEND(typing->compiler, &checked,
           vd__check(typing, arguments->items[i], stored_as(fields->items[i].type)));
  return checked;
}

const struct expression *vd__check_fields(struct typing *typing, struct span span, const char *name,
                                          const struct type *record, const node_array *arguments) {
  if (!record) {
    vd__check_arguments(typing, span, name, &(struct fields){0}, arguments);
    return NULL;
  }
  return vd__build_struct(typing, span, record,
                          vd__check_arguments(typing, span, name, &record->fields, arguments));
}

static _Noreturn void reject_arguments(struct typing *typing, const struct node *node,
                                       const char *wanted) {
  vd__reject(typing->compiler, node->span, "`%s` takes %s", node->name.symbol->text, wanted);
}

static const struct expression *only_argument(struct typing *typing, const struct node *node,
                                              const char *wanted) {
  if (node->items.count != 1)
    reject_arguments(typing, node, wanted);
  return vd__infer(typing, node->items.items[0], NO_HINT);
}

static const struct expression *infer_size(struct typing *typing, const struct node *node) {
  static const char wanted[] = "one collection, string or bytes";
  const struct expression *operand = only_argument(typing, node, wanted);
  vd__refuse_secret(typing, operand);
  if (!is_collection(operand->type) && !is_text(operand->type))
    reject_arguments(typing, node, wanted);
  return EXPRESSION(typing, EXPRESSION_SIZE, &vd__int_type, node->span, .left = operand);
}

static const struct expression *infer_absolute(struct typing *typing, const struct node *node,
                                               enum operation operation) {
  static const char wanted[] = "one number";
  const struct expression *operand = only_argument(typing, node, wanted);
  if (!is_number(operand->type))
    reject_arguments(typing, node, wanted);
  return vd__apply_operator(typing, operation, node->name, node->span, operand,
                            vd__word_constant(typing, &vd__int_type, node->span, (union word){0}));
}

static const char numbers[] = "two or more numbers, or one collection of numbers";

static const struct expression *infer_extreme_member(struct typing *typing, const struct node *node,
                                                     enum operation operation) {
  const struct expression *domain = only_argument(typing, node, numbers);
  if (!is_collection(domain->type) || !is_number(member_type(domain->type)))
    reject_arguments(typing, node, numbers);
  vd__note_quantifier(typing, node->span);
  const struct type *type = member_type(domain->type);
  const struct variable *member = vd__new_variable(typing, node->span, AREA_FRAME, type);
  const struct expression *body = vd__read_variable(typing, member, node->span);
  vd__refuse_secret(typing, body);
  return EXPRESSION(typing, EXPRESSION_QUANTIFIER, type, node->span, .operation = operation,
                    .variable = member, .left = domain, .right = body);
}

/* Of `count` arguments from `first`. Halving them keeps the tree shallow. */
static const struct expression *pair_up(struct typing *typing, const struct node *node,
                                        enum operation operation, size_t first, size_t count) {
  if (count == 1) {
    const struct expression *operand = vd__infer(typing, node->items.items[first], NO_HINT);
    if (!is_number(operand->type))
      reject_arguments(typing, node, numbers);
    return operand;
  }
  vd__descend(typing->compiler, node->span);
  const struct expression *left = pair_up(typing, node, operation, first, count / 2);
  const struct expression *right =
      pair_up(typing, node, operation, first + count / 2, count - count / 2);
  ascend(typing->compiler);
  return vd__apply_operator(typing, operation, node->name, node->span, left, right);
}

static const struct expression *infer_extreme(struct typing *typing, const struct node *node,
                                              enum operation operation) {
  return node->items.count < 2 ? infer_extreme_member(typing, node, operation)
                               : pair_up(typing, node, operation, 0, node->items.count);
}

static const struct expression *infer_text_test(struct typing *typing, const struct node *node,
                                                enum operation operation) {
  static const char wanted[] = "a string or bytes, and the part to look for";
  if (node->items.count != 2)
    reject_arguments(typing, node, wanted);
  const struct expression *whole = vd__infer(typing, node->items.items[0], NO_HINT);
  if (is_collection(whole->type) && operation == OPERATOR_CONTAINS)
    reject_arguments(typing, node, "strings: test a collection with `x in c`");
  vd__refuse_secret(typing, whole);
  if (!is_text(whole->type))
    reject_arguments(typing, node, wanted);
  return EXPRESSION(typing, EXPRESSION_TEXT_TEST, &vd__bool_type, node->span,
                    .operation = operation, .left = whole,
                    .right = vd__check(typing, node->items.items[1], compared_with(whole->type)));
}

static const struct expression *infer_uninterpreted(struct typing *typing,
                                                    const struct node *node) {
  if (typing->is_constant)
    vd__reject(typing->compiler, node->span, "a constant cannot call an uninterpreted `compute`");
  typing->cost.is_unfit_for_constants = true;
  struct expression *call = vd__new_temporary(typing, EXPRESSION_CALL, &vd__int_type, node->span);
  for (size_t i = 0; i < node->items.count; i++)
    APPEND(typing->compiler, &call->items, vd__check_value(typing, node->items.items[i], NULL));
  call->function = vd__uninterpreted(typing->compiler, node->span, &call->items, call->type);
  call->left = call->function->body;
  return call;
}

static const struct builtin builtins[] = {
    {"abs", infer_absolute, OPERATOR_DISTANCE},
    {"min", infer_extreme, OPERATOR_MINIMUM},
    {"max", infer_extreme, OPERATOR_MAXIMUM},
    {"starts_with", infer_text_test, OPERATOR_STARTS_WITH},
    {"ends_with", infer_text_test, OPERATOR_ENDS_WITH},
    {"contains", infer_text_test, OPERATOR_CONTAINS},
};

static _Noreturn void reject_call(struct typing *typing, struct name name) {
  struct compiler *compiler = typing->compiler;
  const struct symbol *symbol = name.symbol;
  if (symbol->spec_function)
    vd__reject(compiler, name.span, "`%s` belongs to a spec, so %s cannot call it", symbol->text,
               typing->is_constant ? "a constant" : "a function outside it");
  struct suggestion suggestion = vd__suggestion_for(symbol->text);
  vd__consider_symbols(&suggestion, compiler, MEANS_FUNCTION | MEANS_RECORD);
  vd__consider(&suggestion, "size");
  for (size_t i = 0; i < COUNT_OF(builtins); i++)
    vd__consider(&suggestion, builtins[i].name);
  const char *advice = vd__did_you_mean(compiler, &suggestion);
  if (symbol->scoped || symbol->declaration)
    vd__reject(compiler, name.span, "`%s` is %s, not a function%s", symbol->text,
               symbol->scoped ? "a variable" : vd__describe_declaration(symbol->declaration->kind),
               advice);
  if (is_named(name, "sum") || is_named(name, "all") || is_named(name, "any"))
    advice = ": write `forall x in c: …`, `exists x in c: …` or `sum x in c: …`";
  if (is_named(name, UNINTERPRETED_NAME))
    advice = ": define it, as in `function compute(x: int) = x`. It needs no definition only in "
             "`vedette prove`, if the model has none either";
  vd__reject(compiler, name.span, "there is no function or record named `%s`%s", symbol->text,
             advice);
}

/* The function or the record of that name, or NULL. */
static struct declaration *find_callee(const struct typing *typing, const struct symbol *symbol) {
  struct declaration *found =
      typing->spec && symbol->spec_function ? symbol->spec_function : symbol->declaration;
  return found && (found->kind == DECLARATION_FUNCTION || found->kind == DECLARATION_RECORD) ? found
                                                                                             : NULL;
}

const struct node *vd__choose_reading(struct typing *typing, const struct node *node) {
  return node->call_reading && find_callee(typing, symbol_for(typing->compiler, "not"))
             ? node->call_reading
             : node;
}

const struct expression *vd__infer_call(struct typing *typing, const struct node *node) {
  const struct symbol *symbol = node->name.symbol;
  struct declaration *declaration = find_callee(typing, symbol);
  if (declaration && declaration->kind == DECLARATION_FUNCTION)
    return vd__infer_function_call(typing, node, declaration);
  if (declaration) {
    vd__check_reach(typing->compiler, declaration, node->name.span);
    return vd__check_fields(typing, node->span, symbol->text,
                            vd__declared_type(typing->compiler, declaration), &node->items);
  }
  if (is_named(node->name, "size"))
    return infer_size(typing, node);
  for (size_t i = 0; i < COUNT_OF(builtins); i++)
    if (is_named(node->name, builtins[i].name))
      return builtins[i].infer(typing, node, builtins[i].operation);
  if (typing->compiler->has_compute && is_named(node->name, UNINTERPRETED_NAME))
    return infer_uninterpreted(typing, node);
  reject_call(typing, node->name);
}
