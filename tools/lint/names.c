/* Warns of a name in a pattern that binds, where it was probably meant to compare or to route. */
#include "monitor/lang/typing/types.h"
#include "tools/lint/linter.h"

static bool routes_by(const struct handler *handler, const struct variable *key) {
  for (size_t i = 0; i < handler->keys.count; i++)
    if (handler->keys.items[i].variable == key)
      return true;
  return false;
}

static const char *nearest_key(const struct automaton *automaton, const struct handler *handler,
                               const struct variable *bound) {
  struct suggestion suggestion = {.word = bound->name};
  for (size_t i = 0; i < automaton->keys.count; i++) {
    const struct variable *key = automaton->keys.items[i];
    if (!routes_by(handler, key) && vd__types_relate(bound->type, key->type, TYPES_WIDEN))
      vd__consider(&suggestion, key->name);
  }
  return suggestion.best;
}

static const char *nearest_enumerator(const struct variable *bound) {
  struct suggestion suggestion = {.word = bound->name};
  vd__consider_enumerators(&suggestion, bound->type);
  return suggestion.best;
}

/* Nobody means a `fresh` name to equal an old one. */
static bool is_fresh(const struct handler *handler, const struct variable *bound) {
  for (size_t i = 0; i < handler->fresh.count; i++)
    if (handler->fresh.items[i]->variable == bound)
      return true;
  return false;
}

static void check_name(struct linter *linter, const struct handler *handler,
                       const struct pattern_name *name) {
  const char *word = name->variable->name;

  /* A field's own name is a natural one to bind, whatever it resembles. */
  const bool is_own = name->field && strcmp(name->field, word) == 0;
  const char *key = is_own ? NULL : nearest_key(linter->automaton, handler, name->variable);
  const char *enumerator = is_own ? NULL : nearest_enumerator(name->variable);
  if (name->hidden)
    warn(linter, "binding", name->span,
         "this binds a new `%s` that matches anything, although `%s` is %s: to compare them, bind "
         "another name and add an `if` guard",
         word, word, name->hidden);
  else if (key || enumerator)
    warn(linter, "binding", name->span,
         "this binds a new `%s` that matches anything: did you mean the %s `%s`?", word,
         key ? "key" : "enumerator", key ? key : enumerator);
}

void check_names(struct linter *linter) {
  for (size_t i = 0; i < linter->automaton->handlers.count; i++) {
    const struct handler *handler = linter->automaton->handlers.items[i];
    for (size_t j = 0; j < handler->names.count; j++)
      if (!is_fresh(handler, handler->names.items[j].variable))
        check_name(linter, handler, &handler->names.items[j]);
  }
}
