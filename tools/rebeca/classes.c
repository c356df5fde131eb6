/* Lays out the classes, and compiles the procedures that each needs, and `main`. */
#include "monitor/lang/machine/machine.h"
#include "tools/rebeca/builder.h"

bool class_is(const struct rebeca_class *class, const struct rebeca_class *wanted) {
  bool is = class == wanted;
  for (size_t i = 0; !is && i < class->ancestors.count; i++)
    is = class->ancestors.items[i] == wanted;
  return is;
}

static struct draft *draft_of(const struct builder *builder, const struct rebeca_class *class) {
  return builder->classes.items[class->number - 1];
}

static bool has_parameters(const struct selector *selector, parameter_array parameters) {
  bool are_same = selector->parameter_count == parameters.count;
  for (size_t i = 0; are_same && i < parameters.count; i++)
    are_same = types_are_equal(selector->parameters[i].type, parameters.items[i].type);
  return are_same;
}

static const struct selector *selector_for(struct builder *builder, const struct method *method) {
  struct model *model = builder->model;
  const parameter_array parameters = method->parameters;
  for (size_t i = 0; i < model->selectors.count; i++)
    if (model->selectors.items[i]->name == method->name.symbol->text &&
        has_parameters(model->selectors.items[i], parameters))
      return model->selectors.items[i];
  struct field *fields = NEW_ARRAY(&builder->compiler, struct field, parameters.count);
  struct selector *selector =
      NEW(&builder->compiler, struct selector, method->name.symbol->text,
          (uint32_t)model->selectors.count, fields, .parameter_count = parameters.count);
  for (size_t i = 0; i < parameters.count; i++) {
    fields[i] = (struct field){.name = parameters.items[i].name.symbol->text,
                               .type = parameters.items[i].type,
                               .first_word = selector->width};
    selector->width += fields[i].type->width;
    if (selector->width > LIMIT_VALUES)
      REJECT(builder, method->name.span, "a message has at most %d values", LIMIT_VALUES);
  }
  if (model->selectors.count == LIMIT_SELECTORS)
    REJECT(builder, method->name.span, "a model has at most %d messages", LIMIT_SELECTORS);
  APPEND(&builder->compiler, &model->selectors, selector);
  return selector;
}

static const struct variable *add_variable(struct builder *builder, struct rebeca_class *class,
                                           struct variable variable, struct span span) {
  variable.address = (struct address){AREA_SLICE, class->width};
  class->width += variable.type->width;
  if (class->width > LIMIT_VALUES)
    REJECT(builder, span, "a rebec has at most %d values", LIMIT_VALUES);
  const struct variable *kept = vd__compiler_copy(&builder->compiler, &variable, sizeof variable);
  APPEND(&builder->compiler, &class->variables, kept);
  return kept;
}

static void add_ancestor(struct builder *builder, struct draft *class, struct draft *ancestor,
                         bool is_interface) {
  const struct rebeca_class *own = &ancestor->class;
  if (own->is_interface != is_interface)
    REJECT(builder, class->class.type.span, "`%s` is %s, so it cannot be %s here", own->type.name,
           is_interface ? "a class" : "an interface", is_interface ? "implemented" : "extended");
  lay_out(builder, ancestor);
  for (size_t i = 0; i <= own->ancestors.count; i++) {
    const struct rebeca_class *each = i == 0 ? own : own->ancestors.items[i - 1];
    if (!class_is(&class->class, each))
      APPEND(&builder->compiler, &class->class.ancestors, each);
  }
}

static void check_overloads(struct builder *builder, const struct draft *class, size_t index) {
  const struct method *method = class->methods.items[index];
  for (size_t i = 0; i < index; i++)
    if (methods_are_alike(class->methods.items[i], method))
      REJECT(builder, method->name.span, "`%s` has a `%s` with these parameters already",
             class->class.type.name, method->name.symbol->text);
}

void lay_out(struct builder *builder, struct draft *class) {
  struct rebeca_class *own = &class->class;
  if (class->stage == STAGE_BEGUN)
    REJECT(builder, own->type.span, "`%s` inherits from itself", own->type.name);
  if (class->stage == STAGE_LAID_OUT)
    return;
  class->stage = STAGE_BEGUN;
  if (class->parent)
    add_ancestor(builder, class, class->parent, false);
  for (size_t i = 0; i < class->interfaces.count; i++)
    add_ancestor(builder, class, class->interfaces.items[i], true);
  for (size_t i = 0; class->parent && i < own->parent->variables.count; i++)
    APPEND(&builder->compiler, &own->variables, own->parent->variables.items[i]);
  own->width = class->parent ? own->parent->width : 0;
  if (!class->parent && builder->model->first_new.source)
    add_variable(builder, own, (struct variable){.type = &int_type, .is_mutable = true},
                 own->type.span);
  begin_group(&builder->compiler);
  for (struct member *member = class->members.items;
       member && member < class->members.items + class->members.count; member++) {
    vd__claim(&builder->compiler, member->name, "a variable");
    member->variable = add_variable(
        builder, own,
        (struct variable){member->name.symbol->text, member->type, .is_mutable = !member->is_known},
        member->name.span);
  }
  for (size_t i = 0; i < class->methods.count; i++) {
    struct method *method = class->methods.items[i];
    check_overloads(builder, class, i);
    method->selector = method->kind == METHOD_SERVER ? selector_for(builder, method) : NULL;
  }
  class->stage = STAGE_LAID_OUT;
}

bool methods_are_alike(const struct method *a, const struct method *b) {
  bool are_alike = a->name.symbol == b->name.symbol && a->parameters.count == b->parameters.count;
  for (size_t i = 0; are_alike && i < a->parameters.count; i++)
    are_alike = types_are_equal(a->parameters.items[i].type, b->parameters.items[i].type);
  return are_alike;
}

static void check_override(struct builder *builder, const struct method *method,
                           const struct method *hidden) {
  const bool results_agree = method->result && hidden->result
                                 ? types_are_equal(method->result, hidden->result) ||
                                       (method->result->kind == TYPE_REFERENCE &&
                                        fit_of(method->result, hidden->result) == FIT_WIDENING)
                                 : method->result == hidden->result;
  if (method->kind != hidden->kind || !results_agree)
    REJECT(builder, method->name.span,
           "this differs from the `%s` of `%s` in its kind or its result",
           hidden->name.symbol->text, hidden->owner->class.type.name);
}

method_array methods_of(struct builder *builder, const struct rebeca_class *class) {
  struct draft *draft = draft_of(builder, class);
  for (size_t i = 0; !draft->has_gathered && i <= class->ancestors.count; i++) {
    const struct draft *owner = i == 0 ? draft : draft_of(builder, class->ancestors.items[i - 1]);
    for (size_t j = 0; j < owner->methods.count; j++) {
      struct method *method = owner->methods.items[j];
      size_t place = 0;
      while (place < draft->all_methods.count &&
             !methods_are_alike(draft->all_methods.items[place], method))
        place++;
      if (place == draft->all_methods.count)
        APPEND(&builder->compiler, &draft->all_methods, method);
      else
        check_override(builder, draft->all_methods.items[place], method);
    }
  }
  draft->has_gathered = true;
  return draft->all_methods;
}

static const struct procedure *errand_for(struct builder *builder, struct errand wanted) {
  struct draft *class = wanted.class;
  for (size_t i = 0; i < class->errands.count; i++) {
    const struct errand *errand = class->errands.items[i];
    if (errand->method == wanted.method && errand->constructor == wanted.constructor &&
        errand->initial == wanted.initial)
      return &errand->procedure;
  }
  struct errand *errand = vd__compiler_copy(&builder->compiler, &wanted, sizeof wanted);
  errand->procedure.name = wanted.method ? wanted.method->name.symbol->text : "new";
  errand->procedure.span = wanted.method ? wanted.method->name.span : class->class.type.span;
  APPEND(&builder->compiler, &class->errands, errand);
  APPEND(&builder->compiler, &builder->errands, errand);
  return &errand->procedure;
}

const struct procedure *procedure_in(struct builder *builder, struct draft *class,
                                     const struct method *method) {
  return errand_for(builder, (struct errand){.class = class, .method = method});
}

const struct procedure *birth_for(struct builder *builder, struct draft *class,
                                  const struct method *constructor, const struct method *initial) {
  struct rebeca_class *own = &class->class;
  const struct procedure *birth = errand_for(
      builder, (struct errand){.class = class, .constructor = constructor, .initial = initial});
  const size_t known_count = known_rebecs(builder, class).count;
  if (!own->birth) {
    own->birth = birth;
    own->birth_parameter_count = known_count + birth_parameters(constructor, initial).count;
  } else if (own->birth != birth) {
    if (builder->model->is_open)
      reject_second_birth(builder, class, constructor ? constructor : initial);
    own->birth_parameter_count = known_count;
  }
  return birth;
}

static void gather_known(struct builder *builder, const struct draft *class,
                         parameter_array *known) {
  if (class->parent)
    gather_known(builder, class->parent, known);
  for (size_t i = 0; i < class->members.count; i++)
    if (class->members.items[i].is_known)
      APPEND(&builder->compiler, known,
             (struct parameter){class->members.items[i].name, class->members.items[i].type});
}

parameter_array known_rebecs(struct builder *builder, const struct draft *class) {
  parameter_array known = {0};
  gather_known(builder, class, &known);
  return known;
}

static void bind_members(struct builder *builder, const struct draft *class) {
  if (class->parent)
    bind_members(builder, class->parent);
  for (size_t i = 0; i < class->members.count; i++) {
    const struct member *member = &class->members.items[i];
    bind_name(builder, member->name, read_variable(builder, member->variable, member->name.span));
  }
}

static operand_array add_parameters(struct builder *builder, parameter_array parameters) {
  operand_array operands = {0};
  for (size_t i = 0; i < parameters.count; i++) {
    const struct parameter parameter = parameters.items[i];
    APPEND(&builder->compiler, &operands,
           new_variable(builder, parameter.name.symbol->text, parameter.type, parameter.name.span));
  }
  builder->procedure->parameter_count += parameters.count;
  return operands;
}

static void compile_method(struct builder *builder, const struct method *method) {
  const operand_array parameters = add_parameters(builder, method->parameters);
  bind_members(builder, method->owner);
  for (size_t i = 0; i < parameters.count; i++)
    bind_name(builder, method->parameters.items[i].name, parameters.items[i])->is_local = true;
  if (method->result)
    builder->procedure->result =
        new_variable(builder, NULL, method->result, method->name.span).value->variable;
  if (!method->body.source)
    return;
  struct statement *whole =
      emit(builder, (struct statement){.kind = STATEMENT_BLOCK, .span = method->name.span});
  builder->whole = whole;
  (void)divert(builder, &whole->body);
  parse_from(builder, method->body);
  parse_block(builder);
}

/* Returns the known rebecs that are left. */
static const struct operand *endow(struct builder *builder, const struct draft *class,
                                   const struct operand *known) {
  if (class->parent)
    known = endow(builder, class->parent, known);
  for (size_t i = 0; i < class->members.count; i++) {
    const struct member *member = &class->members.items[i];
    const struct operand place = read_variable(builder, member->variable, member->name.span);
    if (member->is_known) {
      emit_assignment(builder, place, *known++);
    } else if (member->initialiser.source) {
      parse_from(builder, member->initialiser);
      parse_initialiser(builder, place);
      if (!sees(builder, ","))
        demands(builder, ";");
    }
    bind_name(builder, member->name, place);
  }
  return known;
}

/* Each of the two takes all the arguments, or none. */
static void compile_birth(struct builder *builder, const struct errand *errand) {
  const struct method *const methods[] = {errand->initial, errand->constructor};
  const operand_array known = add_parameters(builder, known_rebecs(builder, errand->class));
  const operand_array arguments =
      add_parameters(builder, birth_parameters(errand->constructor, errand->initial));
  (void)endow(builder, errand->class, known.items);
  for (size_t i = 0; i < COUNT_OF(methods); i++)
    if (methods[i])
      (void)emit_call(builder, methods[i], self_operand(builder, methods[i]->name.span),
                      methods[i]->parameters.count > 0 ? arguments : (operand_array){0},
                      methods[i]->name.span);
}

static void plan_class(struct builder *builder, struct draft *class) {
  const method_array methods = methods_of(builder, &class->class);
  class->class.servers =
      NEW_ARRAY(&builder->compiler, const struct procedure *, builder->model->selectors.count);
  for (size_t i = 0; i < methods.count; i++) {
    const struct method *method = methods.items[i];
    if (!method->body.source && !class->class.is_abstract)
      REJECT(builder, class->class.type.span, "`%s` is not abstract, but has no body for `%s`",
             class->class.type.name, method->name.symbol->text);
    const struct procedure *procedure = procedure_in(builder, class, method);
    if (method->selector)
      class->class.servers[method->selector->number] = procedure;
  }
}

/* Parses what comes before the `(` of a rebec in `main`, as `Class name` or `name: Class`. */
static struct draft *parse_heading(struct builder *builder, struct name *name) {
  skip_annotations(builder);
  const struct name first = vd__expect_name(&builder->parser, "a class");
  const bool is_reversed = takes(builder, ":");
  const struct name second = vd__expect_name(&builder->parser, "the rebec's name");
  *name = is_reversed ? first : second;
  return class_named(builder, is_reversed ? second : first);
}

/* They may name those that come later. */
static void name_rebecs(struct builder *builder) {
  struct model *model = builder->model;
  begin_group(&builder->compiler);
  for (parse_from(builder, builder->main); vd__block_continues(&builder->parser, builder->main);) {
    struct name name;
    const struct rebeca_class *class = &parse_heading(builder, &name)->class;
    const vd_ref ref = ref_make((uint32_t)model->rebecs.count + 1, class->number);
    vd__claim(&builder->compiler, name, "a rebec");
    if (model->rebecs.count == LIMIT_REBECS)
      REJECT(builder, name.span, "a model has at most %d rebecs", LIMIT_REBECS);
    APPEND(&builder->compiler, &model->rebecs,
           (struct rebec){name.symbol->text, class, ref, name.span});
    bind_name(builder, name,
              constant(builder, &class->type, (union word){.bits = ref.id}, name.span));
    while (builder->parser.token.kind != TOKEN_END && !sees(builder, ";") && !sees(builder, "}"))
      vd__advance(&builder->parser);
  }
}

static void compile_main(struct builder *builder) {
  struct procedure *main = NEW(&builder->compiler, struct procedure, "main", .span = builder->main);
  builder->model->main = main;
  if (!builder->main.source)
    return;
  name_rebecs(builder);
  begin_procedure(builder, main, NULL);
  builder->allows_effects = true;
  for (parse_from(builder, builder->main); vd__block_continues(&builder->parser, builder->main);) {
    struct name name;
    struct draft *class = parse_heading(builder, &name);
    (void)parse_creation(builder, class, name.span);
    demands(builder, ";");
  }
  vd__specialise_procedure(main);
}

static void compile_errand(struct builder *builder, struct errand *errand) {
  const struct scope_entry *scope = open_scope(builder);
  begin_procedure(builder, &errand->procedure, errand);
  if (errand->method)
    compile_method(builder, errand->method);
  else
    compile_birth(builder, errand);
  close_scope(builder, scope);
  vd__specialise_procedure(&errand->procedure);
}

/* From the one at `done`, with those that they turn out to need. Returns how many there are. */
static size_t compile_errands(struct builder *builder, size_t done) {
  for (; done < builder->errands.count; done++)
    compile_errand(builder, builder->errands.items[done]);
  return done;
}

void compile_classes(struct builder *builder) {
  for (size_t i = 0; i < builder->classes.count; i++)
    lay_out(builder, builder->classes.items[i]);
  if (builder->model->is_open)
    add_joint_classes(builder);
  for (size_t i = 0; i < builder->classes.count; i++)
    plan_class(builder, builder->classes.items[i]);
  size_t done = compile_errands(builder, 0);
  const struct scope_entry *scope = open_scope(builder);
  compile_main(builder);
  close_scope(builder, scope);
  done = compile_errands(builder, done);
  for (size_t i = 0; builder->model->is_open && i < builder->classes.count; i++) {
    plan_birth(builder, builder->classes.items[i]);
    done = compile_errands(builder, done);
    find_constraints(builder, builder->classes.items[i]);
  }
}
