/* Warns of a state that nothing leads to, and of an obligation that cannot be met or timed. */
#include "tools/lint/graph.h"

static bool handles_a_time(const struct automaton *automaton) {
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    const struct fields *fields = &automaton->handlers.items[i]->message->parameters;
    for (size_t j = 0; j < fields->count; j++)
      if (fields->items[j].time_scale > 0)
        return true;
  }
  return false;
}

static void check_clock(struct linter *linter) {
  if (!linter->spec->is_for_logs || handles_a_time(linter->automaton))
    return;
  for (size_t i = 0; i < linter->automaton->obligations.count; i++) {
    const struct span deadline = linter->automaton->obligations.items[i]->deadline_span;
    if (deadline.source)
      warn(linter, "clock", deadline, "%s",
           linter->unit->clock == CLOCK_KIND_NONE
               ? "this deadline can never pass: no event has a `time` field"
               : "only other events move this deadline's clock: none of this spec's has a `time` "
                 "field");
  }
}

void check_states(struct linter *linter) {
  const struct state *states = linter->automaton->states.items;
  const struct graph *graph = linter->graph;
  bool *can_rest = lint_allocate(linter, graph->count);
  for (size_t i = 0; i < graph->count; i++)
    if (!states[i].obligation)
      mark_origins(graph, i, can_rest);
  for (size_t i = 0; i < graph->count; i++) {
    if (!graph->is_reached[i])
      warn(linter, "unreachable", states[i].span, "nothing leads from `%s` to the state `%s`",
           states[0].name, states[i].name);
    else if (!can_rest[i])
      warn(linter, "stuck", states[i].span,
           "`%s` is pending and leads to no state that is not, so it always ends in a violation",
           states[i].name);
  }
  check_clock(linter);
}
