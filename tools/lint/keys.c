/* Warns of a spec with `each` whose instances never start, never end, or all get an event. */
#include "tools/lint/graph.h"

static bool applies_in_first_state(const struct handler *handler) {
  return !handler->state || handler->state->index == 0;
}

/* An `otherwise` gets the events that the other states' handlers route. */
static bool routes_to_a_start(const struct automaton *automaton, const struct handler *handler) {
  return handler->keys.count == automaton->keys.count &&
         (applies_in_first_state(handler) || automaton->states.items[0].otherwise.handler);
}

static bool can_start(const struct automaton *automaton) {
  for (size_t i = 0; i < automaton->handlers.count; i++)
    if (routes_to_a_start(automaton, automaton->handlers.items[i]))
      return true;
  return false;
}

static bool reads(const struct expression *term, const struct variable *key) {
  term = as_written(term);
  return term->kind == EXPRESSION_VARIABLE && term->variable == key;
}

static bool is_written_out(const struct expression *term) {
  term = as_written(term);
  if (term->kind == EXPRESSION_INTERVAL)
    return is_written_out(term->left) && is_written_out(term->right);
  for (size_t i = 0; i < term->items.count; i++)
    if (!is_written_out(term->items.items[i]))
      return false;
  return term->kind == EXPRESSION_CONSTANT || term->kind == EXPRESSION_COLLECTION;
}

/* Whether the guard lets the key have only values that the text lists. */
static bool confines(const struct expression *guard, const struct variable *key) {
  if (guard->kind == EXPRESSION_AND)
    return confines(guard->left, key) || confines(guard->right, key);
  if (guard->kind == EXPRESSION_OR)
    return confines(guard->left, key) && confines(guard->right, key);
  if (guard->kind != EXPRESSION_IN && guard->operation != OPERATOR_EQUAL)
    return false;
  return (reads(guard->left, key) && is_written_out(guard->right)) ||
         (guard->kind != EXPRESSION_IN && reads(guard->right, key) && is_written_out(guard->left));
}

static bool admits_few(const struct handler *handler, const struct variable *key) {
  for (size_t i = 0; i < handler->guards.count; i++)
    if (confines(handler->guards.items[i], key))
      return true;
  return has_few_values(key->type);
}

static bool has_few_instances(const struct automaton *automaton) {
  if (automaton->states.items[0].otherwise.handler)
    return has_few_values(automaton->indexes.items[0]->type->key);
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    const struct handler *handler = automaton->handlers.items[i];
    for (size_t j = 0; routes_to_a_start(automaton, handler) && j < automaton->keys.count; j++)
      if (!admits_few(handler, automaton->keys.items[j]))
        return false;
  }
  return true;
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
    if (handler->keys.count == 0 && !is_rare(linter, handler))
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
  } else if (!has_few_instances(linter->automaton)) {
    check_dead_ends(linter);
    check_broadcasts(linter);
  }
}
