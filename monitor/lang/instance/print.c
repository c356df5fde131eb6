/* Prints the keys, states and variables of an instance, for a report. */
#include "monitor/lang/instance/state.h"

static void print_named(struct text *out, bool is_first, const char *name, const struct type *type,
                        const union word *value, struct namer *namer) {
  vd__text_printf(out, "%s%s = ", is_first ? "" : ", ", name);
  vd__value_print(out, type, value, namer);
}

void vd__slice_print_key(struct text *out, const struct spec *spec, const struct slice *slice,
                         struct namer *namer) {
  for (size_t i = 0; i < spec->automaton->keys.count; i++) {
    const struct variable *key = spec->automaton->keys.items[i];
    print_named(out, i == 0, key->name, key->type, slice->words + key->address.offset, namer);
  }
}

void vd__print_state_parameters(struct text *out, const struct slice *slice, struct namer *namer) {
  const struct type *type = slice->state->parameters;
  for (size_t i = 0; type && i < type->fields.count; i++) {
    const struct field *field = &type->fields.items[i];
    print_named(out, i == 0, field->name, field->type, slice->words + field->first_word, namer);
  }
}

static bool have_same_state(const struct slice *a, const struct slice *b) {
  const struct type *parameters = a->state->parameters;
  return a->state == b->state && !a->pending == !b->pending &&
         (!parameters || vd__value_equal(parameters, a->words, b->words));
}

static void print_state(struct text *out, const struct slice *slice, struct namer *namer) {
  const struct type *type = slice->state->parameters;
  vd__text_add(out, slice->state->name);
  for (size_t i = 0; type && i < type->fields.count; i++) {
    const struct field *field = &type->fields.items[i];
    vd__text_add(out, i > 0 ? ", " : "(");
    vd__value_print(out, field->type, slice->words + field->first_word, namer);
  }
  vd__text_add(out, type ? ")" : "");
  vd__text_add(out, slice->state->obligation && !slice->pending ? " (not pending)" : "");
}

/* `other` is NULL for all of it. */
static void print_slice(struct text *out, const variable_array *variables,
                        const struct slice *slice, const struct slice *other, struct namer *namer) {
  const size_t start = out->length;
  if (slice->state->name && !(other && have_same_state(slice, other)))
    print_state(out, slice, namer);
  for (size_t i = 0; i < variables->count; i++) {
    const struct variable *variable = variables->items[i];
    const uint32_t offset = variable->address.offset;
    if (variable->name &&
        !(other && vd__value_equal(variable->type, slice->words + offset, other->words + offset)))
      print_named(out, out->length == start, variable->name, variable->type, slice->words + offset,
                  namer);
  }
}

void vd__instance_print(struct text *out, const struct instance *instance,
                        const struct instance *other, struct namer *namer) {
  for (uint32_t i = 0; i < slice_count(instance); i++) {
    vd__text_add(out, i > 0 ? "; " : "");
    print_slice(out, &instance->automaton->variables, slice_at(instance, i),
                other ? other->slice : NULL, namer);
  }
  vd__text_add(out, slice_count(instance) == 0 ? "no key is in use" : "");
}
