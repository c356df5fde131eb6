/* The parts of a step that specs with and without `each` share.
 *
 * Those that take `is_simple` are inlined with it as a constant. It says that the trigger's
 * handlers have no owners and no `fresh`, and that no invariant follows them. */
#ifndef MONITOR_LANG_INSTANCE_STEP_H
#define MONITOR_LANG_INSTANCE_STEP_H

#include <alloca.h>

#include "monitor/lang/instance/dispatch.h"
#include "monitor/lang/instance/openings.h"

#define ALL_ROUTES UINT32_MAX

static ALWAYS_INLINE struct machine machine_on(char *stack, struct instance *instance,
                                               struct slice *slice, const struct event *event,
                                               struct witness *witness) {
  return (struct machine){
      .areas = {[AREA_CREATION] = instance->creation,
                [AREA_SLICE] = slice ? slice->words : NULL,
                [AREA_FRAME] = (union word *)(stack + instance->automaton->rooms_size)},
      .heap = &instance->heap,
      .event = event,
      .witness = witness};
}

/* A macro, since the frame is on the caller's stack. LIMIT_WORDS bounds it. */
#define MACHINE_FOR(instance, slice, event, witness) \
  machine_on(alloca((instance)->automaton->stack_size), instance, slice, event, witness)

/* False if memory ran out. */
static inline bool stop_machine(struct machine *machine) {
  release_note(machine->heap, machine->note);
  return !machine->fault;
}

void vd__load_part(struct machine *machine, const struct binding *binding, union word *words);

static ALWAYS_INLINE void load_part(struct machine *machine, const struct binding *binding,
                                    union word *words) {
  if (LIKELY(binding->origin == ORIGIN_ARGUMENTS && binding->form == BINDING_VERBATIM))
    memcpy(words, (const char *)machine->event->arguments + binding->offset, sizeof *words);
  else
    vd__load_part(machine, binding, words);
}

/* Puts end to end the parts of the key that a route takes from the event. */
static ALWAYS_INLINE bool load_parts(struct machine *machine, const struct route *route,
                                     union word *parts) {
  const binding_array *keys = &route->handler->keys;
  for (const struct binding *key = keys->items, *end = key + keys->count; key < end; key++) {
    load_part(machine, key, parts);
    parts += key->type->width;
  }
  return !machine->fault;
}

static ALWAYS_INLINE void begin_routine(struct machine *machine, const struct routine *routine,
                                        bool is_simple) {
  union word *frame = machine->areas[AREA_FRAME];
  for (size_t i = 0; !is_simple && i < routine->owners.count; i++) {
    const struct variable *owner = routine->owners.items[i];
    clear_words(frame + owner->address.offset, owner->type->width);
  }
  const struct binding *binding = routine->bindings.items;
  for (size_t left = routine->bindings.count; left > 0; left--, binding++)
    load_part(machine, binding, frame + binding->word);
}

/* Afterwards the only fault can be a lack of memory, which stays. */
static ALWAYS_INLINE void end_routine(struct machine *machine, const struct routine *routine,
                                      bool is_simple) {
  if (UNLIKELY(machine->fault) && machine->fault != FAULT_MEMORY)
    vd__report_fault(machine);
  for (size_t i = 0; !is_simple && i < routine->owners.count; i++) {
    const struct variable *owner = routine->owners.items[i];
    value_release(machine->heap, owner->type, words_at(machine, owner->address));
  }
}

static inline bool is_aimed_at(const struct handler *handler, const struct instance *instance,
                               const struct event *event) {
  if (LIKELY(is_plainly_aimed_at(handler, instance, event)))
    return true;
  if (handler->target != TARGET_CLASS)
    return false;
  /* It is nobody, or it stopped long ago and may well have been of the class. */
  if (!event->protocol)
    return has_message(handler->verb) || handler->verb == VERB_STOP;
  return vd__protocol_is(event->protocol, handler->protocol);
}

/* Whether the event brings the probes that some invariant reads. */
static inline bool brings_probes(const struct instance *instance, enum verb verb,
                                 const struct event *event) {
  return verb == VERB_DONE && instance->automaton->probe_invariants.count > 0 &&
         vd_ref_equal(event->to, instance->self) && event->results;
}

/* Puts the machine's slice in the first state, with its variables' first values. */
void vd__initialise_slice(struct machine *machine);

stepper *vd__choose_stepper(const struct automaton *automaton, const struct trigger *trigger);

void vd__check_invariants(struct machine *machine, const routine_array *invariants);
void vd__take_transition(struct machine *machine);

/* Reports the first that is not. */
bool vd__names_are_fresh(struct machine *machine, const struct handler *handler);

/* Does what `otherwise` says with an event that no handler took. True if that ran a handler. */
bool vd__fall_through(struct machine *machine, enum verb verb, const struct trigger *trigger);

/* A guard with a fault selects its handler, which then does nothing but report that. */
static inline bool guards_hold(struct machine *machine, const struct handler *handler) {
  for (size_t i = 0; i < handler->guards.count; i++)
    if (!evaluate(machine, handler->guards.items[i]).integer)
      return machine->fault != FAULT_NONE;
  return true;
}

/* Runs the handler, if its guards select it. */
static ALWAYS_INLINE bool try_handler(struct machine *machine, const struct handler *handler,
                                      bool is_simple) {
  begin_routine(machine, &handler->routine, is_simple);
  const bool is_selected = guards_hold(machine, handler);
  if (is_selected && !machine->fault &&
      (is_simple || handler->fresh.count == 0 || vd__names_are_fresh(machine, handler)))
    execute(machine, handler->routine.body);
  if (machine->transition)
    vd__take_transition(machine);
  end_routine(machine, &handler->routine, is_simple);
  return is_selected;
}

/* Runs the first handler that matches of those on `routes`, or else the `otherwise`, and then the
 * invariants. `trigger` may be NULL. True if anything ran. */
static ALWAYS_INLINE bool step_slice(struct machine *machine, enum verb verb,
                                     const struct trigger *trigger, uint32_t routes,
                                     bool is_simple) {
  const struct instance *instance = running_instance(machine);
  const struct handler *handler =
      is_simple || trigger ? trigger->first[running_slice(machine)->state->index] : NULL;
  while (handler && !((routes == ALL_ROUTES || (handler->route & routes)) &&
                      is_aimed_at(handler, instance, machine->event) &&
                      try_handler(machine, handler, is_simple)))
    handler = handler->next_to_try;
  if (handler)
    machine->witness->tally->runs[handler->index]++;
  const bool has_run = handler || vd__fall_through(machine, verb, trigger);
  if (is_simple)
    return has_run;
  if (has_run && instance->automaton->invariants.count > 0)
    vd__check_invariants(machine, &instance->automaton->invariants);
  if (UNLIKELY(brings_probes(instance, verb, machine->event)))
    vd__check_invariants(machine, &instance->automaton->probe_invariants);
  return has_run;
}

#endif
