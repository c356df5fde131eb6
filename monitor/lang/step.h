/* The parts of a step that specs with and without `each` share. */
#ifndef MONITOR_LANG_STEP_H
#define MONITOR_LANG_STEP_H

#include <alloca.h>

#include "monitor/lang/groundwork.h"
#include "monitor/lang/instance_state.h"

#define ALL_ROUTES UINT32_MAX

/* Of a frame, with the room for lent strings that lies before it. */
static inline size_t stack_size(const struct automaton *automaton) {
  return automaton->room_count * sizeof(struct string) +
         automaton->frame_width * sizeof(union word);
}

static ALWAYS_INLINE struct machine machine_on(struct string *stack, struct instance *instance,
                                               struct slice *slice, const struct event *event,
                                               struct witness *witness) {
  return (struct machine){
      .areas = {[AREA_CREATION] = instance->creation,
                [AREA_SLICE] = slice ? slice->words : NULL,
                [AREA_FRAME] = (union word *)(stack + instance->automaton->room_count)},
      .heap = &instance->heap,
      .event = event,
      .witness = witness};
}

/* A macro, since the frame is on the caller's stack. LIMIT_WORDS bounds it. */
#define MACHINE_FOR(instance, slice, event, witness) \
  machine_on(alloca(stack_size((instance)->automaton)), instance, slice, event, witness)

/* False if memory ran out. */
static inline bool stop_machine(struct machine *machine) {
  release_note(machine->heap, machine->note);
  return !machine->fault;
}

static inline const void *bound_part(const struct event *event, const struct binding *binding) {
  const char *base = LIKELY(binding->origin == ORIGIN_ARGUMENTS) ? event->arguments
                     : binding->origin == ORIGIN_RESULTS         ? event->results
                                                                 : (const void *)&event->to;
  return base + binding->offset;
}

static inline void load_part(struct machine *machine, const struct binding *binding,
                             union word *words) {
  const void *part = bound_part(machine->event, binding);
  if (binding->form == BINDING_VERBATIM)
    memcpy(words, part, sizeof *words);
  else if (binding->form == BINDING_LENT && machine->event->groundwork)
    words->string = groundwork_string(machine->event->groundwork, binding->offset);
  else if (binding->form == BINDING_LENT)
    words->string =
        vd__string_lend(part, (struct string *)machine->areas[AREA_FRAME] - 1 - binding->room);
  else if (!vd__value_load(machine->heap, binding->type, part, words))
    set_fault(machine, FAULT_MEMORY, NULL);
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

static ALWAYS_INLINE void begin_routine(struct machine *machine, const struct routine *routine) {
  union word *frame = machine->areas[AREA_FRAME];
  for (size_t i = 0; i < routine->owners.count; i++) {
    const struct variable *owner = routine->owners.items[i];
    clear_words(frame + owner->address.offset, owner->type->width);
  }
  const struct binding *binding = routine->bindings.items;
  for (size_t left = routine->bindings.count; left > 0; left--, binding++)
    load_part(machine, binding, frame + binding->word);
}

/* Afterwards the only fault can be a lack of memory, which stays. */
static ALWAYS_INLINE void end_routine(struct machine *machine, const struct routine *routine) {
  if (UNLIKELY(machine->fault) && machine->fault != FAULT_MEMORY)
    vd__report_fault(machine);
  for (size_t i = 0; i < routine->owners.count; i++) {
    const struct variable *owner = routine->owners.items[i];
    value_release(machine->heap, owner->type, words_at(machine, owner->address));
  }
}

static inline const struct trigger *find_trigger(const struct automaton *automaton, enum verb verb,
                                                 const struct message *message) {
  const struct dispatch *dispatch = &automaton->dispatch[verb];
  const uint32_t index = (has_message(verb) ? message->id : 0) - dispatch->first_id;
  return index < dispatch->count ? dispatch->triggers[index] : NULL;
}

/* Whether the event's target suits the handler for a reason that needs no search. */
static inline bool is_plainly_aimed_at(const struct handler *handler,
                                       const struct instance *instance, const struct event *event) {
  if (LIKELY(handler->target == TARGET_ANY))
    return true;
  return handler->target == TARGET_SELF ? vd_ref_equal(event->to, instance->self)
                                        : event->protocol == handler->protocol;
}

static inline bool is_aimed_at(const struct handler *handler, const struct instance *instance,
                               const struct event *event) {
  if (handler->target != TARGET_CLASS)
    return is_plainly_aimed_at(handler, instance, event);
  if (!event->protocol) /* It is nobody, or it stopped long ago and may well have been of the class.
                         */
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
static ALWAYS_INLINE bool try_handler(struct machine *machine, const struct handler *handler) {
  begin_routine(machine, &handler->routine);
  const bool is_selected = guards_hold(machine, handler);
  if (is_selected && !machine->fault &&
      (LIKELY(handler->fresh.count == 0) || vd__names_are_fresh(machine, handler)))
    execute(machine, handler->routine.body);
  if (machine->transition)
    vd__take_transition(machine);
  end_routine(machine, &handler->routine);
  return is_selected;
}

/* Runs the first handler that matches of those on `routes`, or else the `otherwise`, and then the
 * invariants. `trigger` may be NULL. True if anything ran. */
static ALWAYS_INLINE bool step_slice(struct machine *machine, enum verb verb,
                                     const struct trigger *trigger, uint32_t routes) {
  const struct instance *instance = running_instance(machine);
  const struct handler *handler =
      trigger ? trigger->first[running_slice(machine)->state->index] : NULL;
  while (handler &&
         !((routes == ALL_ROUTES || (handler->route & routes)) &&
           is_aimed_at(handler, instance, machine->event) && try_handler(machine, handler)))
    handler = handler->next_to_try;
  if (handler)
    machine->witness->tally->runs[handler->index]++;
  const bool has_run = handler || vd__fall_through(machine, verb, trigger);
  if (has_run && instance->automaton->invariants.count > 0)
    vd__check_invariants(machine, &instance->automaton->invariants);
  if (UNLIKELY(brings_probes(instance, verb, machine->event)))
    vd__check_invariants(machine, &instance->automaton->probe_invariants);
  return has_run;
}

#endif
