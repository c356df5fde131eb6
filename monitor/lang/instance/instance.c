/* Works on the whole of an instance: creates, copies, encodes and frees it. */
#include <stdlib.h>

#include "monitor/lang/instance/step.h"

/* Where the arrays are that follow an instance. */
struct layout {
  size_t timers;
  size_t slices; /* the only one, or the indexes */
  size_t size;
};

static struct layout layout_of(const struct automaton *automaton) {
  struct layout layout;
  layout.timers = sizeof(struct instance) + automaton->widths[AREA_CREATION] * sizeof(union word);
  layout.slices = layout.timers + automaton->obligations.count * sizeof(struct list);
  layout.size = layout.slices +
                (automaton->keys.count > 0
                     ? automaton->indexes.count * sizeof(union word)
                     : sizeof(struct slice) + automaton->widths[AREA_SLICE] * sizeof(union word));
  return layout;
}

static struct instance *allocate(const struct automaton *automaton, struct budget *budget) {
  const struct layout layout = layout_of(automaton);
  if (!vd__budget_spend(budget, layout.size))
    return NULL;
  struct instance *instance = calloc(1, layout.size);
  if (!instance) {
    vd__budget_refund(budget, layout.size);
    return NULL;
  }
  void *slices = (char *)instance + layout.slices;
  instance->automaton = automaton;
  instance->slice = automaton->keys.count > 0 ? NULL : slices;
  instance->indexes = automaton->keys.count > 0 ? slices : NULL;
  instance->timers = (void *)((char *)instance + layout.timers);
  instance->next_due = NEVER;
  instance->heap.budget = budget;
  return instance;
}

void vd__instance_free(struct instance *instance) {
  if (!instance)
    return;
  vd__budget_refund(instance->heap.budget, layout_of(instance->automaton).size);
  vd__heap_free(&instance->heap);
  free(instance);
}

struct instance *vd__instance_create(const struct spec *spec, const struct event *creation,
                                     struct budget *budget, struct witness *witness) {
  const struct automaton *automaton = spec->automaton;
  struct instance *instance = allocate(automaton, budget);
  if (!instance)
    return NULL;
  instance->self = creation ? creation->to : (vd_ref){0};
  struct machine machine = MACHINE_FOR(instance, instance->slice, creation, witness);
  for (size_t i = 0; creation && i < automaton->creation_bindings.count; i++) {
    const struct binding *binding = &automaton->creation_bindings.items[i];
    load_part(&machine, binding, instance->creation + binding->word);
  }
  if (instance->slice) {
    witness->tally->instances++;
    vd__initialise_slice(&machine);
    vd__check_invariants(&machine, &automaton->invariants);
  }
  if (stop_machine(&machine))
    return instance;
  vd__instance_free(instance);
  return NULL;
}

vd_ref vd__instance_self(const struct instance *instance) {
  return instance->self;
}

void vd__expect_no_advance(struct witness *witness, instant due) {
  (void)witness;
  (void)due;
}

static bool detach_variables(struct value_heap *heap, const variable_array *variables,
                             union word *words) {
  for (size_t i = 0; i < variables->count; i++)
    if (!vd__value_detach(heap, variables->items[i]->type,
                          words + variables->items[i]->address.offset))
      return false;
  return true;
}

static bool copy_slice(struct instance *instance, struct slice *copy,
                       const struct slice *original) {
  const struct automaton *automaton = instance->automaton;
  const struct type *parameters = original->state->parameters;
  memcpy(copy, original, sizeof *copy + automaton->widths[AREA_SLICE] * sizeof(union word));
  return (!parameters || vd__value_detach(&instance->heap, parameters, copy->words)) &&
         detach_variables(&instance->heap, &automaton->variables, copy->words) &&
         vd__detach_openings(instance, copy);
}

static bool copy_keyed_slice(struct instance *instance, struct slice *original) {
  const struct automaton *automaton = instance->automaton;
  const struct type *key_type = automaton->key_type;
  union word *key = alloca(key_type->width * sizeof *key);
  copy_words(key, key_of(automaton, original), key_type->width);
  struct slice *copy =
      vd__value_detach(&instance->heap, key_type, key) ? vd__slice_for(instance, key) : NULL;
  if (!copy)
    return false;
  value_release(&instance->heap, key_type, key);
  value_release(&instance->heap, key_type, key_of(automaton, copy));
  const struct keyed_part *from = keyed_part(original);
  struct keyed_part *to = keyed_part(copy);
  to->noted = from->noted;
  for (size_t i = 0; i < MIN(from->noted, HISTORY_LENGTH); i++)
    if (!(to->history[history_at(i)] =
              vd__keep_note(&instance->heap, &from->history[history_at(i)]->note)))
      return false;
  return copy_slice(instance, copy, original) && vd__slice_enlist(instance, copy);
}

struct instance *vd__instance_copy(const struct instance *instance) {
  const struct automaton *automaton = instance->automaton;
  struct instance *copy = allocate(automaton, instance->heap.budget);
  if (!copy)
    return NULL;
  copy->self = instance->self;
  copy->next_due = instance->next_due;
  copy->opening_count = instance->opening_count;
  memcpy(copy->creation, instance->creation, automaton->widths[AREA_CREATION] * sizeof(union word));
  bool is_whole = detach_variables(&copy->heap, &automaton->creation, copy->creation);
  for (uint32_t i = 0; is_whole && i < slice_count(instance); i++)
    is_whole = copy->slice ? copy_slice(copy, copy->slice, slice_at(instance, i))
                           : copy_keyed_slice(copy, slice_at(instance, i));
  if (is_whole && vd__restart_timers(copy))
    return copy;
  vd__instance_free(copy);
  return NULL;
}

static void encode_variables(struct text *out, const variable_array *variables,
                             const union word *words) {
  for (size_t i = 0; i < variables->count; i++)
    vd__value_encode(out, variables->items[i]->type, words + variables->items[i]->address.offset);
}

static void encode_slice(struct text *out, const void *owner, uint32_t position) {
  const struct instance *instance = owner;
  const struct slice *slice = slice_at(instance, position);
  vd__text_append(out, (const char *)&slice->state->index, sizeof slice->state->index);
  if (slice->state->obligation)
    vd__text_append(out, slice->pending ? "\1" : "", 1);
  if (slice->state->parameters)
    vd__value_encode(out, slice->state->parameters, slice->words);
  encode_variables(out, &instance->automaton->variables, slice->words);
}

void vd__instance_encode(const struct instance *instance, struct text *out) {
  encode_variables(out, &instance->automaton->creation, instance->creation);
  if (instance->slice) {
    encode_slice(out, instance, 0);
    return;
  }
  const uint32_t count = slice_count(instance);
  vd__text_append(out, (const char *)&count, sizeof count);
  vd__encode_unordered(out, instance, count, encode_slice);
}
