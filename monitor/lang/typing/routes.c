/* Infers, from where patterns have the parts of a key, how events find their slices. */
#include "monitor/lang/typing/typing.h"

static bool same_parts(variable_array a, variable_array b) {
  return a.count == b.count && memcmp(a.items, b.items, a.count * sizeof(struct variable *)) == 0;
}

static const struct type *type_of_parts(struct compiler *compiler, variable_array parts,
                                        struct span span) {
  if (parts.count == 1)
    return parts.items[0]->type;
  struct field *fields = NEW_ARRAY(compiler, struct field, parts.count);
  for (size_t i = 0; i < parts.count; i++)
    fields[i].type = parts.items[i]->type;
  return vd__struct_type(compiler, span, TYPE_TUPLE, fields, parts.count);
}

const struct index *vd__index_by(struct compiler *compiler, struct automaton *automaton,
                                 variable_array parts, struct span span) {
  for (size_t i = 0; i < automaton->indexes.count; i++)
    if (same_parts(automaton->indexes.items[i]->parts, parts))
      return automaton->indexes.items[i];
  if (automaton->indexes.count == LIMIT_INDEXES)
    vd__reject(compiler, span, "a spec's patterns may use at most %d different parts of its key",
               LIMIT_INDEXES - 1);
  const struct index *index = NEW(
      compiler, struct index, .number = (uint32_t)automaton->indexes.count, .parts = parts,
      .type = vd__collection_type(compiler, span, TYPE_MAP, type_of_parts(compiler, parts, span),
                                  vd__builtin_type("opaque")));
  APPEND(compiler, &automaton->indexes, index);
  automaton->frame_width = MAX(automaton->frame_width, index->type->key->width);
  return index;
}

static bool route_alike(const struct handler *a, const struct handler *b) {
  if (a->keys.count != b->keys.count || a->target != b->target ||
      (a->target == TARGET_CLASS && a->protocol != b->protocol))
    return false;
  for (size_t i = 0; i < a->keys.count; i++) {
    const struct binding *left = &a->keys.items[i];
    const struct binding *right = &b->keys.items[i];
    if (left->variable != right->variable || left->origin != right->origin ||
        left->offset != right->offset)
      return false;
  }
  return true;
}

void vd__add_route(struct compiler *compiler, struct automaton *automaton, struct trigger *trigger,
                   struct handler *handler) {
  size_t place = 0;
  while (place < trigger->routes.count &&
         !route_alike(trigger->routes.items[place].handler, handler))
    place++;
  if (place == LIMIT_ROUTES)
    vd__reject(compiler, handler->span, "patterns may take a key from one event in at most %d ways",
               LIMIT_ROUTES);
  handler->route = UINT32_C(1) << place;
  if (place < trigger->routes.count)
    return;
  trigger->is_direct =
      place == 0 && handler->keys.count == automaton->keys.count && handler->verb != VERB_DONE;
  variable_array parts = {0};
  for (size_t i = 0; i < handler->keys.count; i++)
    APPEND(compiler, &parts, handler->keys.items[i].variable);
  APPEND(compiler, &trigger->routes,
         (struct route){handler, parts.count > 0
                                     ? vd__index_by(compiler, automaton, parts, handler->span)
                                     : NULL});
}
