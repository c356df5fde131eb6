/* Starts an instance, and steps it: picks the handler for an event, and runs it. */
#include <alloca.h>
#include <stdlib.h>
#include <string.h>

#include "monitor/lang/instance_state.h"

/* A macro, since the frame is on the caller's stack. LIMIT_WORDS bounds it. */
#define MACHINE_FOR(instance, its_event, its_witness)                                          \
  {                                                                                            \
    .areas = {[AREA_SLICE] = (instance)->words,                                                \
              [AREA_CREATION] = (instance)->words + (instance)->automaton->widths[AREA_SLICE], \
              [AREA_FRAME] = alloca((instance)->automaton->frame_width * sizeof(union word))}, \
    .heap = &(instance)->heap, .event = (its_event), .witness = (its_witness)                  \
  }

static inline const void *bound_part(const struct event *event, const struct binding *binding) {
  const char *base = LIKELY(binding->origin == ORIGIN_ARGUMENTS) ? event->arguments
                     : binding->origin == ORIGIN_RESULTS         ? event->results
                                                                 : (const void *)&event->to;
  return base + binding->offset;
}

static inline void bind(struct machine *machine, const struct binding *binding) {
  const void *part = bound_part(machine->event, binding);
  union word *words = words_at(machine, binding->variable->address);
  if (binding->is_verbatim)
    memcpy(words, part, sizeof *words);
  else if (!vd__value_load(machine->heap, binding->variable->type, part, words))
    set_fault(machine, FAULT_MEMORY, NULL);
}

static inline void clear_owners(struct machine *machine, const struct routine *routine) {
  for (size_t i = 0; i < routine->owners.count; i++) {
    const struct variable *owner = routine->owners.items[i];
    clear_words(words_at(machine, owner->address), owner->type->width);
  }
}

static ALWAYS_INLINE void begin_routine(struct machine *machine, const struct routine *routine) {
  clear_owners(machine, routine);
  for (size_t i = 0, count = routine->bindings.count; i < count; i++)
    bind(machine, &routine->bindings.items[i]);
}

/* Afterwards the only fault can be a lack of memory, which stays. */
static ALWAYS_INLINE void end_routine(struct machine *machine, const struct routine *routine) {
  if (UNLIKELY(machine->fault) && machine->fault != FAULT_MEMORY)
    vd__report_fault(machine);
  for (size_t i = 0; i < routine->owners.count; i++) {
    const struct variable *owner = routine->owners.items[i];
    vd__value_release(machine->heap, owner->type, words_at(machine, owner->address));
  }
}

static void run_routine(struct machine *machine, const struct routine *routine) {
  begin_routine(machine, routine);
  if (!machine->fault)
    execute(machine, routine->body);
  end_routine(machine, routine);
}

static inline void check_invariants(struct machine *machine, const routine_array *invariants) {
  for (size_t i = 0; i < invariants->count; i++)
    run_routine(machine, invariants->items[i]);
}

/* `arguments` are not in the instance, and are NULL if the state has no parameters. */
static void enter(struct instance *instance, struct machine *machine, const struct state *state,
                  const union word *arguments) {
  if (arguments)
    vd__value_retain(state->parameters, arguments);
  if (instance->state->parameters)
    vd__value_release(&instance->heap, instance->state->parameters, instance->words);
  if (arguments)
    copy_words(instance->words, arguments, state->parameters->width);
  instance->state = state;
  if (instance->pending)
    vd__ring_close_all(&instance->heap, &instance->pending);
  if (state->obligation && !vd__ring_open(&instance->heap, &instance->pending, machine->event))
    set_fault(machine, FAULT_MEMORY, NULL);
}

static void take_transition(struct instance *instance, struct machine *machine) {
  const struct statement *transition = machine->transition;
  union word spare;
  const union word *arguments =
      transition->value ? fetch(machine, transition->value, &spare) : NULL;
  machine->transition = NULL;
  if (!machine->fault)
    enter(instance, machine, transition->state, arguments);
}

/* Leaves a final state for the first, and gives the variables their first values again. */
static NOINLINE void start_afresh(struct instance *instance, struct machine *machine) {
  const struct automaton *automaton = instance->automaton;
  struct routine assignments = automaton->start;
  assignments.bindings.count = 0;
  vd__instance_report_obligations(instance, machine->witness);
  enter(instance, machine, &automaton->states.items[0], NULL);
  run_routine(machine, &assignments);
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
  if (!event->protocol) /* It stopped long ago, and may well have been of the class. */
    return handler->verb != VERB_CREATE && handler->verb != VERB_DONE;
  return vd__protocol_is(event->protocol, handler->protocol);
}

/* A guard with a fault selects its handler, which then does nothing but report that. */
static inline bool guards_hold(struct machine *machine, const struct handler *handler) {
  for (size_t i = 0; i < handler->guards.count; i++)
    if (!evaluate(machine, handler->guards.items[i]).integer)
      return machine->fault != FAULT_NONE;
  return true;
}

static inline bool names_are_fresh(struct machine *machine, const struct handler *handler) {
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

/* What follows the body of a handler, while its frame lasts. */
static void end_handler(struct instance *instance, struct machine *machine,
                        const struct handler *handler) {
  if (machine->transition)
    take_transition(instance, machine);
  end_routine(machine, &handler->routine);
}

/* Runs the handler, if its guards select it. */
static ALWAYS_INLINE bool try_handler(struct instance *instance, struct machine *machine,
                                      const struct handler *handler) {
  begin_routine(machine, &handler->routine);
  const bool is_selected = guards_hold(machine, handler);
  if (is_selected && !machine->fault && names_are_fresh(machine, handler))
    execute(machine, handler->routine.body);
  end_handler(instance, machine, handler);
  return is_selected;
}

static void report_unexpected(const struct instance *instance, enum verb verb,
                              const struct event *event, struct witness *witness) {
  const struct state *state = instance->state;
  struct text message = {0};
  struct text values = {0};
  vd__text_printf(&message, "no handler takes %s", vd__verb_name(verb));
  if (has_message(verb))
    vd__text_printf(&message, " %s", event->message->name);
  if (state->name)
    vd__text_printf(&message, " in state %s", state->name);
  vd__print_state_parameters(&values, instance, witness->namer);
  const struct failure failure = {
      .kind = FAILURE_UNEXPECTED,
      .blame = verb == VERB_ARRIVE ? BLAME_ENVIRONMENT : BLAME_COMPONENT,
      .span = state->name ? state->span : state->otherwise.span,
  };
  vd__report_failure(witness, failure, &message, &values);
}

static inline const struct trigger *find_trigger(const struct automaton *automaton, enum verb verb,
                                                 const struct event *event) {
  const struct dispatch *dispatch = &automaton->dispatch[verb];
  const uint32_t index = (has_message(verb) ? event->message->id : 0) - dispatch->first_id;
  return index < dispatch->count ? dispatch->triggers[index] : NULL;
}

/* Whether an event that no handler took is one that the state's `otherwise` is about. */
static bool is_unexpected(const struct instance *instance, enum verb verb,
                          const struct event *event) {
  const bool is_said = instance->state->otherwise.kind != OTHERWISE_UNSAID;
  if (instance->state->otherwise.kind == OTHERWISE_IGNORE)
    return false;
  if (is_said && has_message(verb))
    return instance->automaton->verbs & verb_bit(verb);
  const struct trigger *trigger = find_trigger(instance->automaton, verb, event);
  for (const struct handler *alike = trigger ? trigger->alike : NULL; alike;
       alike = alike->next_alike)
    if ((is_said || alike->state) && is_aimed_at(alike, instance, event))
      return true;
  return false;
}

/* True if a handler ran after all. */
static NOINLINE bool fall_through(struct instance *instance, struct machine *machine,
                                  enum verb verb) {
  if (!is_unexpected(instance, verb, machine->event))
    return false;
  if (instance->state->otherwise.kind == OTHERWISE_RUN)
    return try_handler(instance, machine, instance->state->otherwise.handler);
  report_unexpected(instance, verb, machine->event, machine->witness);
  return false;
}

static inline void end_step(struct instance *instance, struct machine *machine, enum verb verb,
                            bool has_run) {
  const struct event *event = machine->event;
  if (has_run)
    check_invariants(machine, &instance->automaton->invariants);
  if (verb == VERB_DONE && vd_ref_equal(event->to, instance->self) && event->results)
    check_invariants(machine, &instance->automaton->probe_invariants);
  if (UNLIKELY(instance->state->is_final) && !machine->fault)
    start_afresh(instance, machine);
}

/* `handler` is the first to try, or NULL. */
static NOINLINE bool step_generally(struct instance *instance, enum verb verb,
                                    const struct event *event, struct witness *witness,
                                    const struct handler *handler) {
  struct machine machine = MACHINE_FOR(instance, event, witness);
  while (handler &&
         !(is_aimed_at(handler, instance, event) && try_handler(instance, &machine, handler)))
    handler = handler->next_to_try;
  end_step(instance, &machine, verb, handler || fall_through(instance, &machine, verb));
  return !machine.fault;
}

/* Does what step_generally would, for a simple handler that is aimed at the event. */
static NOINLINE bool step_simply(struct instance *instance, enum verb verb,
                                 const struct event *event, struct witness *witness,
                                 const struct handler *handler) {
  struct machine machine = MACHINE_FOR(instance, event, witness);
  const struct routine *routine = &handler->routine;
  const struct binding *binding = routine->bindings.items;
  for (size_t left = routine->bindings.count; left > 0; left--, binding++)
    memcpy(&machine.areas[AREA_FRAME][binding->word], bound_part(event, binding),
           sizeof(union word));
  execute(&machine, routine->body);
  if (LIKELY(!is_halted(&machine) && instance->automaton->invariants.count == 0))
    return true;
  end_handler(instance, &machine, handler);
  end_step(instance, &machine, verb, true);
  return !machine.fault;
}

bool vd__instance_step(struct instance *instance, enum verb verb, const struct event *event,
                       struct witness *witness) {
  const struct trigger *trigger = find_trigger(instance->automaton, verb, event);
  if (!trigger && verb != VERB_DONE && instance->state->otherwise.kind <= OTHERWISE_IGNORE)
    return true;
  const struct handler *handler = trigger ? trigger->first[instance->state->index] : NULL;
  if (handler && handler->is_simple && is_plainly_aimed_at(handler, instance, event))
    return step_simply(instance, verb, event, witness, handler);
  return step_generally(instance, verb, event, witness, handler);
}

bool vd__spec_minds(const struct spec *spec, enum verb verb, const struct event *event) {
  const struct automaton *automaton = spec->automaton;
  bool minds = find_trigger(automaton, verb, event) != NULL;
  for (size_t i = 0; i < automaton->states.count; i++)
    minds |= automaton->states.items[i].otherwise.kind > OTHERWISE_IGNORE;
  return minds && (spec->verbs & verb_bit(verb));
}

struct instance *vd__instance_create(const struct spec *spec, const struct event *creation,
                                     struct witness *witness) {
  const struct automaton *automaton = spec->automaton;
  struct instance *instance = calloc(
      1, sizeof *instance + (automaton->widths[0] + automaton->widths[1]) * sizeof(union word));
  if (!instance)
    return NULL;
  instance->automaton = automaton;
  instance->state = &automaton->states.items[0];
  instance->self = creation ? creation->to : (vd_ref){0};
  struct machine machine = MACHINE_FOR(instance, creation, witness);
  enter(instance, &machine, instance->state, NULL);
  for (size_t i = 0; i < automaton->creation_bindings.count; i++)
    bind(&machine, &automaton->creation_bindings.items[i]);
  run_routine(&machine, &automaton->start);
  check_invariants(&machine, &automaton->invariants);
  if (!machine.fault)
    return instance;
  vd__instance_free(instance);
  return NULL;
}
