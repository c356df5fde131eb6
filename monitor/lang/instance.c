/* Works on the whole state of an instance: copies, encodes and frees it, and lists what it owes. */
#include <stdlib.h>
#include <string.h>

#include "monitor/lang/instance_state.h"

struct instance *vd__instance_copy(const struct instance *instance) {
  const struct automaton *automaton = instance->automaton;
  const size_t size =
      sizeof *instance + (automaton->widths[0] + automaton->widths[1]) * sizeof(union word);
  struct instance *copy = malloc(size);
  if (!copy)
    return NULL;
  memcpy(copy, instance, size);
  copy->heap.spares = NULL;
  bool is_whole = vd__ring_detach(&copy->heap, &copy->pending);
  if (copy->state->parameters)
    is_whole &= vd__value_detach(&copy->heap, copy->state->parameters, copy->words);
  for (size_t i = 0; i < automaton->variables.count; i++) {
    const struct variable *variable = automaton->variables.items[i];
    is_whole &=
        vd__value_detach(&copy->heap, variable->type, copy->words + variable->address.offset);
  }
  if (is_whole)
    return copy;
  vd__instance_free(copy);
  return NULL;
}

void vd__instance_encode(const struct instance *instance, struct text *out) {
  const variable_array *variables = &instance->automaton->variables;
  const struct state *state = instance->state;
  vd__text_append(out, (const char *)&state->index, sizeof state->index);
  if (state->parameters)
    vd__value_encode(out, state->parameters, instance->words);
  for (size_t i = 0; i < variables->count; i++)
    vd__value_encode(out, variables->items[i]->type,
                     instance->words + variables->items[i]->address.offset);
}

void vd__instance_free(struct instance *instance) {
  if (!instance)
    return;
  const variable_array *variables = &instance->automaton->variables;
  vd__ring_close_all(&instance->heap, &instance->pending);
  if (instance->state->parameters)
    vd__value_release(&instance->heap, instance->state->parameters, instance->words);
  for (size_t i = 0; i < variables->count; i++)
    vd__value_release(&instance->heap, variables->items[i]->type,
                      instance->words + variables->items[i]->address.offset);
  vd__heap_free(&instance->heap);
  free(instance);
}

void vd__print_state_parameters(struct text *out, const struct instance *instance,
                                struct namer *namer) {
  const struct type *type = instance->state->parameters;
  if (!type)
    return;
  for (const struct field *field = type->fields.items; field < end_of_fields(type); field++) {
    vd__text_printf(out, "%s%s = ", field->first_word > 0 ? ", " : "", field->name);
    vd__value_print(out, field->type, instance->words + field->first_word, namer);
  }
}

/* One open obligation: a copy of an entry, or with neither `obligation` nor `member` the state. */
struct debt {
  const struct opening *opening;
  const struct obligation *obligation;
  const union word *member;
};

struct audit {
  const struct instance *instance;
  struct witness *witness;
  ARRAY(struct debt) debts;
};

static void report_debt(const struct audit *audit, struct debt debt) {
  const struct state *state = audit->instance->state;
  struct namer *namer = audit->witness->namer;
  struct text message = {0};
  struct text values = {0};
  if (debt.obligation) {
    const struct variable *variable = debt.obligation->variable;
    vd__text_printf(&message, "eventually empty %s failed: ", variable->name);
    vd__value_print(&message, member_type(variable->type), debt.member, namer);
    vd__text_add(&message, " is still there");
  } else {
    vd__text_printf(&message, "state %s is still pending", state->name);
    vd__print_state_parameters(&values, audit->instance, namer);
  }
  const struct failure failure = {
      .kind = FAILURE_OBLIGATION,
      .blame = BLAME_COMPONENT,
      .span = debt.obligation ? debt.obligation->span : state->span,
      .since = debt.opening->has_note ? &debt.opening->note : NULL,
  };
  vd__report_failure(audit->witness, failure, &message, &values);
}

/* With no memory to sort them in, debts are reported out of order rather than not at all. */
static void list_debts(struct audit *audit, const struct opening *ring, struct debt debt) {
  while ((debt.opening = ring_next(ring, debt.opening)))
    if (!ARRAY_PUSH(&audit->debts, debt))
      report_debt(audit, debt);
}

static int compare_debts(const void *left, const void *right) {
  const uint64_t a = ((const struct debt *)left)->opening->sequence;
  const uint64_t b = ((const struct debt *)right)->opening->sequence;
  return (a > b) - (a < b);
}

void vd__instance_report_obligations(const struct instance *instance, struct witness *witness) {
  const struct automaton *automaton = instance->automaton;
  struct audit audit = {.instance = instance, .witness = witness};
  list_debts(&audit, instance->pending, (struct debt){0});
  for (size_t i = 0; i < automaton->obligations.count; i++) {
    const struct obligation *obligation = automaton->obligations.items[i];
    if (!obligation->variable)
      continue;
    struct collection *owed = instance->words[obligation->variable->address.offset].collection;
    for (uint32_t j = 0; j < entry_count(owed); j++) {
      const union word *entry = entry_at(owed, j);
      list_debts(&audit, entry[owed->ring_offset].ring,
                 (struct debt){.obligation = obligation, .member = entry});
    }
  }
  if (audit.debts.count > 1)
    qsort(audit.debts.items, audit.debts.count, sizeof(struct debt), compare_debts);
  for (size_t i = 0; i < audit.debts.count; i++)
    report_debt(&audit, audit.debts.items[i]);
  free(audit.debts.items);
}
