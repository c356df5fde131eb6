/* Checks the functions that users define, and calls of them.
 *
 * A function is checked once, when it is first needed, and all its calls share the body. A call
 * counts as if the body stood in its place, against the limits on work, nesting and the stack. */
#include "monitor/lang/machine/machine.h"
#include "monitor/lang/typing/typing.h"

static void declare_parameters(struct typing *typing, const struct declaration *declaration,
                               struct function *function) {
  const field_syntax_array *syntax = &declaration->fields;
  function->parameters =
      vd__resolve_fields(typing->compiler, declaration->name.span, syntax, USE_IN_SPEC);
  for (size_t i = 0; i < syntax->count; i++) {
    const struct name name = syntax->items[i].name;
    const struct type *type = function->parameters->fields.items[i].type;
    vd__bring_into_scope(typing, name, vd__new_variable(typing, name.span, AREA_FRAME, type),
                         "a parameter");
  }
}

/* The `let`s from the one at `index`, around the result. `wanted` may be NULL. */
static const struct expression *check_body(struct typing *typing,
                                           const struct declaration *declaration, size_t index,
                                           const struct type *wanted) {
  if (index == declaration->lets.count)
    return vd__check_value(typing, declaration->value, wanted);
  struct compiler *compiler = typing->compiler;
  const struct statement_syntax *let = declaration->lets.items[index];
  if (let->fallback)
    vd__reject(compiler, let->fallback->span, "a function's `let` cannot have a `default`");
  vd__descend(compiler, let->span);
  const struct type *type = let->type ? vd__resolve_type(compiler, let->type, USE_IN_SPEC) : NULL;
  const struct expression *value = vd__check_value(typing, let->value, type);
  struct variable *variable =
      vd__new_variable(typing, let->binder.span, AREA_FRAME, type ? type : value->type);
  vd__bind(typing, &let->binder, variable, "a `let`");
  const struct expression *rest = check_body(typing, declaration, index + 1, wanted);
  ascend(compiler);
  return EXPRESSION(typing, EXPRESSION_LET, rest->type, let->span, .variable = variable,
                    .address = variable->address, .left = value, .right = rest);
}

/* `spec` is the typing of the spec that holds the function, or NULL. */
static void define(struct compiler *compiler, struct declaration *declaration,
                   const struct typing *spec) {
  struct function *function =
      NEW(compiler, struct function, .name = declaration->name.symbol->text);
  struct automaton unused = {0};
  struct routine routine = {0};
  struct typing typing = {.compiler = compiler,
                          .spec = spec ? spec->spec : NULL,
                          .automaton = spec ? spec->automaton : &unused,
                          .spec_scope = spec ? spec->spec_scope : NULL,
                          .routine = &routine,
                          .function = declaration};
  struct scoped *suspended = vd__suspend_scope(compiler, typing.spec_scope);
  const unsigned deepest = compiler->deepest;
  compiler->deepest = compiler->nesting;
  declaration->is_being_resolved = true;

  declare_parameters(&typing, declaration, function);
  const struct type *result =
      declaration->result ? vd__resolve_type(compiler, declaration->result, USE_IN_SPEC) : NULL;
  function->body = check_body(&typing, declaration, 0, result);
  vd__specialise_expression(function->body);
  function->result = result ? result : function->body->type;
  function->owners = routine.owners;
  function->frame_width = routine.frame_width;

  declaration->is_being_resolved = false;
  declaration->function = function;
  declaration->cost = typing.cost;
  declaration->cost.depth = compiler->deepest - compiler->nesting;
  declaration->cost.words += routine.frame_width;
  compiler->deepest = deepest;
  vd__leave_scope(compiler, typing.spec_scope);
  vd__resume_scope(compiler, suspended);
  if (declaration->cost.operations > LIMIT_OPERATIONS)
    vd__reject(compiler, declaration->name.span,
               "`%s` takes more than %d operations, counting those of each call in it",
               function->name, LIMIT_OPERATIONS);
  if (declaration->cost.words > LIMIT_WORDS)
    vd__reject(compiler, declaration->name.span,
               "the locals of `%s` and of what it calls take more than %d words", function->name,
               LIMIT_WORDS);
}

void vd__check_function(struct compiler *compiler, struct declaration *declaration,
                        const struct typing *spec) {
  if (!declaration->function)
    define(compiler, declaration, spec);
}

static void charge(struct typing *typing, const struct declaration *callee, struct span span) {
  struct compiler *compiler = typing->compiler;
  const struct cost *cost = &callee->cost;
  if (typing->is_constant && cost->is_unfit_for_constants)
    vd__reject(compiler, span,
               "a constant cannot call `%s`, which uses a quantifier, set algebra or nested "
               "collections%s",
               callee->name.symbol->text, compiler->has_compute ? ", or `compute`" : "");
  compiler->called_operations += cost->operations;
  if (compiler->called_operations > LIMIT_CALLED_OPERATIONS)
    vd__reject(compiler, span, "the calls of functions add up to more than %d operations",
               LIMIT_CALLED_OPERATIONS);
  compiler->nesting += cost->depth;
  vd__descend(compiler, span);
  compiler->nesting -= cost->depth + 1;
  typing->cost.operations += cost->operations;
  typing->cost.is_unfit_for_constants |= cost->is_unfit_for_constants;
}

/* The callee's frame is on the stack while the arguments are evaluated into it, so the frames of
 * the calls in them lie on top. */
static expression_array check_arguments(struct typing *typing, const struct node *call,
                                        const struct declaration *callee) {
  const struct function *function = callee->function;
  const uint32_t words_elsewhere = typing->cost.words;
  typing->cost.words = 0;
  const expression_array arguments = vd__check_arguments(
      typing, call->span, function->name, &function->parameters->fields, &call->items);
  const uint32_t words = MAX(callee->cost.words, function->frame_width + typing->cost.words);
  if (words > LIMIT_WORDS)
    vd__reject(typing->compiler, call->span,
               "the locals of `%s` and of the calls in its arguments take more than %d words: "
               "name an argument with `let` or `const`",
               function->name, LIMIT_WORDS);
  typing->cost.words = MAX(words_elsewhere, words);
  return arguments;
}

static _Noreturn void reject_recursion(struct typing *typing, const struct declaration *callee,
                                       struct span span) {
  const char *name = callee->name.symbol->text;
  if (!typing->function || typing->function == callee)
    vd__reject(typing->compiler, span, "`%s` uses itself, and a function cannot be recursive",
               name);
  vd__reject(typing->compiler, span,
             "`%s` uses itself through `%s`, and a function cannot be recursive", name,
             typing->function->name.symbol->text);
}

const struct expression *vd__infer_function_call(struct typing *typing, const struct node *node,
                                                 struct declaration *callee) {
  const bool is_in_spec = callee == node->name.symbol->spec_function;
  if (callee->is_being_resolved)
    reject_recursion(typing, callee, node->name.span);
  vd__check_reach(typing->compiler, callee, node->name.span);
  vd__check_function(typing->compiler, callee, is_in_spec ? typing : NULL);
  charge(typing, callee, node->span);

  /* A result is held only if it could die with the function's frame. Holding a spec's collection
   * would make its next change copy it. */
  const struct function *function = callee->function;
  const struct variable *result = (function->owners.count > 0 ? vd__new_owner : vd__new_variable)(
      typing, node->span, AREA_FRAME, function->result);
  return EXPRESSION(typing, EXPRESSION_CALL, function->result, node->span, .function = function,
                    .left = function->body, .variable = result, .address = result->address,
                    .items = check_arguments(typing, node, callee));
}
