/* Steps one slice: picks the handler for an event, and runs it. */
#include "monitor/lang/instance/step.h"

#include "monitor/lang/machine/expect.h"

static inline const void *bound_part(const struct event *event, const struct binding *binding) {
  const char *base = LIKELY(binding->origin == ORIGIN_ARGUMENTS) ? event->arguments
                     : binding->origin == ORIGIN_RESULTS         ? event->results
                                                                 : (const void *)&event->to;
  return base + binding->offset;
}

static NOINLINE void convert_part(struct machine *machine, const struct binding *binding,
                                  union word *words) {
  const void *part = bound_part(machine->event, binding);
  struct string *room = (struct string *)machine->areas[AREA_FRAME] - 1 - binding->room;
  if (binding->form == BINDING_LENT)
    words->string = (is_binary(binding->type) ? vd__bytes_lend : vd__string_lend)(part, room);
  else if (!vd__value_load(machine->heap, binding->type, part, words))
    set_fault(machine, FAULT_MEMORY, NULL);
}

void vd__load_part(struct machine *machine, const struct binding *binding, union word *words) {
  const struct event *event = machine->event;
  if (binding->form == BINDING_VERBATIM)
    memcpy(words, bound_part(event, binding), sizeof *words);
  else if (binding->type->kind == TYPE_ENUM)
    words->integer = *(const int *)bound_part(event, binding);
  else if (event->groundwork && binding->form == BINDING_LENT && !is_binary(binding->type))
    words->string = groundwork_string(event->groundwork, binding->offset);
  else
    convert_part(machine, binding, words);
}

static void run_routine(struct machine *machine, const struct routine *routine) {
  begin_routine(machine, routine, false);
  if (!machine->fault)
    execute(machine, routine->body);
  end_routine(machine, routine, false);
}

void vd__check_invariants(struct machine *machine, const routine_array *invariants) {
  for (size_t i = 0; i < invariants->count; i++)
    run_routine(machine, invariants->items[i]);
}

/* `arguments` are not in the slice, and are NULL if the state has no parameters. */
static ALWAYS_INLINE void enter(struct machine *machine, const struct state *state,
                                union word *arguments) {
  struct slice *slice = running_slice(machine);
  const struct state *left = slice->state;
  if (arguments && UNLIKELY(!value_keep(machine->heap, state->parameters, arguments)))
    machine->fault = FAULT_MEMORY;
  if (left && left->parameters)
    value_release(machine->heap, left->parameters, slice->words);
  if (arguments)
    copy_words(slice->words, arguments, state->parameters->width);
  slice->state = state;
  const bool was_pending = left && slice->pending;
  if (was_pending && state->obligation)
    vd__pass_on(machine, left->obligation, state->obligation);
  else if (was_pending)
    close_oldest(running_instance(machine), left->obligation, &slice->pending);
  else if (state->obligation)
    vd__open(machine, state->obligation, &slice->pending, NULL);
}

void vd__initialise_slice(struct machine *machine) {
  const struct automaton *automaton = running_instance(machine)->automaton;
  enter(machine, &automaton->states.items[0], NULL);
  run_routine(machine, &automaton->start);
}

void vd__take_transition(struct machine *machine) {
  const struct statement *transition = machine->transition;
  const struct expression *record = transition->value;
  union word *arguments = record ? words_at(machine, record->address) : NULL;
  if (record && !record->is_in_place)
    vd__view(machine, record, NULL); /* which builds it there */
  machine->transition = NULL;
  if (!machine->fault)
    enter(machine, transition->state, arguments);
}

bool vd__names_are_fresh(struct machine *machine, const struct handler *handler) {
  for (size_t i = 0; i < handler->fresh.count; i++) {
    const struct expression *name = handler->fresh.items[i];
    const vd_ref reference = {words_at(machine, name->address)->bits};
    const char *why = machine->witness->why_stale(machine->witness, reference);
    if (why) {
      vd__report_stale(machine, name, why);
      return false;
    }
  }
  return true;
}

static void report_unexpected(const struct machine *machine, enum verb verb) {
  const struct slice *slice = running_slice(machine);
  const struct state *state = slice->state;
  const struct span span = state->name ? state->span : state->otherwise.span;
  if (machine->witness->fold(machine->witness, FAILURE_UNEXPECTED, span))
    return;
  struct text message = {0};
  struct text values = {0};
  struct text expected = {0};
  vd__text_add(&message, "no handler takes");
  if (verb != VERB_LOG)
    vd__text_printf(&message, " %s", vd__verb_name(verb));
  if (has_message(verb))
    vd__text_printf(&message, " %s", machine->event->message->name);
  if (state->name)
    vd__text_printf(&message, " in state %s", state->name);
  vd__print_state_parameters(&values, slice, machine->witness->namer);
  vd__expect_in_state(&expected, running_instance(machine)->automaton, state);
  const struct failure failure = {
      .kind = FAILURE_UNEXPECTED,
      .blame = verb == VERB_ARRIVE ? BLAME_ENVIRONMENT : BLAME_COMPONENT,
      .span = span,
      .expected = expected.bytes,
  };
  vd__report_failure(machine->witness, failure, &message, &values);
  vd__text_free(&expected);
}

/* Whether an event that no handler took is one that the state's `otherwise` is about. */
static bool is_unexpected(const struct machine *machine, enum verb verb,
                          const struct trigger *trigger) {
  const struct instance *instance = running_instance(machine);
  const enum otherwise_kind otherwise = running_slice(machine)->state->otherwise.kind;
  const bool is_said = otherwise != OTHERWISE_UNSAID;
  if (otherwise == OTHERWISE_IGNORE)
    return false;
  if (is_said && has_message(verb))
    return instance->automaton->verbs & verb_bit(verb);
  for (const struct handler *alike = trigger ? trigger->alike : NULL; alike;
       alike = alike->next_alike)
    if ((is_said || alike->state) && is_aimed_at(alike, instance, machine->event))
      return true;
  return false;
}

bool vd__fall_through(struct machine *machine, enum verb verb, const struct trigger *trigger) {
  const struct otherwise *otherwise = &running_slice(machine)->state->otherwise;
  if (!is_unexpected(machine, verb, trigger))
    return false;
  machine->witness->tally->events += !trigger;
  if (otherwise->kind == OTHERWISE_RUN)
    return try_handler(machine, otherwise->handler, false);
  report_unexpected(machine, verb);
  return false;
}

/* Leaves a final state for the first. Obligations that were reported must not outlast it. */
static NOINLINE void start_afresh(struct instance *instance, struct machine *machine) {
  const struct automaton *automaton = instance->automaton;
  struct slice *slice = instance->slice;
  vd__audit_slice(instance, slice, machine->witness);
  vd__close_all(instance, slice);
  for (size_t i = 0; i < automaton->variables.count; i++) {
    const struct variable *variable = automaton->variables.items[i];
    value_release(machine->heap, variable->type, words_at(machine, variable->address));
    clear_words(words_at(machine, variable->address), variable->type->width);
  }
  vd__initialise_slice(machine);
  /* Otherwise a spec whose first state is pending could never pass. */
  close_oldest(instance, slice->state->obligation, &slice->pending);
}

static ALWAYS_INLINE bool step_only_slice(struct instance *instance, enum verb verb,
                                          const struct event *event, struct witness *witness,
                                          const struct trigger *trigger, bool is_simple) {
  struct slice *slice = instance->slice;
  if (!slice)
    __builtin_unreachable();
  struct machine machine = MACHINE_FOR(instance, slice, event, witness);
  step_slice(&machine, verb, trigger, ALL_ROUTES, is_simple);
  if (UNLIKELY(running_slice(&machine)->state->is_final) && !machine.fault)
    start_afresh(running_instance(&machine), &machine);
  return stop_machine(&machine);
}

/* `trigger` may be NULL. */
static NOINLINE bool step_alone(struct instance *instance, enum verb verb,
                                const struct event *event, struct witness *witness,
                                const struct trigger *trigger) {
  return step_only_slice(instance, verb, event, witness, trigger, false);
}

static bool step_alone_simply(struct instance *instance, enum verb verb, const struct event *event,
                              struct witness *witness, const struct trigger *trigger) {
  return step_only_slice(instance, verb, event, witness, trigger, true);
}

stepper *vd__choose_stepper(const struct automaton *automaton, const struct trigger *trigger) {
  bool is_simple = automaton->invariants.count == 0 && trigger->alike->verb != VERB_DONE;
  for (const struct handler *handler = trigger->alike; handler; handler = handler->next_alike)
    is_simple &= handler->routine.owners.count == 0 && handler->fresh.count == 0;
  if (automaton->keys.count > 0)
    return vd__choose_keyed_stepper(trigger, is_simple);
  return is_simple ? step_alone_simply : step_alone;
}

/* Whether a pattern or an invariant is about the event. `trigger` may be NULL. */
static ALWAYS_INLINE bool concerns(const struct instance *instance, enum verb verb,
                                   const struct event *event, const struct trigger *trigger) {
  for (const struct handler *alike = trigger ? trigger->alike : NULL; alike;
       alike = alike->next_alike)
    if (is_aimed_at(alike, instance, event))
      return true;
  return brings_probes(instance, verb, event);
}

static bool acts_on_the_rest(const struct state *state) {
  return state->otherwise.kind == OTHERWISE_REJECT || state->otherwise.kind == OTHERWISE_RUN;
}

bool vd__step_if_concerned(struct instance *instance, enum verb verb, const struct event *event,
                           struct witness *witness, const struct trigger *trigger) {
  if (!concerns(instance, verb, event, trigger))
    return !instance->slice || !acts_on_the_rest(instance->slice->state) ||
           step_alone(instance, verb, event, witness, NULL);
  witness->tally->events++;
  stepper *step = trigger ? trigger->step : instance->slice ? step_alone : vd__step_keyed;
  return step(instance, verb, event, witness, trigger);
}

bool vd__instance_step(struct instance *instance, enum verb verb, const struct event *event,
                       struct witness *witness) {
  return instance_step(instance, verb, event, witness);
}

bool vd__instance_handles(const struct instance *instance, const struct event *event) {
  return concerns(instance, event->verb, event,
                  find_trigger(instance->automaton, event->verb, event->message));
}

/* Whether, in some state, it acts on an event that no pattern is about. */
static bool may_act_on_the_rest(const struct automaton *automaton, enum verb verb) {
  for (size_t i = 0; automaton->keys.count == 0 && i < automaton->states.count; i++)
    if (acts_on_the_rest(&automaton->states.items[i]))
      return has_message(verb);
  return false;
}

bool vd__spec_minds(const struct spec *spec, enum verb verb, const struct event *event) {
  const struct automaton *automaton = spec->automaton;
  return (spec->verbs & verb_bit(verb)) &&
         (find_trigger(automaton, verb, event->message) || may_act_on_the_rest(automaton, verb) ||
          (verb == VERB_DONE && automaton->probe_invariants.count > 0));
}

bool vd__instance_minds(const struct instance *instance, enum verb verb,
                        const struct event *event) {
  const struct automaton *automaton = instance->automaton;
  return (automaton->verbs & verb_bit(verb)) &&
         (concerns(instance, verb, event, find_trigger(automaton, verb, event->message)) ||
          may_act_on_the_rest(automaton, verb));
}
