/* Prints a model's classes as .vd declarations, and compiles those. */
#include "tools/rebeca/schema.h"

#include <stdlib.h>

#include "base/table.h"
#include "monitor/lang/resolve.h"
#include "tools/out_of_memory.h"

struct printer {
  struct text out;
  const struct model *model;
  const struct schema *written; /* or NULL */
  struct table records;         /* those of its types that have been used */
};

static void print_class_name(struct text *out, const struct rebeca_class *class) {
  vd__text_printf(out, "%s%s", class->type.name, vd__is_type_keyword(class->type.name) ? "_" : "");
}

static void print_type(struct text *out, const struct type *type) {
  static const char *const words[] = {
      [TYPE_INT] = "int",     [TYPE_RANGE] = "int",   [TYPE_BOOL] = "bool",
      [TYPE_FLOAT] = "float", [TYPE_ENUM] = "string", [TYPE_REFERENCE] = ANY_REBEC};
  if (type->kind == TYPE_ARRAY) {
    vd__text_add(out, "list<");
    print_type(out, type->item);
    vd__text_add(out, ">");
  } else if (class_of_type(type)) {
    print_class_name(out, class_of_type(type));
  } else {
    vd__text_add(out, words[type->kind]);
  }
}

/* One that has the name of an earlier one gets its place as a suffix. */
static void print_field(struct text *out, const variable_array *variables, size_t place) {
  const struct variable *variable = variables->items[place];
  bool is_repeat = false;
  for (size_t i = 0; i < place; i++)
    is_repeat |= variables->items[i]->name && !strcmp(variables->items[i]->name, variable->name);
  vd__text_add(out, variable->name);
  if (is_repeat)
    vd__text_printf(out, "_%zu", place + 1);
  vd__text_add(out, ": ");
  print_type(out, variable->type);
}

/* Whether the variables are named `field_part` after the parts of a record, and have their types.
 */
static bool spell_out(const struct field *field, const struct variable *const *variables,
                      size_t count) {
  const struct fields *parts = &field->type->fields;
  bool is_alike = field->type->kind == TYPE_RECORD && parts->count <= count;
  for (size_t i = 0; is_alike && i < parts->count; i++) {
    struct text wanted = {0};
    struct text given = {0};
    vd__text_printf(&wanted, "%s_%s ", field->name, parts->items[i].name);
    vd__type_print(&wanted, parts->items[i].type);
    vd__text_printf(&given, "%s ", variables[i]->name);
    print_type(&given, variables[i]->type);
    is_alike = !wanted.failed && !given.failed && strcmp(wanted.bytes, given.bytes) == 0;
    vd__text_free(&wanted);
    vd__text_free(&given);
  }
  return is_alike;
}

/* `written` has the same parameters as a .vd file declares them, or is NULL. */
static void print_parameters(struct printer *printer, const struct procedure *procedure,
                             size_t count, const struct fields *written) {
  struct text *out = &printer->out;
  vd__text_add(out, "(");
  for (size_t i = 0, place = 0; i < count; place++) {
    const struct field *field = written && place < written->count ? &written->items[place] : NULL;
    vd__text_add(out, i > 0 ? ", " : "");
    if (field && spell_out(field, procedure->variables.items + i, count - i)) {
      vd__text_printf(out, "%s: %s", field->name, field->type->name);
      out->failed |= !vd__table_put(&printer->records, (uintptr_t)field->type, NULL);
      i += field->type->fields.count;
    } else {
      print_field(out, &procedure->variables, i++);
    }
  }
  vd__text_add(out, ")");
}

static void print_records(struct printer *printer) {
  for (size_t i = 0; printer->written && i < printer->written->type_count; i++)
    if (table_find(&printer->records, (uintptr_t)printer->written->types[i]))
      vd__named_type_print(&printer->out, printer->written->types[i]);
}

/* Whether some class that is `a` is `b` too. */
static bool overlap(const struct model *model, const struct rebeca_class *a,
                    const struct rebeca_class *b) {
  for (size_t i = 0; i < model->classes.count; i++)
    if (class_is(model->classes.items[i], a) && class_is(model->classes.items[i], b))
      return true;
  return false;
}

static bool are_served_together(const struct model *model, size_t a, size_t b) {
  for (size_t i = 0; i < model->classes.count; i++)
    if (model->classes.items[i]->servers[a] && model->classes.items[i]->servers[b])
      return true;
  return false;
}

/* An overload gets its place among its namesakes as a suffix. */
static void print_message_name(struct text *out, const struct model *model, size_t selector) {
  const char *name = model->selectors.items[selector]->name;
  size_t place = 1;
  bool is_overload = false;
  for (size_t i = 0; i < selector; i++) {
    if (strcmp(model->selectors.items[i]->name, name) != 0)
      continue;
    place++;
    is_overload |= are_served_together(model, i, selector);
  }
  vd__text_add(out, name);
  if (is_overload)
    vd__text_printf(out, "_%zu", place);
}

/* No two interfaces of an actor may declare one message, so only the topmost does. */
static bool is_declared_by_interface(const struct model *model, const struct rebeca_class *class,
                                     size_t selector) {
  if (!class->is_abstract || !class->servers[selector])
    return false;
  for (size_t i = 0; i < model->classes.count; i++) {
    const struct rebeca_class *other = model->classes.items[i];
    if (other->is_abstract && other->servers[selector] && !class_is(other, class) &&
        overlap(model, class, other))
      return false;
  }
  return true;
}

static bool declares(const struct model *model, const struct rebeca_class *class, size_t selector) {
  if (class->is_abstract)
    return is_declared_by_interface(model, class, selector);
  for (size_t i = 0; i < class->ancestors.count; i++)
    if (is_declared_by_interface(model, class->ancestors.items[i], selector))
      return false;
  return class->servers[selector] != NULL;
}

static void print_heading_of_actor(struct printer *printer, const struct rebeca_class *class,
                                   const struct protocol *written) {
  struct text *out = &printer->out;
  if (class->birth_parameter_count > 0)
    print_parameters(printer, class->birth, class->birth_parameter_count,
                     written ? &written->parameters : NULL);
  vd__text_add(out, " is " ANY_REBEC);
  for (size_t i = 0; i < class->ancestors.count; i++) {
    if (!class->ancestors.items[i]->is_abstract)
      continue;
    vd__text_add(out, ", ");
    print_class_name(out, class->ancestors.items[i]);
  }
}

static void print_class(struct printer *printer, const struct rebeca_class *class) {
  struct text *out = &printer->out;
  const struct model *model = printer->model;
  const struct protocol *written =
      printer->written ? vd__schema_protocol(printer->written, class->type.name) : NULL;
  vd__text_add(out, class->is_abstract ? "interface " : "actor ");
  print_class_name(out, class);
  if (!class->is_abstract)
    print_heading_of_actor(printer, class, written);
  vd__text_add(out, " {\n");
  for (size_t i = 0; i < model->selectors.count; i++) {
    if (!declares(model, class, i))
      continue;
    const struct selector *selector = model->selectors.items[i];
    const struct message *message = written ? vd__protocol_message(written, selector->name) : NULL;
    print_message_name(out, model, i);
    print_parameters(printer, class->servers[i], selector->parameter_count,
                     message ? &message->parameters : NULL);
    vd__text_add(out, "\n");
  }
  for (size_t i = 0; !class->is_abstract && i < class->variables.count; i++) {
    if (!is_probe(class->variables.items[i]))
      continue;
    vd__text_add(out, "probe ");
    print_field(out, &class->variables, i);
    vd__text_add(out, "\n");
  }
  vd__text_add(out, "}\n");
}

/* False if memory ran out. */
static bool find_messages(struct model_schema *schema) {
  const struct model *model = schema->model;
  const size_t count = model->selectors.count;
  struct text name = {0};
  schema->messages = calloc(model->classes.count * count + 1, sizeof(const struct message *));
  for (size_t selector = 0; schema->messages && !name.failed && selector < count; selector++) {
    vd__text_clear(&name);
    print_message_name(&name, model, selector);
    for (size_t i = 0; i < model->classes.count; i++)
      schema->messages[i * count + selector] = vd__protocol_message(
          protocol_of_class(schema, model->classes.items[i]), vd__text_string(&name));
  }
  const bool has_memory = schema->messages && !name.failed;
  vd__text_free(&name);
  return has_memory;
}

bool model_schema_open(struct model_schema *schema, const struct model *model,
                       const struct schema *written, struct text *error) {
  struct printer printer = {.model = model, .written = written};
  struct text *text = &printer.out;
  *schema = (struct model_schema){.model = model};
  for (size_t i = 0; i < model->classes.count; i++)
    print_class(&printer, model->classes.items[i]);
  vd__text_add(text, "interface " ANY_REBEC " {}\n");
  print_records(&printer);
  if (text->failed)
    (void)fail_for_memory(error);
  else
    schema->unit = vd__unit_parse("the model's classes", text->bytes, text->length, NULL, error);
  vd__text_free(text);
  vd__table_free(&printer.records);
  return schema->unit && (find_messages(schema) || fail_for_memory(error));
}

void model_schema_close(struct model_schema *schema) {
  vd__unit_free(schema->unit);
  free(schema->messages);
}
