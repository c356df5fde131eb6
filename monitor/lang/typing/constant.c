/* Evaluates constants while a unit is loaded, with the evaluator that runs specs. */
#include "monitor/lang/machine/machine.h"
#include "monitor/lang/typing/typing.h"

static const struct expression *fold(struct compiler *compiler, const struct node *node,
                                     const struct type *wanted) {
  struct automaton automaton = {0};
  struct routine routine = {0};
  struct typing typing = {
      .compiler = compiler, .automaton = &automaton, .routine = &routine, .is_constant = true};
  const struct expression *expression =
      wanted ? vd__check(&typing, node, stored_as(wanted)) : vd__infer(&typing, node, NO_HINT);
  struct machine machine = machine_outside(NEW_ARRAY(compiler, union word, routine.frame_width),
                                           &(struct value_heap){.arena = &compiler->arena});
  union word spare;
  vd__specialise_expression(expression);
  const union word *value = fetch(&machine, expression, &spare);
  if (machine.fault == FAULT_MEMORY)
    vd__reject_out_of_memory(compiler);
  if (machine.fault)
    vd__reject(compiler, machine.faulty_expression->span, "this has no value: %s",
               vd__fault_phrase(machine.fault));
  return EXPRESSION(
      &typing, EXPRESSION_CONSTANT, expression->type, node->span,
      .constant = vd__compiler_copy(compiler, value, expression->type->width * sizeof *value));
}

const struct expression *vd__declared_constant(struct compiler *compiler,
                                               struct declaration *declaration, struct span use) {
  const char *name = declaration->name.symbol->text;
  if (declaration->constant)
    return declaration->constant;
  if (declaration->is_being_resolved)
    vd__reject(compiler, use, "the constant `%s` is defined by itself", name);
  declaration->is_being_resolved = true;
  struct scoped *suspended = vd__suspend_scope(compiler, NULL);
  declaration->constant = fold(compiler, declaration->value, NULL);
  vd__resume_scope(compiler, suspended);
  declaration->is_being_resolved = false;
  return declaration->constant;
}

void vd__check_definitions(struct compiler *compiler) {
  for (size_t i = 0; i < compiler->contents.declarations.count; i++) {
    struct declaration *declaration = compiler->contents.declarations.items[i];
    if (declaration->kind == DECLARATION_CONST && declaration->value->kind != NODE_DURATION)
      vd__declared_constant(compiler, declaration, declaration->name.span);
    else if (declaration->kind == DECLARATION_FUNCTION)
      vd__check_function(compiler, declaration, NULL);
  }
}

int64_t vd__constant_integer(struct compiler *compiler, const struct node *node) {
  return fold(compiler, node, &vd__int_type)->constant->integer;
}

static void refuse_ticks(struct compiler *compiler, struct span duration) {
  if (compiler->clock == CLOCK_KIND_TICKS)
    vd__reject(compiler, duration,
               "this log's clock counts ticks: write a plain number, or give the `time` fields a "
               "unit, as in `time<ms>`");
}

const struct expression *vd__infer_duration(struct typing *typing, const struct node *duration,
                                            struct span use) {
  struct compiler *compiler = typing->compiler;
  const vd_duration length = (vd_duration)duration->literal.magnitude;
  const vd_duration scale = compiler->time_scale;
  if (compiler->clock == CLOCK_KIND_NONE || (typing->spec && typing->spec->subject))
    vd__reject(compiler, use,
               "a duration can only follow `within`, or be used with a log whose `time` fields "
               "have a unit, as in `time<ms>`");
  refuse_ticks(compiler, use);
  if (scale == 0)
    vd__reject(compiler, use,
               "the `time` fields have different units, so a duration is no one number");
  if (length % scale != 0)
    vd__reject(compiler, use,
               "this is not a whole number of the unit that the `time` fields count");
  return vd__word_constant(typing, &vd__int_type, use, (union word){.integer = length / scale});
}

/* A deadline that is a plain number counts what the log's `time` fields do. */
static vd_duration count_units(struct compiler *compiler, const struct node *node) {
  vd_duration deadline = vd__constant_integer(compiler, node);
  if (compiler->clock != CLOCK_KIND_NONE && compiler->time_scale == 0)
    vd__reject(compiler, node->span,
               "the `time` fields have different units, so this needs one, as in `5s`");
  if (deadline < 0 || __builtin_mul_overflow(deadline, MAX(compiler->time_scale, 1), &deadline))
    vd__reject(compiler, node->span, "this deadline is negative, or too far off");
  return deadline;
}

vd_duration vd__check_deadline(struct compiler *compiler, const struct node *node,
                               bool is_for_logs) {
  if (!node)
    return VD_FOREVER;
  const struct declaration *named = node->kind == NODE_NAME ? node->name.symbol->declaration : NULL;
  const struct node *value = named && named->kind == DECLARATION_CONST ? named->value : node;
  if (value->kind != NODE_DURATION && is_for_logs)
    return count_units(compiler, node);
  if (value->kind != NODE_DURATION)
    vd__reject(compiler, node->span, "expected a duration such as `5s` or `250ms`, or its name%s",
               node->kind == NODE_NAME && !named
                   ? vd__suggest_symbol(compiler, node->name.symbol->text, MEANS_CONSTANT)
                   : "");
  if (is_for_logs)
    refuse_ticks(compiler, node->span);
  if (value != node)
    vd__check_reach(compiler, named, node->span);
  return (vd_duration)value->literal.magnitude;
}
