/* Steps specs as monitor/lang/instance/step.c and keyed.c do. A spec with `each` has the slice of
 * one key, which may be any, so what is proved of that is proved of all. */
#include "monitor/lang/instance/dispatch.h"
#include "tools/prove/smt/theory.h"

void add_monitor(struct theory *theory, const struct spec *spec) {
  const struct automaton *automaton = spec->automaton;
  struct monitor monitor = {spec,
                            .parameters = SMT_NEW(&theory->smt, size_t, automaton->states.count)};
  monitor.creation = reserve_cells(theory, automaton->widths[AREA_CREATION]);
  monitor.slice = reserve_cells(theory, automaton->widths[AREA_SLICE]);
  monitor.states = reserve_cells(theory, automaton->states.count);
  for (size_t i = 0; i < automaton->states.count; i++) {
    const struct type *parameters = automaton->states.items[i].parameters;
    monitor.parameters[i] = reserve_cells(theory, parameters ? parameters->width : 0);
  }
  monitor.end = theory->cells.count;
  SMT_PUSH(&theory->smt, &theory->monitors, monitor);
}

static struct context context_of(const struct monitor *monitor) {
  return (struct context){{monitor->creation, monitor->slice}, monitor, .is_intact = YES};
}

static term is_in_state(const struct theory *theory, const struct monitor *monitor,
                        const struct state *state) {
  return theory->cells.items[monitor->states + state->index]->term;
}

static symbolic read_variable(struct theory *theory, const struct monitor *monitor,
                              const struct variable *variable) {
  return read_cells(theory, monitor->slice + variable->address.offset, variable->type);
}

void enter_state(struct theory *theory, const struct monitor *monitor, const struct state *state,
                 symbolic arguments) {
  for (size_t i = 0; i < monitor->spec->automaton->states.count; i++)
    theory->cells.items[monitor->states + i] = scalar(theory, i == state->index ? YES : NO);
  if (state->parameters)
    write_cells(theory, monitor->parameters[state->index], state->parameters, arguments);
}

static symbolic bound_part(struct theory *theory, const struct binding *binding,
                           const struct symbolic_event *event) {
  if (!event)
    return any_symbolic(theory, binding->type, binding->variable->name ?: "part");
  if (binding->origin == ORIGIN_TARGET)
    return scalar(theory, event->target);
  size_t place = 0;
  while (event->fields->items[place].offset != binding->offset)
    place++;
  return event->payload->parts[place];
}

static void bind_parts(struct theory *theory, const binding_array *bindings,
                       const struct symbolic_event *event) {
  for (size_t i = 0; i < bindings->count; i++) {
    const struct binding *binding = &bindings->items[i];
    write_cells(theory, cell_of(theory, binding->variable->address), binding->type,
                bound_part(theory, binding, event));
  }
}

static void begin_routine(struct theory *theory, const struct routine *routine,
                          const struct symbolic_event *event) {
  theory->context.areas[AREA_FRAME] = reserve_cells(theory, routine->frame_width);
  theory->readings = (exhibit_array){0};
  bind_parts(theory, &routine->bindings, event);
}

static void end_routine(struct theory *theory) {
  theory->cells.count = theory->context.areas[AREA_FRAME];
}

static void run_routines(struct theory *theory, const routine_array *routines, term condition,
                         const struct symbolic_event *event) {
  const term guard = theory->guard;
  theory->guard = smt_and(&theory->smt, guard, condition);
  for (size_t i = 0; theory->guard != NO && i < routines->count; i++) {
    begin_routine(theory, routines->items[i], event);
    run_statements(theory, routines->items[i]->body);
    end_routine(theory);
  }
  theory->guard = guard;
}

static void choose_key(struct theory *theory, const struct monitor *monitor) {
  const variable_array *keys = &monitor->spec->automaton->keys;
  const int64_t lowest_name = theory->lowest_name;
  theory->lowest_name = INT64_MIN;
  for (size_t i = 0; i < keys->count; i++) {
    const struct variable *key = keys->items[i];
    if (key->type->holds_collection)
      smt_abandon(&theory->smt, "a collection is not supported as a key of `each`");
    write_cells(theory, cell_of(theory, key->address), key->type,
                any_symbolic(theory, key->type, key->name));
  }
  theory->lowest_name = lowest_name;
}

void start_monitor(struct theory *theory, struct monitor *monitor,
                   const struct symbolic_event *creation) {
  const struct automaton *automaton = monitor->spec->automaton;
  const struct routine *start = &automaton->start;
  const struct context outer = theory->context;
  theory->context = context_of(monitor);
  theory->smt.place = monitor->spec->span;
  bind_parts(theory, &automaton->creation_bindings, creation);
  choose_key(theory, monitor);
  enter_state(theory, monitor, automaton->states.items, NULL);
  run_routines(theory, &(routine_array){&start, 1, 1}, YES, creation);
  monitor->first = SMT_NEW(&theory->smt, symbolic, monitor->end - monitor->slice);
  memcpy(monitor->first, theory->cells.items + monitor->slice,
         (monitor->end - monitor->slice) * sizeof(symbolic));
  if (creation && monitor->spec->is_keyed && has_obligation(theory, monitor) != NO)
    smt_abandon(&theory->smt, "`each` is not supported where a key starts with an obligation");
  if (creation && !monitor->spec->is_keyed)
    run_routines(theory, &automaton->invariants, YES, creation);
  theory->context = outer;
}

/* The checker has no slice for a key while that is as it starts. */
static term is_in_use(struct theory *theory, const struct monitor *monitor) {
  const struct automaton *automaton = monitor->spec->automaton;
  if (!monitor->spec->is_keyed)
    return YES;
  term is_as_new = is_in_state(theory, monitor, automaton->states.items);
  for (size_t i = 0; i < automaton->variables.count; i++) {
    const struct variable *variable = automaton->variables.items[i];
    is_as_new =
        smt_and(&theory->smt, is_as_new,
                symbolic_equal(
                    theory, variable->type, read_variable(theory, monitor, variable),
                    read_from(theory, monitor->first + variable->address.offset, variable->type)));
  }
  return smt_not(&theory->smt, is_as_new);
}

/* Only a child of this turn is known never to have been exposed. */
static void demand_fresh(struct theory *theory, const struct expression *name,
                         const struct symbolic_event *event) {
  struct smt *smt = &theory->smt;
  theory->readings = (exhibit_array){0};
  const term value = term_of(theory, name);
  const bool is_creation = event->verb == VERB_CREATE;
  term is_fresh = is_creation ? smt_equal(smt, value, event->target) : NO;
  for (size_t i = 0; !is_creation && i < theory->turn->children.count; i++) {
    const struct child *child = &theory->turn->children.items[i];
    is_fresh =
        smt_or(smt, is_fresh,
               smt_and(smt, smt_equal(smt, value, child->name), smt_not(smt, child->is_exposed)));
  }
  demand(theory, is_fresh, failure_name(FAILURE_FRESH), name->span,
         is_creation ? "it is not the new actor"
                     : "it is no actor that this turn has created and not yet exposed");
  cut_short_unless(theory, is_fresh);
}

term run_handler(struct theory *theory, const struct monitor *monitor,
                 const struct handler *handler, const struct symbolic_event *event) {
  struct smt *smt = &theory->smt;
  const struct context outer = theory->context;
  const term guard = theory->guard;
  struct course exit = NO_COURSE;
  term is_selected = YES;
  theory->context = context_of(monitor);
  theory->context.state = handler->state;
  theory->context.exit = &exit;
  theory->context.is_intact = outer.is_intact;
  begin_routine(theory, &handler->routine, event);
  for (size_t i = 0; i < handler->guards.count; i++)
    is_selected =
        smt_and(smt, is_selected, evaluate_if(theory, is_selected, handler->guards.items[i])->term);
  const struct course passed = branch_off(theory, is_selected);
  for (size_t i = 0; event && i < handler->fresh.count; i++)
    demand_fresh(theory, handler->fresh.items[i], event);
  run_statements(theory, handler->routine.body);
  rejoin(theory, exit);
  rejoin(theory, passed);
  end_routine(theory);
  const term is_intact = theory->context.is_intact;
  theory->context = outer;
  theory->context.is_intact = is_intact;
  theory->guard = guard;
  return is_selected;
}

/* One spec's step. */
struct step {
  struct theory *theory;
  const struct monitor *monitor;
  const struct symbolic_event *event;
  /* Those with the event's verb and message, in the order to try them. */
  const struct handler *alike;
  term *was_in; /* each state */
  term was_in_use;
  term has_run;
};

static term is_aimed(const struct step *step, const struct handler *handler) {
  struct theory *theory = step->theory;
  const struct symbolic_event *event = step->event;
  if (handler->target != TARGET_CLASS)
    return handler->target == TARGET_ANY ? YES
                                         : smt_equal(&theory->smt, event->target, theory->self);
  if (event->verb == VERB_EMIT)
    return is_instance(theory, event->target, event->class,
                       class_referred_to(theory, handler->protocol));
  return vd__protocol_is(protocol_of_class(&theory->specs->schema, event->class), handler->protocol)
             ? YES
             : NO;
}

/* Whether the handler's pattern leads to the slice. Only a whole key brings one into use. */
static term reaches_slice(const struct step *step, const struct handler *handler) {
  struct theory *theory = step->theory;
  const bool is_whole = handler->keys.count == step->monitor->spec->automaton->keys.count;
  term reaches = smt_and(&theory->smt, is_aimed(step, handler), is_whole ? YES : step->was_in_use);
  for (size_t i = 0; i < handler->keys.count; i++) {
    const struct binding *part = &handler->keys.items[i];
    reaches = smt_and(&theory->smt, reaches,
                      symbolic_equal(theory, part->type, bound_part(theory, part, step->event),
                                     read_variable(theory, step->monitor, part->variable)));
  }
  return reaches;
}

static void offer(struct step *step, const struct handler *handler, term applies) {
  struct theory *theory = step->theory;
  struct smt *smt = &theory->smt;
  const term guard = theory->guard;
  const struct course others =
      branch_off(theory, smt_and(smt, applies, smt_not(smt, step->has_run)));
  if (theory->guard != NO)
    step->has_run =
        smt_or(smt, step->has_run,
               smt_and(smt, applies, run_handler(theory, step->monitor, handler, step->event)));
  rejoin(theory, others);
  theory->guard = guard;
}

/* Whether the state's `otherwise` is about the event, if no handler takes it. */
static term is_unexpected(const struct step *step, const struct state *state) {
  const bool is_said = state->otherwise.kind != OTHERWISE_UNSAID;
  if (state->otherwise.kind == OTHERWISE_IGNORE)
    return NO;
  term is = is_said && has_message(step->event->verb) ? YES : NO;
  for (const struct handler *handler = step->alike; handler; handler = handler->next_alike)
    if (is_said || handler->state)
      is = smt_or(&step->theory->smt, is, is_aimed(step, handler));
  return is;
}

static void fall_through(struct step *step, const struct state *state, term is_reached) {
  struct theory *theory = step->theory;
  struct smt *smt = &theory->smt;
  const struct symbolic_event *event = step->event;
  const term applies = smt_and(smt, smt_and(smt, step->was_in[state->index], is_reached),
                               is_unexpected(step, state));
  if (applies == NO)
    return;
  if (state->otherwise.kind == OTHERWISE_RUN) {
    offer(step, state->otherwise.handler, applies);
    return;
  }
  theory->readings = (exhibit_array){0};
  demand(theory, smt_implies(smt, applies, step->has_run), failure_name(FAILURE_UNEXPECTED),
         state->name ? state->span : state->otherwise.span,
         smt_printf(smt, "no handler takes %s%s%s%s%s", vd__verb_name(event->verb),
                    event->message ? " " : "", event->message ? event->message->name : "",
                    state->name ? " in state " : "", state->name ?: ""));
}

static term is_open(struct theory *theory, const struct monitor *monitor,
                    const struct obligation *obligation) {
  const struct variable *variable = obligation->variable;
  if (!variable)
    return is_in_state(theory, monitor, obligation->state);
  const term size = size_of(theory, variable->type, read_variable(theory, monitor, variable));
  return smt_not(&theory->smt, smt_is(&theory->smt, size, 0));
}

term has_obligation(struct theory *theory, const struct monitor *monitor) {
  const struct automaton *automaton = monitor->spec->automaton;
  term has = NO;
  for (size_t i = 0; i < automaton->obligations.count; i++)
    has = smt_or(&theory->smt, has, is_open(theory, monitor, automaton->obligations.items[i]));
  return has;
}

static void leave_final_state(struct theory *theory, const struct monitor *monitor,
                              const struct state *state) {
  const struct automaton *automaton = monitor->spec->automaton;
  const term guard = theory->guard;
  const struct course others = branch_off(theory, is_in_state(theory, monitor, state));
  theory->readings = (exhibit_array){0};
  for (size_t i = 0; i < automaton->obligations.count; i++) {
    const struct obligation *obligation = automaton->obligations.items[i];
    demand(theory, smt_not(&theory->smt, is_open(theory, monitor, obligation)),
           failure_name(FAILURE_OBLIGATION), obligation->span, "it is open in a final state");
  }
  memcpy(theory->cells.items + monitor->slice, monitor->first,
         (monitor->end - monitor->slice) * sizeof(symbolic));
  rejoin(theory, others);
  theory->guard = guard;
}

static void step_monitor(struct theory *theory, const struct monitor *monitor,
                         const struct symbolic_event *event) {
  struct smt *smt = &theory->smt;
  const struct automaton *automaton = monitor->spec->automaton;
  const struct trigger *trigger = find_trigger(automaton, event->verb, event->message);
  const struct state *states = automaton->states.items;
  struct step step = {theory,
                      monitor,
                      event,
                      trigger ? trigger->alike : NULL,
                      SMT_NEW(smt, term, automaton->states.count),
                      is_in_use(theory, monitor),
                      NO};
  term is_reached = monitor->spec->is_keyed ? NO : YES;
  for (size_t i = 0; i < automaton->states.count; i++)
    step.was_in[i] = is_in_state(theory, monitor, &states[i]);
  for (const struct handler *handler = step.alike; handler; handler = handler->next_alike) {
    const term reaches = reaches_slice(&step, handler);
    is_reached = smt_or(smt, is_reached, reaches);
    offer(&step, handler,
          smt_and(smt, handler->state ? step.was_in[handler->state->index] : YES, reaches));
  }
  for (size_t i = 0; i < automaton->states.count; i++)
    fall_through(&step, &states[i], is_reached);
  run_routines(theory, &automaton->invariants, step.has_run, event);
  if (event->verb == VERB_DONE)
    run_routines(theory, &automaton->probe_invariants, smt_or(smt, step.was_in_use, is_reached),
                 event);
  for (size_t i = 0; i < automaton->states.count; i++)
    if (states[i].is_final)
      leave_final_state(theory, monitor, &states[i]);
}

void show_event(struct theory *theory, const struct symbolic_event *event) {
  const struct context outer = theory->context;
  for (size_t i = 0; theory->guard != NO && i < theory->monitors.count; i++) {
    const struct monitor *monitor = &theory->monitors.items[i];
    theory->context = context_of(monitor);
    if (monitor->spec->verbs & verb_bit(event->verb))
      step_monitor(theory, monitor, event);
  }
  theory->context = outer;
  settle(theory);
}

void announce(struct theory *theory, struct symbolic_event event) {
  event.guard = theory->guard;
  SMT_PUSH(&theory->smt, &theory->turn->events, event);
  show_event(theory, &event);
}

void state_invariants(struct theory *theory, const struct symbolic_event *done, bool is_granted) {
  const struct context outer = theory->context;
  for (size_t i = 0; i < theory->monitors.count; i++) {
    const struct monitor *monitor = &theory->monitors.items[i];
    theory->context = context_of(monitor);
    theory->context.is_granted = is_granted;
    const term applies = is_in_use(theory, monitor);
    run_routines(theory, &monitor->spec->automaton->invariants, applies, done);
    run_routines(theory, &monitor->spec->automaton->probe_invariants, applies, done);
  }
  theory->context = outer;
  settle(theory);
}
