/* Holds the actions that a property names to those that a model has. */
#include <stdlib.h>

#include "monitor/lang/machine/machine.h"
#include "monitor/lang/suggest.h"
#include "tools/lts/mu/system.h"

/* The label that comes nearest to a pattern. */
struct nearest {
  enum likeness likeness;
  const char *label;
};

/* For each selection. NULL if memory ran out. */
static struct nearest *find_nearest(const selection_array *selections,
                                    const struct alphabet *alphabet) {
  struct nearest *nearest = calloc(selections->count, sizeof *nearest);
  struct matcher matcher = {0};
  for (label_id label = INTERNAL + 1; nearest && alphabet && label < alphabet_size(alphabet);
       label++) {
    matcher_take(&matcher, alphabet_spell(alphabet, label));
    for (size_t i = 0; i < selections->count; i++) {
      if (selections->items[i].kind != FORMULA_PATTERN || nearest[i].likeness >= LIKE_PERHAPS)
        continue;
      const enum likeness likeness = matcher_compare(&matcher, &selections->items[i]);
      if (likeness > nearest[i].likeness)
        nearest[i] = (struct nearest){likeness, alphabet_spell(alphabet, label)};
    }
  }
  matcher_free(&matcher);
  if (!matcher.lacks_memory)
    return nearest;
  free(nearest);
  return NULL;
}

static void add_label(struct text *message, const char *before, const char *label,
                      const char *after) {
  vd__text_printf(message, "%s`", before);
  vd__text_escape(message, label, strlen(label));
  vd__text_printf(message, "`%s", after);
}

static void suggest(struct text *message, const struct selection *pattern,
                    const struct alphabet *visible) {
  struct suggestion suggestion = vd__suggestion_for(pattern->action.word);
  struct matcher matcher = {0};
  struct arena names = {0};
  for (label_id label = INTERNAL + 1; label < alphabet_size(visible); label++) {
    matcher_take(&matcher, alphabet_spell(visible, label));
    const char *name = vd__arena_string(&names, matcher.label.name.data, matcher.label.name.size);
    if (name)
      vd__consider(&suggestion, name);
  }
  if (suggestion.best)
    add_label(message, ": did you mean ", suggestion.best, "?");
  vd__arena_free(&names);
  matcher_free(&matcher);
}

static bool is_among(const char *word, const char *const *words, size_t count) {
  while (count > 0 && strcmp(word, words[count - 1]) != 0)
    count--;
  return count > 0;
}

static bool has_word(const struct alphabet *alphabet, const char *word) {
  for (label_id label = INTERNAL + 1; label < alphabet_size(alphabet); label++) {
    const char *text = alphabet_spell(alphabet, label);
    for (const char *at = text; (at = strstr(at, word)); at++)
      if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
        return true;
  }
  return false;
}

/* A bare argument that no label has would match nothing, and so make a box true. NULL if there is
 * none. */
static const char *find_stray_word(const struct template *template,
                                   const struct alphabet *visible) {
  static const char *const values[] = {"true", "false", "null"};
  const char *stray = NULL;
  if (template->is_bare && !is_among(template->word, values, COUNT_OF(values)) &&
      !has_word(visible, template->word))
    return template->word;
  for (size_t i = 0; !stray && i < template->argument_count; i++)
    stray = find_stray_word(&template->arguments[i], visible);
  return stray;
}

/* Says nothing if the pattern fits. */
static void find_fault(struct text *message, const struct selection *pattern,
                       const struct alphabet *visible, struct nearest seen, struct nearest hidden) {
  static const char *const internal_names[] = {"i", "tau"};
  if (seen.likeness >= LIKE_PERHAPS ||
      (seen.likeness == LIKE_IN_ARITY && hidden.likeness < LIKE_PERHAPS)) {
    const char *stray =
        seen.likeness == LIKE_WHOLLY ? NULL : find_stray_word(&pattern->action, visible);
    if (stray)
      add_label(message, "", stray,
                " is no variable, and no action has this word: bind it with `forall`, write `_` "
                "for any value, or put it in quotes");
  } else if (hidden.likeness >= LIKE_IN_ARITY) {
    add_label(message, "the model hides ", hidden.label,
              " or renames it, so no property can see it");
  } else if (seen.label || hidden.label) {
    add_label(message, "the model has no such action: it has ",
              seen.label ? seen.label : hidden.label, "");
  } else {
    add_label(message, "the model has no action named ", pattern->action.word, "");
    if (is_among(pattern->action.word, internal_names, COUNT_OF(internal_names)))
      vd__text_add(message, ": the internal action is written `tau`, with no quotes");
    else
      suggest(message, pattern, visible);
  }
}

bool equations_fit(const struct equations *equations, const struct alphabet *visible,
                   const struct alphabet *hidden, struct text *error) {
  const selection_array *selections = &equations->selections;
  struct nearest *seen = find_nearest(selections, visible);
  struct nearest *unseen = find_nearest(selections, hidden);
  struct text message = {0};
  struct span span = equations->property->span;
  if (!seen || !unseen)
    vd__text_add(&message, NO_MEMORY_FOR_PROPERTY);
  for (size_t i = 0; seen && unseen && i < selections->count; i++) {
    const struct selection *pattern = &selections->items[i];
    const bool is_earlier = message.length == 0 || pattern->span.offset < span.offset;
    struct text fault = {0};
    if (pattern->kind == FORMULA_PATTERN && is_earlier)
      find_fault(&fault, pattern, visible, seen[i], unseen[i]);
    if (fault.length > 0 || fault.failed) {
      vd__text_free(&message);
      message = fault;
      span = pattern->span;
    }
  }
  const bool fits = message.length == 0 && !message.failed;
  if (!fits)
    vd__diagnose(error, span, vd__text_string(&message));
  vd__text_free(&message);
  free(seen);
  free(unseen);
  return fits;
}
