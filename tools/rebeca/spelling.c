/* Tries suffixes until a name is free. */
#include "tools/rebeca/spelling.h"

#include <stdlib.h>

#include "monitor/lang/typing/resolve.h"

/* NULL if memory ran out. */
static const char *keep_candidate(struct spelling *spelling) {
  const struct text *candidate = &spelling->candidate;
  return candidate->failed
             ? NULL
             : vd__arena_string(&spelling->arena, candidate->bytes, candidate->length);
}

static const char *add_number(struct text *candidate, const char *name, size_t number) {
  vd__text_clear(candidate);
  vd__text_printf(candidate, "%s_%zu", name, number);
  return vd__text_string(candidate);
}

bool has_class(const struct spelling *spelling, const char *name) {
  for (size_t i = 0; i < spelling->model->classes.count; i++)
    if (strcmp(spelling->classes[i], name) == 0)
      return true;
  return false;
}

static bool name_classes(struct spelling *spelling) {
  const size_t count = spelling->model->classes.count;
  struct text *candidate = &spelling->candidate;
  for (size_t i = 0; i < count; i++)
    spelling->classes[i] = spelling->model->classes.items[i]->type.name;
  for (const char **name = spelling->classes; name < spelling->classes + count; name++) {
    if (!vd__is_type_keyword(*name) && !vd__is_builtin_value(&(struct symbol){.text = *name}))
      continue;
    vd__text_clear(candidate);
    vd__text_add(candidate, *name);
    while (!candidate->failed && has_class(spelling, candidate->bytes))
      vd__text_add(candidate, "_");
    *name = keep_candidate(spelling);
    if (!*name)
      return false;
  }
  return true;
}

/* Whether some class that is `a` is `b` too. */
static bool overlap(const struct model *model, const struct rebeca_class *a,
                    const struct rebeca_class *b) {
  for (size_t i = 0; i < model->classes.count; i++)
    if (class_is(model->classes.items[i], a) && class_is(model->classes.items[i], b))
      return true;
  return false;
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

bool class_declares(const struct model *model, const struct rebeca_class *class, size_t selector) {
  if (class->is_abstract)
    return is_declared_by_interface(model, class, selector);
  for (size_t i = 0; i < class->ancestors.count; i++)
    if (is_declared_by_interface(model, class->ancestors.items[i], selector))
      return false;
  return class->servers[selector] != NULL;
}

static const char **messages_of(const struct spelling *spelling, const struct rebeca_class *class) {
  return spelling->messages + (class->number - 1) * spelling->model->selectors.count;
}

const char *message_name(const struct spelling *spelling, const struct rebeca_class *class,
                         size_t selector) {
  return messages_of(spelling, class)[selector];
}

/* Whether what `owner` declares is among the messages of `class`. */
static bool inherits_from(const struct rebeca_class *class, const struct rebeca_class *owner) {
  return class == owner || (owner->is_abstract && class_is(class, owner));
}

/* A name with a suffix also gives way to a message that has yet to be given its own. */
static bool is_taken(const struct spelling *spelling, const struct rebeca_class *owner,
                     const char *name, bool has_suffix) {
  const struct model *model = spelling->model;
  for (size_t i = 0; i < model->classes.count; i++) {
    const struct rebeca_class *class = model->classes.items[i];
    if (!inherits_from(class, owner))
      continue;
    for (size_t selector = 0; selector < model->selectors.count; selector++) {
      const char *other = message_name(spelling, class, selector);
      if (!other && has_suffix && class->servers[selector])
        other = model->selectors.items[selector]->name;
      if (other && strcmp(other, name) == 0)
        return true;
    }
  }
  return false;
}

static bool name_message(struct spelling *spelling, const struct rebeca_class *owner,
                         size_t selector) {
  const struct model *model = spelling->model;
  const char *own = model->selectors.items[selector]->name;
  const char *name = own;
  for (size_t number = 2; is_taken(spelling, owner, name, name != own); number++)
    name = add_number(&spelling->candidate, own, number);
  name = name == own ? own : keep_candidate(spelling);
  for (size_t i = 0; i < model->classes.count; i++)
    if (inherits_from(model->classes.items[i], owner))
      messages_of(spelling, model->classes.items[i])[selector] = name;
  return name != NULL;
}

/* Of those that it declares and that have no name, the first in the file; else the count of all. */
static size_t next_message(const struct spelling *spelling, const struct rebeca_class *class) {
  const size_t count = spelling->model->selectors.count;
  size_t first = count;
  for (size_t i = 0; i < count; i++)
    if (class->servers[i] && !message_name(spelling, class, i) &&
        (first == count || class->servers[i]->span.offset < class->servers[first]->span.offset) &&
        class_declares(spelling->model, class, i))
      first = i;
  return first;
}

static bool name_messages(struct spelling *spelling, bool of_interfaces) {
  const struct model *model = spelling->model;
  for (size_t i = 0; i < model->classes.count; i++) {
    const struct rebeca_class *class = model->classes.items[i];
    if (class->is_abstract != of_interfaces)
      continue;
    for (size_t next; (next = next_message(spelling, class)) < model->selectors.count;)
      if (!name_message(spelling, class, next))
        return false;
  }
  return true;
}

/* Interfaces choose first, since a name of theirs must be free in all their classes. */
bool spelling_open(struct spelling *spelling, const struct model *model) {
  const size_t count = model->classes.count;
  *spelling = (struct spelling){
      .model = model,
      .classes = calloc(count + 1, sizeof(const char *)),
      .messages = calloc(count * model->selectors.count + 1, sizeof(const char *))};
  return spelling->classes && spelling->messages && name_classes(spelling) &&
         name_messages(spelling, true) && name_messages(spelling, false);
}

void spelling_close(struct spelling *spelling) {
  free(spelling->classes);
  free(spelling->messages);
  vd__arena_free(&spelling->arena);
  vd__text_free(&spelling->candidate);
}

static size_t count_named(struct field_list fields, const char *name) {
  size_t count = 0;
  for (size_t i = 0; i < fields.count; i++)
    count += fields.items[i]->name && strcmp(fields.items[i]->name, name) == 0;
  return count;
}

bool has_field(struct field_list fields, const char *name) {
  return count_named(fields, name) > 0;
}

/* Each earlier namesake has used up one of the free names. */
void spell_field(struct text *out, struct field_list fields, size_t place) {
  const char *own = fields.items[place]->name;
  const char *name = own;
  struct text candidate = {0};
  size_t namesakes = count_named((struct field_list){fields.items, place}, own);
  for (size_t number = 2; namesakes > 0; number++) {
    name = add_number(&candidate, own, number);
    namesakes -= !has_field(fields, name);
  }
  vd__text_add(out, name);
  out->failed |= candidate.failed;
  vd__text_free(&candidate);
}
