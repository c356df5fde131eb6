/* Steps an instance through a trigger that has only the chosen handler. */
#include "monitor/lang/instance/process.h"

#include "monitor/lang/instance/step.h"

/* Unlike end_routine, it has no witness to report to. */
static void leave_guards(struct machine *machine, const struct routine *routine) {
  machine->fault = FAULT_NONE;
  end_routine(machine, routine, false);
}

bool vd__instance_may_take(struct instance *instance, const struct handler *handler,
                           const struct event *event) {
  if (!instance->slice)
    return true;
  if (handler->state && handler->state != instance->slice->state)
    return false;
  struct machine machine = MACHINE_FOR(instance, instance->slice, event, NULL);
  begin_routine(&machine, &handler->routine, false);
  const bool may_take = guards_hold(&machine, handler);
  leave_guards(&machine, &handler->routine);
  return may_take;
}

static bool step_with_only(struct instance *instance, const struct handler *handler,
                           const struct event *event, struct witness *witness) {
  const struct automaton *automaton = instance->automaton;
  struct handler lone = *handler;
  lone.next_to_try = lone.next_alike = NULL;
  struct route route = {&lone, instance->slice ? NULL : automaton->indexes.items[0]};
  struct trigger *trigger =
      alloca(sizeof *trigger + automaton->states.count * sizeof(const struct handler *));
  *trigger = (struct trigger){.alike = &lone, .routes = {&route, 1, 1}, .is_direct = true};
  for (size_t i = 0; i < automaton->states.count; i++)
    trigger->first[i] = !lone.state || lone.state->index == i ? &lone : NULL;
  return vd__choose_stepper(automaton, trigger)(instance, event->verb, event, witness, trigger);
}

bool vd__instance_step_by(struct instance *instance, const struct handler *handler,
                          const struct event *event, struct witness *witness) {
  return handler->keys.count < instance->automaton->keys.count
             ? vd__instance_step(instance, event->verb, event, witness)
             : step_with_only(instance, handler, event, witness);
}

bool vd__instance_peek(struct instance *instance, const struct handler *handler,
                       const struct expression *expression, union word *value) {
  const struct routine unbound = {.owners = handler->routine.owners};
  struct machine machine = MACHINE_FOR(instance, instance->slice, NULL, NULL);
  begin_routine(&machine, &unbound, false);
  *value = evaluate(&machine, expression);
  const bool has_value = !machine.fault;
  leave_guards(&machine, &unbound);
  return has_value;
}
