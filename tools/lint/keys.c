/* Warns of a spec with `each` whose instances never start, never end, or all get an event. */
#include "tools/lint/graph.h"

/* An `otherwise` gets the events that the other states' handlers route. */
static bool can_start(const struct automaton *automaton) {
  const struct state *first = automaton->states.items;
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    const struct handler *handler = automaton->handlers.items[i];
    if (handler->keys.count == automaton->keys.count &&
        (!handler->state || handler->state == first || first->otherwise.handler))
      return true;
  }
  return false;
}

static void warn_of_no_start(struct linter *linter) {
  const struct automaton *automaton = linter->automaton;
  const struct spec *spec = linter->spec;
  const char *where = automaton->states.count > 1 ? " in its first state" : "";
  if (automaton->keys.count == 1)
    warn(linter, "key", spec->span, "`%s` never has an instance: no pattern%s names the key `%s`",
         spec->name, where, automaton->keys.items[0]->name);
  else
    warn(linter, "key", spec->span, "`%s` never has an instance: no pattern%s names the whole key",
         spec->name, where);
}

/* A mark on each state that cannot hold a key for ever. */
static bool *mark_harmless(struct linter *linter) {
  const struct graph *graph = linter->graph;
  bool *marks = lint_allocate(linter, graph->count);
  mark_origins(graph, 0, marks);
  for (size_t i = 0; i < graph->count; i++)
    marks[i] |= graph->can_end[i] || !graph->is_reached[i];
  return marks;
}

/* Blames one state of each dead end, and none on the way there. The last state to start a marking
 * leads only to states that lead back to it, so taking the starts in reverse finds the dead ends.
 * One with only pending states is `stuck` instead. */
static void check_dead_ends(struct linter *linter) {
  const struct graph *graph = linter->graph;
  const struct state *states = linter->automaton->states.items;
  bool *is_start = lint_allocate(linter, graph->count);
  bool *marks = mark_harmless(linter);
  for (size_t i = 0; i < graph->count; i++) {
    is_start[i] = !marks[i] && !states[i].obligation;
    if (is_start[i])
      mark_origins(graph, i, marks);
  }
  marks = mark_harmless(linter);
  for (size_t i = graph->count; i-- > 0;) {
    if (!is_start[i] || marks[i])
      continue;
    mark_origins(graph, i, marks);
    warn(linter, "growth", states[i].span,
         "every key that reaches `%s` is kept for ever: nothing leads from there to `%s` or to a "
         "`final` state",
         states[i].name, states[0].name);
  }
}

static void check_broadcasts(struct linter *linter) {
  const struct automaton *automaton = linter->automaton;
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    const struct handler *handler = automaton->handlers.items[i];
    if (handler->keys.count == 0 && !comes_once(linter, handler))
      warn(linter, "scan", handler->span,
           "this names no part of the key, so each such event visits every instance");
  }
  for (size_t i = 0; i < automaton->probe_invariants.count; i++)
    warn(linter, "scan", automaton->probe_invariants.items[i]->body->span,
         "this reads a probe, so each `done` visits every instance");
}

void check_keys(struct linter *linter) {
  if (!linter->spec->is_keyed)
    return;
  if (!can_start(linter->automaton)) {
    warn_of_no_start(linter);
  } else if (!has_few_values(linter->automaton->indexes.items[0]->type->key)) {
    check_dead_ends(linter);
    check_broadcasts(linter);
  }
}
