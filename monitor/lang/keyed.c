/* Steps a spec with `each`: routes an event to the slices of its keys, and keeps only those that
 * differ from a new one. All are found before any runs, so none sees the event twice. */
#include "monitor/lang/bounds.h"
#include "monitor/lang/step.h"

/* A route that no handler has, for the slices that an event only brings probes to. */
#define PROBES_ROUTE (UINT32_C(1) << LIMIT_ROUTES)

/* `reached` is a list, which grows at its front. */
static inline void reach(const struct automaton *automaton, struct slice **reached,
                         struct slice *slice, uint32_t route) {
  struct keyed_part *part = keyed_part(automaton, slice);
  if (part->routes == 0) {
    part->next_reached = *reached;
    *reached = slice;
  }
  part->routes |= route;
}

static void reach_all(const struct instance *instance, struct slice **reached, uint32_t route) {
  for (uint32_t i = slice_count(instance); i-- > 0;)
    if (keyed_part(instance->automaton, slice_at(instance, i))->noted > 0)
      reach(instance->automaton, reached, slice_at(instance, i), route);
}

static void reach_sharing(const struct instance *instance, struct slice **reached,
                          const struct route *route, const union word *parts) {
  const uint32_t number = route->index->number;
  struct collection *map = instance->indexes[number].collection;
  const uint32_t position = vd__collection_find(map, parts);
  for (struct slice *slice = position == ABSENT ? NULL : value_at(map, position)->slice; slice;
       slice = keyed_part(instance->automaton, slice)->among[number - 1].older)
    reach(instance->automaton, reached, slice, route->handler->route);
}

/* `parts` has room for a whole key. */
static inline void follow_route(struct machine *machine, struct slice **reached,
                                const struct route *route, union word *parts) {
  struct instance *instance = running_instance(machine);
  const binding_array *keys = &route->handler->keys;
  union word *next = parts;
  for (size_t i = 0; i < keys->count; i++) {
    load_part(machine, &keys->items[i], next);
    next += keys->items[i].type->width;
  }
  if (UNLIKELY(machine->fault))
    return;
  struct slice *slice;
  if (route->index->number > 0)
    reach_sharing(instance, reached, route, parts);
  else if ((slice = vd__slice_for(instance, parts)))
    reach(instance->automaton, reached, slice, route->handler->route);
  else
    set_fault(machine, FAULT_MEMORY, NULL);
  value_release(machine->heap, route->index->type->key, parts);
}

/* Each first value is a pure function of the key and of the variables before it. So while those
 * are as they began, evaluating it again gives what it gave then. */
static NOINLINE bool has_first_values(struct machine *machine, const struct routine *start) {
  bool has_them = true;
  begin_routine(machine, start);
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
  end_routine(machine, start);
  return has_them;
}

static inline bool is_as_new(struct machine *machine, const struct slice *slice) {
  const struct routine *start = &running_instance(machine)->automaton->start;
  return slice->state->index == 0 && !slice->pending &&
         (!start->body || has_first_values(machine, start));
}

static inline void step_reached(struct machine *machine, enum verb verb,
                                const struct trigger *trigger, struct slice *slice) {
  struct instance *instance = running_instance(machine);
  struct keyed_part *part = keyed_part(instance->automaton, slice);
  const bool is_new = part->noted == 0;
  const uint32_t routes = part->routes;
  part->routes = 0;
  machine->areas[AREA_SLICE] = slice->words;
  machine->witness->slice = slice;
  if (is_new)
    vd__start_slice(machine);
  const bool has_run =
      !machine->fault &&
      vd__step_slice(machine, verb, routes == PROBES_ROUTE ? NULL : trigger, routes);
  if (UNLIKELY(machine->fault))
    return;
  machine->witness->tally->instances += is_new && has_run;
  if (slice->state->is_final && instance->automaton->obligations.count > 0)
    vd__audit_slice(instance, slice, machine->witness);
  if (slice->state->is_final || (has_run ? is_as_new(machine, slice) : is_new))
    vd__slice_discard(instance, slice);
  else if ((is_new && !vd__slice_enlist(instance, slice)) ||
           (routes != PROBES_ROUTE && !vd__slice_note(machine, part)))
    set_fault(machine, FAULT_MEMORY, NULL);
}

bool vd__step_keyed(struct instance *instance, enum verb verb, const struct event *event,
                    struct witness *witness, const struct trigger *trigger) {
  const struct automaton *automaton = instance->automaton;
  struct machine machine = MACHINE_FOR(instance, NULL, event, witness);
  union word *parts = alloca(automaton->widths[AREA_SLICE] * sizeof *parts);
  struct slice *reached = NULL;
  for (size_t i = 0; trigger && i < trigger->routes.count && !machine.fault; i++) {
    const struct route *route = &trigger->routes.items[i];
    if (!is_aimed_at(route->handler, instance, event))
      continue;
    if (route->index)
      follow_route(&machine, &reached, route, parts);
    else
      reach_all(instance, &reached, route->handler->route);
  }
  if (UNLIKELY(brings_probes(instance, verb, event)) && !machine.fault)
    reach_all(instance, &reached, PROBES_ROUTE);
  while (reached && !machine.fault) {
    struct slice *slice = reached;
    reached = keyed_part(automaton, slice)->next_reached;
    step_reached(&machine, verb, trigger, slice);
  }
  return stop_machine(&machine);
}
