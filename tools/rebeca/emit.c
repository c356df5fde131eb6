/* Scopes, and the making of nodes and statements. */
#include "monitor/lang/machine/procedure.h"
#include "tools/rebeca/builder.h"

struct scope_entry *open_scope(const struct builder *builder) {
  return builder->newest;
}

static void set_meaning(struct builder *builder, const struct symbol *symbol,
                        struct scope_entry *entry) {
  if (!vd__table_put(&builder->meanings, (uintptr_t)symbol, entry))
    vd__reject_out_of_memory(&builder->compiler);
}

void close_scope(struct builder *builder, const struct scope_entry *scope) {
  for (; builder->newest != scope; builder->newest = builder->newest->older)
    set_meaning(builder, builder->newest->name.symbol, builder->newest->hidden);
}

struct scope_entry *bind_name(struct builder *builder, struct name name, struct operand operand) {
  builder->newest = NEW(&builder->compiler, struct scope_entry, name, operand,
                        .hidden = table_get(&builder->meanings, (uintptr_t)name.symbol),
                        .older = builder->newest);
  set_meaning(builder, name.symbol, builder->newest);
  return builder->newest;
}

const struct scope_entry *meaning_of(const struct builder *builder, const struct symbol *symbol) {
  return table_get(&builder->meanings, (uintptr_t)symbol);
}

const char *suggest_name(struct builder *builder, const char *word) {
  struct suggestion suggestion = {.word = word};
  for (const struct scope_entry *entry = builder->newest; entry; entry = entry->older)
    vd__consider(&suggestion, entry->name.symbol->text);
  return vd__did_you_mean(&builder->compiler, &suggestion);
}

void begin_procedure(struct builder *builder, struct procedure *procedure, struct errand *errand) {
  builder->procedure = procedure;
  builder->errand = errand;
  builder->allows_effects = errand != NULL;
  builder->tail = &procedure->body;
}

static struct operand keep(struct builder *builder, const struct type *type,
                           struct expression node) {
  node.type = node.type ? node.type : type;
  return (struct operand){type, vd__compiler_copy(&builder->compiler, &node, sizeof node),
                          .span = node.span, .mark = builder->tail};
}

struct operand read_variable(struct builder *builder, const struct variable *variable,
                             struct span span) {
  struct operand operand = keep(builder, variable->type,
                                (struct expression){.kind = EXPRESSION_VARIABLE,
                                                    .address = variable->address,
                                                    .is_in_place = true,
                                                    .variable = variable,
                                                    .name = variable->name,
                                                    .span = span});
  operand.is_place = variable->is_mutable;
  return operand;
}

struct operand new_variable(struct builder *builder, const char *name, const struct type *type,
                            struct span span) {
  struct procedure *procedure = builder->procedure;
  const struct variable *variable = NEW(&builder->compiler, struct variable, name, type,
                                        {AREA_FRAME, procedure->frame_width}, .is_mutable = true);
  procedure->frame_width += type->width;
  if (procedure->frame_width > LIMIT_VALUES)
    REJECT(builder, span, "a method has at most %d local values", LIMIT_VALUES);
  APPEND(&builder->compiler, &procedure->variables, variable);
  return read_variable(builder, variable, span);
}

static struct operand constant_at(struct builder *builder, const struct type *type,
                                  const union word *words, struct span span) {
  union word *kept = NEW_ARRAY(&builder->compiler, union word, type->width);
  if (words)
    copy_words(kept, words, type->width);
  return keep(builder, type,
              (struct expression){.kind = EXPRESSION_CONSTANT, .constant = kept, .span = span});
}

struct operand constant(struct builder *builder, const struct type *type, union word value,
                        struct span span) {
  return constant_at(builder, type, &value, span);
}

struct operand zero_of(struct builder *builder, const struct type *type, struct span span) {
  return constant_at(builder, type, NULL, span);
}

static bool is_constant_or_absent(const struct expression *expression) {
  return !expression || expression->kind == EXPRESSION_CONSTANT;
}

static uint32_t depth_of(const struct expression *expression) {
  return expression ? expression->depth : 0;
}

struct operand make(struct builder *builder, const struct type *type, struct expression node) {
  uint32_t deepest = MAX(depth_of(node.condition), MAX(depth_of(node.left), depth_of(node.right)));
  for (size_t i = 0; i < node.items.count; i++)
    deepest = MAX(deepest, depth_of(node.items.items[i]));
  if (deepest >= LIMIT_DEPTH)
    REJECT(builder, node.span, "this has more than %d operators inside one another", LIMIT_DEPTH);
  node.depth = (uint16_t)(deepest + 1);
  struct operand operand = keep(builder, type, node);
  if (!is_constant_or_absent(node.condition) || !is_constant_or_absent(node.left) ||
      !is_constant_or_absent(node.right))
    return operand;
  struct machine machine = {0};
  union word spare;
  vd__specialise_expression(operand.value);
  const union word *value = fetch(&machine, operand.value, &spare);
  if (!machine.fault)
    operand.value = constant_at(builder, operand.value->type, value, node.span).value;
  return operand;
}

struct statement *emit(struct builder *builder, struct statement statement) {
  const bool is_effect = statement.kind == STATEMENT_CHECK || statement.kind >= STATEMENT_CALL;
  if (is_effect && !builder->allows_effects)
    REJECT(builder, statement.span, "this can be done only in a class");
  struct statement *kept = vd__compiler_copy(&builder->compiler, &statement, sizeof statement);
  kept->next = *builder->tail;
  *builder->tail = kept;
  builder->tail = &kept->next;
  return kept;
}

static const struct variable *trace_path(struct builder *builder, const struct expression *place,
                                         expression_array *path) {
  if (place->kind == EXPRESSION_VARIABLE)
    return place->variable;
  const struct variable *variable = trace_path(builder, place->left, path);
  APPEND(&builder->compiler, path, place);
  return variable;
}

void emit_assignment(struct builder *builder, struct operand place, struct operand value) {
  struct statement *statement = emit(builder, (struct statement){.kind = STATEMENT_ASSIGN,
                                                                 .place = place.value,
                                                                 .value = value.value,
                                                                 .span = place.span});
  statement->variable = trace_path(builder, place.value, &statement->path);
}

struct operand copy_to_temporary(struct builder *builder, struct operand operand) {
  struct operand temporary = new_variable(builder, NULL, operand.type, operand.span);
  emit_assignment(builder, temporary, operand);
  temporary.is_place = false;
  temporary.mark = builder->tail;
  return temporary;
}

/* A temporary is assigned again only when its expression is evaluated again. */
static bool is_stable(const struct expression *value) {
  return value->kind == EXPRESSION_CONSTANT ||
         (value->kind == EXPRESSION_VARIABLE &&
          (!value->variable->name || !value->variable->is_mutable));
}

struct operand preserve(struct builder *builder, struct operand operand) {
  if (!operand.value || !*operand.mark || is_stable(operand.value))
    return operand;
  tail end = divert(builder, operand.mark);
  operand = copy_to_temporary(builder, operand);
  (void)divert(builder, end);
  return operand;
}

/* It is run as a procedure of its own, whose first variable gets the value. */
struct operand parse_constant(struct builder *builder, const struct type *type) {
  const struct span start = here(builder);
  struct procedure *const outer = builder->procedure;
  const bool allows_effects = builder->allows_effects;
  struct procedure *procedure = NEW_ARRAY(&builder->compiler, struct procedure, 1);
  tail end = divert(builder, &procedure->body);
  builder->procedure = procedure;
  builder->allows_effects = false;
  builder->constant_depth++;
  parse_initialiser(builder, new_variable(builder, NULL, type, start));
  builder->constant_depth--;
  builder->allows_effects = allows_effects;
  builder->procedure = outer;
  (void)divert(builder, end);

  union word *frame = NEW_ARRAY(&builder->compiler, union word, procedure->frame_width);
  struct machine machine = {.areas[AREA_FRAME] = frame};
  vd__specialise_procedure(procedure);
  execute(&machine, procedure->body);
  if (machine.fault)
    REJECT(builder, machine.faulty_expression->span, "%s", vd__fault_phrase(machine.fault));
  return constant_at(builder, type, frame, since(builder, start));
}
