/* Parses a property file, whose expressions can read the variables of main's rebecs. */
#include "monitor/lang/machine/machine.h"
#include "tools/rebeca/builder.h"

static uint32_t view_of(struct builder *builder, const struct rebec *rebec, struct span span) {
  struct properties *properties = &builder->model->properties;
  for (size_t i = 0; i < properties->views.count; i++)
    if (properties->views.items[i].rebec == rebec)
      return properties->views.items[i].offset;
  APPEND(&builder->compiler, &properties->views, (struct view){rebec, properties->width, span});
  properties->width += rebec->class->width;
  return properties->width - rebec->class->width;
}

static const struct variable *variable_named(struct builder *builder,
                                             const struct rebeca_class *class, struct name name) {
  struct suggestion suggestion = {.word = name.symbol->text};
  for (size_t i = class->variables.count; i-- > 0;) {
    const struct variable *variable = class->variables.items[i];
    if (variable->name == name.symbol->text)
      return variable;
    if (variable->name)
      vd__consider(&suggestion, variable->name);
  }
  REJECT(builder, name.span, "%s has no variable named `%s`%s", class->type.name, name.symbol->text,
         vd__did_you_mean(&builder->compiler, &suggestion));
}

struct operand parse_field(struct builder *builder, struct operand rebec, struct name name) {
  const struct span span = since(builder, rebec.span);
  const struct expression *value = rebec.value;
  const struct rebeca_class *class = class_of_type(rebec.type);
  if (builder->constant_depth > 0)
    REJECT(builder, span, "this must be a constant");
  if (is_self(value) && class && class_is(&builder->errand->class->class, class))
    return read_variable(builder, variable_named(builder, class, name), span);
  if (builder->allows_effects || value->kind != EXPRESSION_CONSTANT || !class ||
      value->constant->bits == 0)
    REJECT(builder, span,
           builder->allows_effects ? "a rebec can read only its own variables"
                                   : "a property can read only the variables of main's rebecs");
  const struct rebec *owner =
      &builder->model->rebecs.items[ref_slot((vd_ref){value->constant->bits}) - 1];
  const struct variable *own = variable_named(builder, owner->class, name);
  vd__text_printf(&builder->compiler.scratch, "%s.%s", owner->name, own->name);
  const char *whole_name = vd__keep_scratch(&builder->compiler);
  const uint32_t offset = view_of(builder, owner, rebec.span) + own->address.offset;
  return read_variable(builder,
                       NEW(&builder->compiler, struct variable, whole_name, own->type,
                           .address = {AREA_SLICE, offset}),
                       span);
}

static const struct ltl *formula_of(struct builder *builder, struct operand operand) {
  if (operand.formula)
    return operand.formula;
  expression_array *atoms = &builder->model->properties.atoms;
  const struct expression *condition = convert(builder, operand, &vd__bool_type).value;
  uint32_t atom = 0;
  while (atom < atoms->count && atoms->items[atom] != condition)
    atom++;
  if (atom == atoms->count)
    APPEND(&builder->compiler, atoms, condition);
  vd__specialise_expression(condition);
  return NEW(&builder->compiler, struct ltl, LTL_ATOM, .atom = atom);
}

struct operand apply_temporal(struct builder *builder, enum ltl_kind kind, struct operand left,
                              struct operand right, struct span span) {
  const struct ltl *first = formula_of(builder, left);
  const struct ltl *second = right.span.source ? formula_of(builder, right) : NULL;
  if (++builder->temporal_count > LIMIT_DEPTH)
    REJECT(builder, span, "a formula has at most %d operators", LIMIT_DEPTH);
  return (struct operand){
      .formula = NEW(&builder->compiler, struct ltl, kind, .left = first, .right = second),
      .span = span,
      .mark = builder->tail};
}

/* False if the word is none. */
static bool find_operator(struct span word, enum ltl_kind *kind) {
  static const char *const names[] = {[LTL_NEXT] = "X",
                                      [LTL_ALWAYS] = "G",
                                      [LTL_EVENTUALLY] = "F",
                                      [LTL_UNTIL] = "U",
                                      [LTL_WEAK_UNTIL] = "W"};
  for (*kind = 0; *kind < COUNT_OF(names); ++*kind)
    if (names[*kind] && vd__token_is((struct token){.span = word}, names[*kind]))
      return true;
  return false;
}

static bool takes_two(enum ltl_kind kind) {
  return kind == LTL_UNTIL || kind == LTL_WEAK_UNTIL;
}

void refuse_bare_operator(struct builder *builder, struct span word) {
  enum ltl_kind kind;
  if (find_operator(word, &kind))
    REJECT(builder, word, "a temporal operator is written as a call: `%c(%s)`",
           word.source->bytes[word.offset], takes_two(kind) ? "p, q" : "p");
}

bool parse_temporal(struct builder *builder, struct name name, struct operand *result) {
  enum ltl_kind kind;
  if (!find_operator(name.span, &kind))
    return false;
  if (!builder->is_temporal)
    REJECT(builder, name.span, "`%s` is a temporal operator, which only the `LTL` section takes",
           name.symbol->text);
  demands(builder, "(");
  const struct operand left = parse_expression(builder);
  struct operand right = {0};
  if (takes_two(kind)) {
    demands(builder, ",");
    right = parse_expression(builder);
  }
  demands(builder, ")");
  *result = apply_temporal(builder, kind, left, right, since(builder, name.span));
  return true;
}

/* Definitions that use others twice can be far larger than their text. */
static bool fits_in(const struct expression *expression, size_t *room) {
  return !expression || ((*room)-- > 0 && fits_in(expression->left, room) &&
                         fits_in(expression->right, room) && fits_in(expression->condition, room));
}

static void parse_definition(struct builder *builder, struct name name) {
  demands(builder, "=");
  struct operand operand = need_value(builder, parse_expression(builder));
  if (!fits_in(operand.value, &(size_t){LIMIT_VALUES}))
    REJECT(builder, name.span, "written out, this has more than %d terms", LIMIT_VALUES);
  struct expression *named = vd__compiler_copy(&builder->compiler, operand.value, sizeof *named);
  named->name = named->kind == EXPRESSION_VARIABLE ? named->name : name.symbol->text;
  operand.value = named;
  bind_name(builder, name, operand);
}

static void parse_assertion(struct builder *builder, struct name name) {
  demands(builder, ":");
  const struct operand condition = parse_value(builder, &vd__bool_type);
  vd__specialise_expression(condition.value);
  APPEND(&builder->compiler, &builder->model->properties.assertions,
         (struct named_condition){name.symbol->text, condition.value, condition.span});
}

static void parse_formula(struct builder *builder, struct name name) {
  demands(builder, ":");
  builder->is_temporal = true;
  builder->temporal_count = 0;
  const struct operand formula = parse_expression(builder);
  builder->is_temporal = false;
  APPEND(&builder->compiler, &builder->model->properties.formulas,
         (struct named_formula){name.symbol->text, formula_of(builder, formula), formula.span});
}

static void parse_section(struct builder *builder, const char *what,
                          void (*parse)(struct builder *builder, struct name name)) {
  begin_group(&builder->compiler);
  for (const struct span opening = open_block(&builder->parser);
       vd__block_continues(&builder->parser, opening);) {
    const struct name name = vd__expect_name(&builder->parser, "a name");
    vd__claim(&builder->compiler, name, what);
    parse(builder, name);
    if (builder->procedure->body)
      REJECT(builder, builder->procedure->body->span, "a property cannot change anything");
    if (!sees(builder, "}"))
      demands(builder, ";");
  }
}

void parse_properties(struct builder *builder) {
  begin_procedure(builder, NEW_ARRAY(&builder->compiler, struct procedure, 1), NULL);
  for (size_t i = 0; i < builder->model->rebecs.count; i++) {
    const struct rebec *rebec = &builder->model->rebecs.items[i];
    const struct name name = {symbol_for(&builder->compiler, rebec->name), rebec->span};
    bind_name(
        builder, name,
        constant(builder, &rebec->class->type, (union word){.bits = rebec->ref.id}, rebec->span));
  }
  demands(builder, "property");
  for (const struct span opening = open_block(&builder->parser);
       vd__block_continues(&builder->parser, opening);) {
    refuse_extension(builder, here(builder));
    if (takes(builder, "define"))
      parse_section(builder, "a definition", parse_definition);
    else if (takes(builder, "Assertion"))
      parse_section(builder, "an assertion", parse_assertion);
    else if (takes(builder, "LTL"))
      parse_section(builder, "a formula", parse_formula);
    else
      vd__reject_token(&builder->parser, "`define`, `Assertion` or `LTL`");
  }
  if (builder->parser.token.kind != TOKEN_END)
    vd__reject_token(&builder->parser, "the end of the file");
}
