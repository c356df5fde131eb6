/* Finds the finite domain of a field or a variable, in its type and on the command line. */
#include <inttypes.h>
#include <stdlib.h>

#include "monitor/lang/typing/types.h"
#include "tools/lts/action.h"
#include "tools/network/assembly.h"

static bool is_about(const char *definition, const char *owner, const char *name) {
  const size_t skipped = owner ? strlen(owner) + 1 : 0;
  return name &&
         (!owner ||
          (strncmp(definition, owner, skipped - 1) == 0 && definition[skipped - 1] == '.')) &&
         strncmp(definition + skipped, name, strlen(name)) == 0 &&
         definition[skipped + strlen(name)] == '=';
}

/* The last that has the most exact name, or NULL. */
static const char *find_definition(struct assembly *assembly, struct naming naming) {
  const char *const names[][2] = {{naming.owner, naming.name},
                                  {naming.alias_owner, naming.alias},
                                  {NULL, naming.name},
                                  {NULL, naming.alias}};
  const char *found = NULL;
  for (size_t i = COUNT_OF(names); i-- > 0;) {
    for (size_t j = 0; j < assembly->request.definition_count; j++) {
      struct definition *definition = &assembly->request.definitions[j];
      if (!is_about(definition->text, names[i][0], names[i][1]))
        continue;
      definition->is_used = true;
      found = definition->text;
    }
  }
  return found;
}

static _Noreturn void refuse_definition(struct assembly *assembly, const char *definition,
                                        const char *problem, const struct type *type) {
  const uint32_t start = (uint32_t)(strchr(definition, '=') + 1 - definition);
  const struct source source = {"-D", definition, .length = strlen(definition)};
  REFUSE(assembly, (struct span){&source, start, (uint32_t)source.length - start, 1}, "%s `%s`",
         problem, vd__spell_type(&assembly->compiler, type));
}

static struct domain interval(const struct type *type, int64_t low, int64_t high) {
  return (struct domain){type, (uint64_t)high - (uint64_t)low + 1, .low = low};
}

/* `1..3`, as far as it lies in the type. */
static bool read_interval(struct assembly *assembly, const char *definition,
                          const struct type *type, struct domain *domain) {
  int64_t low;
  int64_t high;
  int length = 0;
  /* NOLINTNEXTLINE(cert-err34-c): a number that is too large becomes the largest. */
  (void)sscanf(strchr(definition, '=') + 1, "%" SCNd64 " .. %" SCNd64 " %n", &low, &high, &length);
  if (length == 0 || strchr(definition, '=')[length + 1] != '\0' || !is_integer(type))
    return false;
  if (MAX(low, type->low) > MIN(high, type->high))
    refuse_definition(assembly, definition, "this has no value of type", type);
  *domain = interval(type, MAX(low, type->low), MIN(high, type->high));
  return true;
}

/* `a,b,c`, perhaps in braces. */
static struct domain read_values(struct assembly *assembly, const char *definition,
                                 const struct type *type) {
  struct compiler *compiler = &assembly->compiler;
  const char *list = strchr(definition, '=') + 1;
  const bool has_braces = list[0] == '{' && list[strlen(list) - 1] == '}';
  vd__text_printf(&compiler->scratch, "set(%.*s)", (int)strlen(list) - 2 * has_braces,
                  list + has_braces);
  struct action_parts parts = {0};
  const bool is_split = action_split(&parts, bytes_of(vd__keep_scratch(compiler)));
  union word *items = vd__arena_allocate(&compiler->arena,
                                         (parts.arguments.count + 1) * type->width * sizeof *items);
  struct domain domain = {type, .items = items};
  bool is_read = is_split && items;
  for (size_t i = 0; is_read && i < parts.arguments.count; i++) {
    union word *value = items + domain.count * type->width;
    is_read = lexicon_read(&assembly->result->lexicon, type, parts.arguments.items[i], value);
    domain.count += is_read && !domain_has(&domain, value);
  }
  free(parts.arguments.items);
  demand_memory(assembly, is_split && items);
  if (!is_read || domain.count == 0)
    refuse_definition(assembly, definition,
                      is_integer(type)
                          ? "expected a range such as `1..3`, or values with commas, of type"
                          : "expected values with commas, of type",
                      type);
  return domain;
}

static struct domain read_domain(struct assembly *assembly, const char *definition,
                                 const struct type *type) {
  struct domain domain;
  return read_interval(assembly, definition, type, &domain)
             ? domain
             : read_values(assembly, definition, type);
}

/* `3` is for none to three. */
static struct domain read_sizes(struct assembly *assembly, const char *definition) {
  const struct type *type = vd__range_type(&assembly->compiler, 0, LIMIT_ACTIONS);
  const struct domain sizes = read_domain(assembly, definition, type);
  return sizes.items && sizes.count == 1 ? interval(type, 0, sizes.items->integer) : sizes;
}

/* `2` is for Client1 and Client2. */
static struct domain read_actors(struct assembly *assembly, const char *definition,
                                 const struct type *type) {
  char *end;
  const long count = strtol(strchr(definition, '=') + 1, &end, 10);
  if (*end != '\0' || count < 1 || count > LIMIT_MEMBERS)
    return read_values(assembly, definition, type);
  union word *items = NEW_ARRAY(&assembly->compiler, union word, (size_t)count);
  for (long i = 0; i < count; i++) {
    vd__text_printf(&assembly->compiler.scratch, "%s%ld", type->protocol->name, i + 1);
    items[i] =
        lexicon_name(&assembly->result->lexicon, bytes_of(vd__keep_scratch(&assembly->compiler)));
  }
  return (struct domain){type, (uint64_t)count, .items = items};
}

struct domain domain_of_actors(struct assembly *assembly, const struct protocol *protocol) {
  const struct type *type = vd__reference_type(&assembly->compiler, protocol);
  const char *definition = find_definition(assembly, (struct naming){.name = protocol->name});
  if (definition)
    return read_actors(assembly, definition, type);
  ARRAY(union word) members = {0};
  for (size_t i = 0; i < assembly->leaves.count; i++) {
    const struct locals *locals = &assembly->leaves.items[i]->process->locals;
    if (locals->spec->subject && vd__protocol_is(locals->spec->subject, protocol))
      APPEND(&assembly->compiler, &members, (union word){.bits = locals->creation.to.id});
  }
  return (struct domain){type, members.count, .items = members.items};
}

static struct domain domain_of_record(struct assembly *assembly, const struct type *type) {
  const size_t count = type->fields.count;
  struct domain *domains = NEW_ARRAY(&assembly->compiler, struct domain, count);
  for (size_t i = 0; i < count; i++) {
    const struct field *field = &type->fields.items[i];
    domains[i] = domain_of(assembly, field->type, (struct naming){type->name, .name = field->name});
    if (domains[i].count == 0)
      return (struct domain){.type = type};
  }
  ARRAY(union word) items = {0};
  uint64_t total = 0;
  for (struct odometer odometer = odometer_make(assembly, domains, count, type->span);
       odometer_next(&odometer); total++)
    for (uint32_t i = 0; i < type->width; i++)
      APPEND(&assembly->compiler, &items, odometer.values[i]);
  return (struct domain){type, total, .items = items.items};
}

/* All the lists of the given lengths. */
static struct domain domain_of_lists(struct assembly *assembly, const char *definition,
                                     const struct type *type) {
  const struct domain lengths = read_sizes(assembly, definition);
  const struct domain element = domain_of(assembly, type->element, (struct naming){0});
  const uint32_t width = type->element->width;
  if (element.count == 0)
    refuse_definition(assembly, definition, "these lists also need a domain for", type->element);
  ARRAY(union word) lists = {0};
  for (uint64_t i = 0; i < lengths.count; i++) {
    union word length;
    domain_get(&lengths, i, &length);
    struct domain *domains = NEW_ARRAY(&assembly->compiler, struct domain, length.bits + 1);
    for (uint64_t j = 0; j < length.bits; j++)
      domains[j] = element;
    for (struct odometer odometer = odometer_make(assembly, domains, length.bits, (struct span){0});
         odometer_next(&odometer);) {
      struct collection *list = vd__list_create(&assembly->result->lexicon.heap, type, length.bits);
      demand_memory(assembly, list != NULL);
      for (uint32_t j = 0; j < length.bits; j++)
        copy_words(entry_at(list, j), odometer.values + (size_t)j * width, width);
      APPEND(&assembly->compiler, &lists, (union word){.collection = list});
    }
  }
  return (struct domain){type, lists.count, .items = lists.items};
}

struct domain domain_of(struct assembly *assembly, const struct type *type, struct naming naming) {
  const char *of_type =
      type->kind == TYPE_REFERENCE || type->kind == TYPE_RANGE
          ? NULL
          : find_definition(assembly,
                            (struct naming){.name = vd__spell_type(&assembly->compiler, type)});
  const char *own = find_definition(assembly, naming);
  const char *definition = own ? own : of_type;
  if (type->kind == TYPE_REFERENCE && type->protocol)
    return definition ? read_actors(assembly, definition, type)
                      : domain_of_actors(assembly, type->protocol);
  if (definition)
    return type->kind == TYPE_LIST && !strchr(definition, '[')
               ? domain_of_lists(assembly, definition, type)
               : read_domain(assembly, definition, type);
  if (type->kind == TYPE_RECORD)
    return domain_of_record(assembly, type);
  if (type->kind == TYPE_RANGE || type->kind == TYPE_ENUM)
    return interval(type, type->low, type->high);
  return type->kind == TYPE_BOOL ? interval(type, 0, 1) : (struct domain){.type = type};
}

struct domain domain_of_variable(struct assembly *assembly, const struct type *type,
                                 struct naming naming) {
  const char *definition = find_definition(assembly, naming);
  if (!definition)
    return (struct domain){.type = type};
  if (!is_collection(type))
    return read_domain(assembly, definition, type);
  return type->key && is_integer(type->element) ? read_domain(assembly, definition, type->element)
                                                : read_sizes(assembly, definition);
}

void domain_get(const struct domain *domain, uint64_t place, union word *value) {
  if (domain->items)
    copy_words(value, domain->items + place * domain->type->width, domain->type->width);
  else
    value->bits = (uint64_t)domain->low + place;
}

/* Nothing makes a new string or a new actor. */
bool is_finite(const struct type *type) {
  if (is_struct(type)) {
    for (const struct field *field = type->fields.items; field < end_of_fields(type); field++)
      if (!is_finite(field->type))
        return false;
    return true;
  }
  if (type->kind == TYPE_SET || type->kind == TYPE_MAP)
    return is_finite(type->element) && (!type->key || is_finite(type->key));
  return type->is_secret ||
         !(type->kind == TYPE_INT || type->kind == TYPE_FLOAT || is_collection(type));
}

/* NULL if there is none, as in what is no record. */
static const struct field *find_endless_field(struct assembly *assembly, const struct type *type) {
  for (size_t i = 0; type->kind == TYPE_RECORD && i < type->fields.count; i++) {
    const struct field *field = &type->fields.items[i];
    if (!domain_of(assembly, field->type, (struct naming){type->name, .name = field->name}).count)
      return field;
  }
  return NULL;
}

void refuse_for_domain(struct assembly *assembly, struct span span, const char *name,
                       const struct type *type) {
  for (const struct field *field; (field = find_endless_field(assembly, type));
       type = field->type) {
    span = field->span;
    name = field->name;
  }
  const bool is_actor = type->kind == TYPE_REFERENCE && type->protocol;
  REFUSE(assembly, span, "`%s` is `%s`, which has no finite domain: give one, as in `-D %s=%s`",
         name, vd__spell_type(&assembly->compiler, type), is_actor ? type->protocol->name : name,
         is_actor                  ? "2"
         : is_integer(type)        ? "1..3"
         : type->kind == TYPE_LIST ? "0..2"
         : is_text(type)           ? "a,b"
                                   : "1,2");
}

struct odometer odometer_make(struct assembly *assembly, const struct domain *domains, size_t count,
                              struct span span) {
  size_t width = 1;
  double total = 1;
  for (size_t i = 0; i < count; i++) {
    width += domains[i].type->width;
    total *= (double)domains[i].count;
  }
  if (total > LIMIT_ACTIONS)
    REFUSE(assembly, span, "this has %.3g values, and the limit is %d: narrow its domains", total,
           LIMIT_ACTIONS);
  return (struct odometer){domains, count, NEW_ARRAY(&assembly->compiler, uint64_t, count + 1),
                           NEW_ARRAY(&assembly->compiler, union word, width)};
}

/* The place after the last says whether it has begun. */
bool odometer_next(struct odometer *odometer) {
  size_t wheel = odometer->count;
  if (odometer->places[wheel]++ > 0) {
    while (wheel > 0 && ++odometer->places[wheel - 1] == odometer->domains[wheel - 1].count)
      odometer->places[--wheel] = 0;
    if (wheel == 0)
      return false;
  }
  union word *value = odometer->values;
  for (size_t i = 0; i < odometer->count; value += odometer->domains[i++].type->width)
    domain_get(&odometer->domains[i], odometer->places[i], value);
  return true;
}
