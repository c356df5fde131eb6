/* Builds the table that leads from a verb, a message and a state to the handlers to try. */
#include "monitor/lang/typing/typing.h"

static uint32_t id_of(const struct handler *handler) {
  return handler->message ? handler->message->id : 0;
}

static void widen_window(struct dispatch *dispatch, uint32_t id) {
  const bool is_empty = dispatch->count == 0;
  const uint32_t end = is_empty ? id + 1 : MAX(dispatch->first_id + dispatch->count, id + 1);
  dispatch->first_id = is_empty ? id : MIN(dispatch->first_id, id);
  dispatch->count = end - dispatch->first_id;
}

static struct trigger *trigger_for(struct compiler *compiler, struct automaton *automaton,
                                   const struct handler *handler) {
  struct dispatch *dispatch = &automaton->dispatch[handler->verb];
  if (!dispatch->triggers)
    dispatch->triggers = NEW_ARRAY(compiler, struct trigger *, dispatch->count);
  struct trigger **trigger = &dispatch->triggers[id_of(handler) - dispatch->first_id];
  if (!*trigger)
    *trigger = vd__compiler_allocate(
        compiler, sizeof **trigger + automaton->states.count * sizeof(const struct handler *));
  return *trigger;
}

/* Puts a handler before the others of its state. Those of no state must all be linked first, since
 * each state's chain ends in theirs. */
static void prepend(struct compiler *compiler, struct automaton *automaton,
                    struct handler *handler) {
  struct trigger *trigger = trigger_for(compiler, automaton, handler);
  const size_t first = handler->state ? handler->state->index : 0;
  const size_t end = handler->state ? first + 1 : automaton->states.count;
  if (automaton->keys.count > 0)
    vd__add_route(compiler, automaton, trigger, handler);
  else
    vd__find_topics(compiler, handler);
  handler->next_to_try = trigger->first[first];
  for (size_t i = first; i < end; i++)
    trigger->first[i] = handler;
  handler->next_alike = trigger->alike;
  trigger->alike = handler;
  trigger->is_selective |= handler->target != TARGET_ANY;
}

void vd__build_dispatch(struct compiler *compiler, struct automaton *automaton) {
  struct handler **handlers = automaton->handlers.items;
  const size_t count = automaton->handlers.count;
  for (size_t i = 0; i < count; i++)
    widen_window(&automaton->dispatch[handlers[i]->verb], id_of(handlers[i]));
  for (size_t i = count; i-- > 0;)
    if (!handlers[i]->state)
      prepend(compiler, automaton, handlers[i]);
  for (size_t i = count; i-- > 0;)
    if (handlers[i]->state)
      prepend(compiler, automaton, handlers[i]);
}
