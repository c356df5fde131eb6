/* The start of a step, inline, so that a caller who knows the verb finds its trigger quickly. */
#ifndef MONITOR_LANG_INSTANCE_DISPATCH_H
#define MONITOR_LANG_INSTANCE_DISPATCH_H

#include "monitor/lang/instance/state.h"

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

/* Its `trigger` may be NULL, or be for other targets. */
stepper vd__step_if_concerned;

/* As vd__instance_step. */
static ALWAYS_INLINE bool instance_step(struct instance *instance, enum verb verb,
                                        const struct event *event, struct witness *witness) {
  const struct trigger *trigger = find_trigger(instance->automaton, verb, event->message);
  if (!trigger || (trigger->is_selective && !is_plainly_aimed_at(trigger->alike, instance, event)))
    return vd__step_if_concerned(instance, verb, event, witness, trigger);
  witness->tally->events++;
  return trigger->step(instance, verb, event, witness, trigger);
}

#endif
