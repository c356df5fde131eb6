/* What only an open model has: a birth for each class, constraints, `compute`, and the classes and
 * the string of its environment. */
#include "monitor/lang/typing/uninterpreted.h"
#include "tools/rebeca/builder.h"

typedef ARRAY(struct draft *) draft_array;

/* Whether one actor can be both, and still have each message under the name that it has in them. */
static bool can_join(struct builder *builder, const struct draft *a, const struct draft *b) {
  const method_array own = methods_of(builder, &a->class);
  const method_array other = methods_of(builder, &b->class);
  for (size_t i = 0; i < own.count; i++)
    for (size_t j = 0; j < other.count; j++)
      if (own.items[i]->name.symbol == other.items[j]->name.symbol &&
          own.items[i]->owner != other.items[j]->owner)
        return false;
  return true;
}

/* `first`, and as many of the first `count` classes as are interfaces that can join it. */
static draft_array gather_partners(struct builder *builder, struct draft *first, size_t count) {
  draft_array partners = {0};
  APPEND(&builder->compiler, &partners, first);
  for (size_t i = 0; i < count; i++) {
    struct draft *other = builder->classes.items[i];
    bool fits = other->class.is_interface;
    for (size_t j = 0; fits && j < partners.count; j++)
      fits = !class_is(&partners.items[j]->class, &other->class) &&
             can_join(builder, partners.items[j], other);
    if (fits)
      APPEND(&builder->compiler, &partners, other);
  }
  return partners;
}

static bool are_joined(const struct builder *builder, draft_array partners) {
  bool are = false;
  for (size_t i = 0; !are && i < builder->classes.count; i++) {
    are = true;
    for (size_t j = 0; are && j < partners.count; j++)
      are = class_is(&builder->classes.items[i]->class, &partners.items[j]->class);
  }
  return are;
}

/* As in `ClientAndSink`, and short enough for a name in a spec. There are at least two partners. */
static struct symbol *name_joint(struct builder *builder, draft_array partners) {
  struct compiler *compiler = &builder->compiler;
  for (size_t number = 1;; number++) {
    vd__text_printf(&compiler->scratch, "%.64sAnd%.64s", partners.items[0]->class.type.name,
                    partners.count > 2 ? "Others" : partners.items[1]->class.type.name);
    if (number > 1)
      vd__text_printf(&compiler->scratch, "_%zu_", number);
    struct symbol *name = symbol_for(compiler, vd__keep_scratch(compiler));
    if (!table_get(&builder->drafts, (uintptr_t)name))
      return name;
  }
}

static void join(struct builder *builder, draft_array partners) {
  struct draft *first = partners.items[0];
  struct draft *joint = add_class(builder, (struct name){.symbol = name_joint(builder, partners),
                                                         .span = first->class.type.span});
  joint->is_declared = joint->class.is_abstract = true;
  joint->class.is_interface = first->class.is_interface;
  if (!first->class.is_interface) {
    joint->parent = first;
    joint->class.parent = &first->class;
  }
  for (size_t i = joint->parent != NULL; i < partners.count; i++)
    APPEND(&builder->compiler, &joint->interfaces, partners.items[i]);
  lay_out(builder, joint);
}

void add_joint_classes(struct builder *builder) {
  const size_t count = builder->classes.count;
  for (size_t i = 0; i < count && builder->classes.count < LIMIT_REBECS; i++) {
    if (!builder->classes.items[i]->class.is_abstract)
      continue;
    const draft_array partners = gather_partners(builder, builder->classes.items[i], count);
    if (partners.count > 1 && !are_joined(builder, partners))
      join(builder, partners);
  }
}

void add_foreign_string(struct builder *builder) {
  const size_t count = builder->strings.count;
  for (size_t number = 1; builder->strings.count == count; number++) {
    vd__text_printf(&builder->compiler.scratch, "\"string%zu\"", number);
    (void)keep_string(builder, builder->parser.previous);
  }
}

void reject_second_birth(struct builder *builder, const struct draft *class,
                         const struct method *method) {
  REJECT(builder, method ? method->name.span : class->class.type.span,
         "`%s` can begin in more than one way, and a proof needs just one: keep one constructor "
         "and one `initial`, or create all its rebecs alike",
         class->class.type.name);
}

/* Its `initial`, or with no name its constructor, which hides inherited ones. NULL if it has none.
 */
static const struct method *only_beginning(struct builder *builder, const struct draft *class,
                                           const struct symbol *name) {
  const method_array methods = methods_of(builder, &class->class);
  const struct method *found = NULL;
  for (size_t i = 0; i < methods.count; i++) {
    const struct method *method = methods.items[i];
    if (name ? !method->selector || method->name.symbol != name
             : method->kind != METHOD_CONSTRUCTOR || (found && method->owner != found->owner))
      continue;
    if (found)
      reject_second_birth(builder, class, method);
    found = method;
  }
  return found;
}

void plan_birth(struct builder *builder, struct draft *class) {
  if (class->class.is_abstract || class->class.birth)
    return;
  const struct method *constructor = only_beginning(builder, class, NULL);
  const struct method *initial =
      only_beginning(builder, class, symbol_for(&builder->compiler, "initial"));
  if (initial && initial->parameters.count > 0 &&
      initial->parameters.count != birth_parameters(constructor, initial).count)
    REJECT(builder, initial->name.span,
           "`initial` takes the arguments of the constructor, or none at all");
  (void)birth_for(builder, class, constructor, initial);
}

/* The procedures that one constraint runs. */
struct inspection {
  struct builder *builder;
  const char *constraint;
  ARRAY(const struct procedure *) procedures;
};

static _Noreturn void reject_deed(const struct inspection *inspection, struct span span,
                                  const char *deed) {
  REJECT(inspection->builder, span, "`%s` only says whether a message must wait, so it cannot %s",
         inspection->constraint, deed);
}

static void include(struct inspection *inspection, const struct procedure *procedure) {
  for (size_t i = 0; i < inspection->procedures.count; i++)
    if (inspection->procedures.items[i] == procedure)
      return;
  APPEND(&inspection->builder->compiler, &inspection->procedures, procedure);
}

static void inspect_block(struct inspection *inspection, const struct statement *statement) {
  for (; statement; statement = statement->next) {
    if (statement->place && statement->variable->address.area == AREA_SLICE)
      reject_deed(inspection, statement->span, "assign a state variable");
    if (statement->kind == STATEMENT_SEND)
      reject_deed(inspection, statement->span, "send");
    if (statement->kind == STATEMENT_CREATE)
      reject_deed(inspection, statement->span, "create a rebec");
    if (statement->kind == STATEMENT_CHOOSE)
      reject_deed(inspection, statement->span, "make a choice");
    if (statement->kind == STATEMENT_CALL)
      include(inspection, statement->procedure);
    inspect_block(inspection, statement->body);
    inspect_block(inspection, statement->alternative);
  }
}

static void demand_purity(struct builder *builder, const struct procedure *constraint) {
  struct inspection inspection = {builder, .constraint = constraint->name};
  include(&inspection, constraint);
  for (size_t i = 0; i < inspection.procedures.count; i++) {
    const struct procedure *procedure = inspection.procedures.items[i];
    const struct span sender = ((const struct errand *)procedure)->use_of_sender;
    if (sender.source)
      reject_deed(&inspection, sender, "read `sender`");
    inspect_block(&inspection, procedure->body);
  }
}

/* The server that a method named `m_disabled` is about, or NULL if no server is named `m`. */
static const struct method *constrained_server(struct builder *builder, method_array methods,
                                               const struct method *method) {
  static const char suffix[] = "_disabled";
  const char *name = method->name.symbol->text;
  const size_t length = strlen(name) - MIN(strlen(name), strlen(suffix));
  if (strcmp(name + length, suffix) != 0)
    return NULL;
  struct method wanted = *method;
  wanted.name.symbol = vd__intern(&builder->compiler, name, length);
  bool has_namesake = false;
  for (size_t i = 0; i < methods.count; i++) {
    const struct method *server = methods.items[i];
    if (server->selector && methods_are_alike(server, &wanted))
      return server;
    has_namesake |= server->selector && server->name.symbol == wanted.name.symbol;
  }
  if (has_namesake)
    REJECT(builder, method->name.span, "`%s` must have the parameters of the message server `%s`",
           name, wanted.name.symbol->text);
  return NULL;
}

void find_constraints(struct builder *builder, struct draft *class) {
  const method_array methods = methods_of(builder, &class->class);
  class->class.constraints =
      NEW_ARRAY(&builder->compiler, const struct procedure *, builder->model->selectors.count);
  for (size_t i = 0; i < methods.count; i++) {
    const struct method *method = methods.items[i];
    const struct method *server = constrained_server(builder, methods, method);
    if (!server)
      continue;
    if (!method->result || method->result->kind != TYPE_BOOL)
      REJECT(builder, method->name.span,
             "`%s` says whether `%s` must wait, so it is a `boolean` method",
             method->name.symbol->text, server->name.symbol->text);
    const struct procedure *constraint = procedure_in(builder, class, method);
    demand_purity(builder, constraint);
    class->class.constraints[server->selector->number] = constraint;
  }
}

bool defines_compute(struct builder *builder) {
  for (size_t i = 0; i < builder->classes.count; i++)
    for (size_t j = 0; j < builder->classes.items[i]->methods.count; j++)
      if (is_named(builder->classes.items[i]->methods.items[j]->name, UNINTERPRETED_NAME))
        return true;
  return false;
}

struct operand apply_compute(struct builder *builder, operand_array arguments, struct span span) {
  if (!builder->model->is_open)
    REJECT(builder, span,
           "only `vedette prove` leaves `compute` uninterpreted: define it in the class, as in "
           "`int compute(int x) { return x; }`");
  struct expression call = {.kind = EXPRESSION_CALL, .type = &int_type, .span = span};
  for (size_t i = 0; i < arguments.count; i++) {
    const struct expression *value = need_value(builder, arguments.items[i]).value;
    APPEND(&builder->compiler, &call.items, value);
  }
  call.function = vd__uninterpreted(&builder->compiler, span, &call.items, &int_type);
  call.left = call.function->body;
  call.variable = new_variable(builder, NULL, &int_type, span).value->variable;
  call.address = call.variable->address;
  return make(builder, &int_type, call);
}
