/* Steps a spec with `each`: routes an event to the slices of its keys, and keeps only those that
 * differ from a new one. All are found before any runs, so none sees the event twice. */
#include "monitor/lang/bounds.h"
#include "monitor/lang/instance/step.h"

/* A route that no handler has, for the slices that an event only brings probes to. */
#define PROBES_ROUTE (UINT32_C(1) << LIMIT_ROUTES)

/* `reached` is a list, which grows at its front. */
static inline void reach(struct slice **reached, struct slice *slice, uint32_t route) {
  struct keyed_part *part = keyed_part(slice);
  if (part->routes == 0) {
    part->next_reached = *reached;
    *reached = slice;
  }
  part->routes |= route;
}

static void reach_all(const struct instance *instance, struct slice **reached, uint32_t route) {
  for (uint32_t i = slice_count(instance); i-- > 0;)
    if (keyed_part(slice_at(instance, i))->noted > 0)
      reach(reached, slice_at(instance, i), route);
}

static void reach_sharing(const struct instance *instance, struct slice **reached,
                          const struct route *route, const union word *parts) {
  struct collection *map = instance->indexes[route->index->number].collection;
  const uint32_t position = vd__collection_find(map, parts);
  for (struct slice *slice = position == ABSENT ? NULL : value_at(map, position)->slice; slice;
       slice = neighbours_in(route->index, slice)->older)
    reach(reached, slice, route->handler->route);
}

/* The slice of a route with the whole key, or NULL after a fault. `key` is room for that. */
static ALWAYS_INLINE struct slice *find_whole(struct machine *machine, const struct route *route,
                                              union word *key) {
  struct slice *slice =
      load_parts(machine, route, key) ? vd__slice_for(running_instance(machine), key) : NULL;
  if (UNLIKELY(!slice))
    set_fault(machine, FAULT_MEMORY, NULL);
  else
    value_release(machine->heap, running_instance(machine)->automaton->key_type, key);
  return slice;
}

static void follow_route(struct machine *machine, struct slice **reached, const struct route *route,
                         union word *parts) {
  const struct instance *instance = running_instance(machine);
  if (!route->index) {
    reach_all(instance, reached, route->handler->route);
  } else if (route->index->number == 0) {
    struct slice *slice = find_whole(machine, route, parts);
    if (slice)
      reach(reached, slice, route->handler->route);
  } else if (load_parts(machine, route, parts)) {
    reach_sharing(instance, reached, route, parts);
    value_release(machine->heap, route->index->type->key, parts);
  }
}

/* Each first value is a pure function of the key and of the variables before it. So while those
 * are as they began, evaluating it again gives what it gave then. */
static NOINLINE bool has_first_values(struct machine *machine, const struct routine *start) {
  bool has_them = true;
  begin_routine(machine, start, false);
  for (const struct statement *assignment = start->body; assignment && has_them;
       assignment = assignment->next) {
    const struct variable *variable = assignment->variable;
    const union word *value = words_at(machine, variable->address);
    union word spare;
    if (variable->obligation && entry_count(value->collection) > 0)
      has_them = false;
    else if (variable->is_mutable)
      has_them = vd__value_equal(variable->type, value, fetch(machine, assignment->value, &spare));
  }
  if (machine->fault && machine->fault != FAULT_MEMORY) {
    machine->fault = FAULT_NONE; /* It was reported when the slice began. */
    has_them = false;
  }
  end_routine(machine, start, false);
  return has_them;
}

static inline bool is_as_new(struct machine *machine, const struct slice *slice) {
  const struct automaton *automaton = running_instance(machine)->automaton;
  return slice->state->index == 0 && !slice->pending &&
         (!has_variables(automaton) || has_first_values(machine, &automaton->start));
}

static ALWAYS_INLINE void step_reached(struct machine *machine, enum verb verb,
                                       const struct trigger *trigger, struct slice *slice,
                                       uint32_t routes, bool is_simple) {
  struct instance *instance = running_instance(machine);
  struct keyed_part *part = keyed_part(slice);
  const bool is_new = part->noted == 0;
  machine->areas[AREA_SLICE] = slice->words;
  machine->witness->slice = slice;
  if (is_new && (has_variables(instance->automaton) || slice->state->obligation))
    vd__initialise_slice(machine);
  const bool has_run = !machine->fault && step_slice(machine, verb, trigger, routes, is_simple);
  if (UNLIKELY(machine->fault))
    return;
  machine->witness->tally->instances += is_new && has_run;
  if (slice->state->is_final && instance->automaton->obligations.count > 0)
    vd__audit_slice(instance, slice, machine->witness);
  if (slice->state->is_final || (has_run ? is_as_new(machine, slice) : is_new)) {
    vd__slice_end(instance, slice);
    vd__slice_retire(instance, slice, machine->event);
  } else if ((is_new && instance->automaton->indexes.count > 1 &&
              !vd__slice_enlist(instance, slice)) ||
             (trigger && !vd__slice_note(machine, part))) {
    set_fault(machine, FAULT_MEMORY, NULL);
  }
}

static void step_all_reached(struct machine *machine, enum verb verb, const struct trigger *trigger,
                             union word *parts) {
  const struct instance *instance = running_instance(machine);
  struct slice *reached = NULL;
  for (size_t i = 0; trigger && i < trigger->routes.count && !machine->fault; i++)
    if (is_aimed_at(trigger->routes.items[i].handler, instance, machine->event))
      follow_route(machine, &reached, &trigger->routes.items[i], parts);
  if (brings_probes(instance, verb, machine->event) && !machine->fault)
    reach_all(instance, &reached, PROBES_ROUTE);
  while (reached && !machine->fault) {
    struct slice *slice = reached;
    const uint32_t routes = keyed_part(slice)->routes;
    keyed_part(slice)->routes = 0;
    reached = keyed_part(slice)->next_reached;
    step_reached(machine, verb, routes == PROBES_ROUTE ? NULL : trigger, slice, routes, false);
  }
}

bool vd__step_keyed(struct instance *instance, enum verb verb, const struct event *event,
                    struct witness *witness, const struct trigger *trigger) {
  struct machine machine = MACHINE_FOR(instance, NULL, event, witness);
  step_all_reached(&machine, verb, trigger, machine.areas[AREA_FRAME]);
  return stop_machine(&machine);
}

static ALWAYS_INLINE bool step_one_key(struct instance *instance, enum verb verb,
                                       const struct event *event, struct witness *witness,
                                       const struct trigger *trigger, bool is_simple) {
  struct machine machine = MACHINE_FOR(instance, NULL, event, witness);
  union word *key = machine.areas[AREA_FRAME]; /* which no handler is using yet */
  struct slice *slice = find_whole(&machine, trigger->routes.items, key);
  if (slice)
    step_reached(&machine, verb, trigger, slice, ALL_ROUTES, is_simple);
  return stop_machine(&machine);
}

static bool step_directly(struct instance *instance, enum verb verb, const struct event *event,
                          struct witness *witness, const struct trigger *trigger) {
  return step_one_key(instance, verb, event, witness, trigger, false);
}

static bool step_directly_and_simply(struct instance *instance, enum verb verb,
                                     const struct event *event, struct witness *witness,
                                     const struct trigger *trigger) {
  return step_one_key(instance, verb, event, witness, trigger, true);
}

stepper *vd__choose_keyed_stepper(const struct trigger *trigger, bool is_simple) {
  if (!trigger->is_direct)
    return vd__step_keyed;
  return is_simple ? step_directly_and_simply : step_directly;
}
