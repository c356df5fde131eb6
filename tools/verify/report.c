/* Words what a verification found. */
#include "tools/verify/report.h"

#include <inttypes.h>
#include <string.h>

#include "tools/view/json.h"
#include "tools/view/words.h"

/* Of a longer counterexample, the text has the two ends. */
enum { SHOWN_AT_EACH_END = 100 };

static void print_step(struct text *out, const char *step, const char *line_break) {
  for (const char *end; *(end = strchrnul(step, '\n')); step = end + 1)
    vd__text_printf(out, "%.*s%s", (int)(end - step), step, line_break);
  vd__text_add(out, step);
}

static void print_story(struct text *out, const struct story *story) {
  const size_t count = story->steps.count;
  if (count > 0)
    vd__text_add(out, story->is_shortest ? "  a shortest run:\n" : "  the run:\n");
  for (size_t i = 0; i < count; i++) {
    if (i == count - story->loop_length)
      vd__text_add(out, "  and then, for ever:\n");
    if (i == SHOWN_AT_EACH_END + 1 && i + SHOWN_AT_EACH_END < count)
      vd__text_printf(out, "%8s(%zu more)\n", "", count - i - SHOWN_AT_EACH_END);
    if (i > SHOWN_AT_EACH_END && i + SHOWN_AT_EACH_END < count)
      continue;
    vd__text_printf(out, "%6zu  ", i);
    print_step(out, story->steps.items[i], "\n          ");
    vd__text_add(out, "\n");
  }
}

/* NULL for one of a model's own checks. */
static const char *spec_of(const struct claim *claim) {
  return claim->mishap.spec ? claim->mishap.spec : claim->is_property ? claim->name : NULL;
}

void claim_print(struct text *out, const struct claim *claim, bool is_tentative) {
  const struct mishap *mishap = &claim->mishap;
  if (mishap->span.source) {
    vd__span_locate(out, mishap->span);
    vd__text_add(out, ": ");
  }
  vd__text_add(out, !claim->has_counterexample ? "witness"
                    : is_tentative             ? "possible violation"
                                               : "violation");
  if (spec_of(claim))
    vd__text_printf(out, " of %s", spec_of(claim));
  if (claim->has_counterexample)
    vd__text_printf(out, " (%s)", mishap->kind);
  vd__text_printf(out, ": %s\n", vd__text_string(&mishap->message));
  if (mishap->span.source)
    vd__span_excerpt(out, mishap->span);
  if (mishap->values.length > 0)
    vd__text_printf(out, "  values: %s\n", mishap->values.bytes);
  print_story(out, &claim->story);
  vd__text_add(out, "\n");
}

static bool are_alike(const struct level *a, const struct level *b) {
  return strcmp(a->kind, b->kind) == 0 && memcmp(&a->whole, &b->whole, sizeof a->whole) == 0 &&
         memcmp(&a->reduced, &b->reduced, sizeof a->reduced) == 0;
}

/* How many levels its row stands for, or 0 if an earlier row does. */
static size_t count_alike(const level_array *levels, size_t place) {
  size_t count = 0;
  for (size_t i = 0; i < levels->count; i++) {
    if (!are_alike(&levels->items[i], &levels->items[place]))
      continue;
    if (i < place)
      return 0;
    count++;
  }
  return count;
}

void levels_print(struct text *out, const level_array *levels) {
  vd__text_add(out, "      composed                minimised\n"
                    "    states transitions    states transitions  level\n");
  for (size_t i = 0; i < levels->count; i++) {
    const struct level *level = &levels->items[i];
    const size_t count = count_alike(levels, i);
    if (count == 0)
      continue;
    if (level->whole.states == 0)
      vd__text_printf(out, "%44s", "endless by itself");
    else
      vd__text_printf(out, "%10" PRIu64 " %11" PRIu64 "%10" PRIu64 " %11" PRIu64,
                      level->whole.states, level->whole.transitions, level->reduced.states,
                      level->reduced.transitions);
    vd__text_printf(out, "  %s", level->name);
    if (count > 1)
      vd__text_printf(out, ", and %zu like it", count - 1);
    vd__text_add(out, "\n");
  }
}

static void print_summary(struct text *out, const struct verification *verification) {
  for (size_t i = 0; i < verification->extents.count; i++) {
    const struct extent *extent = &verification->extents.items[i];
    if (verification->extents.count > 1)
      vd__text_printf(out, "%s%s has ", i > 0 ? "; " : "", extent->name);
    vd__text_printf(out, "%" PRIu64 " state%s, %" PRIu64 " transition%s%s", extent->size.states,
                    plural(extent->size.states), extent->size.transitions,
                    plural(extent->size.transitions), extent->levels ? " once reduced" : "");
  }
  if (verification->watched_state_count > 0)
    vd__text_printf(out, "; %" PRIu32 " state%s with the specs", verification->watched_state_count,
                    plural(verification->watched_state_count));
  if (verification->doubt.length > 0)
    vd__text_printf(out, "; %s", verification->doubt.bytes);
  vd__text_add(out, vd__text_string(&verification->remarks));
}

/* Where several networks are checked, it says of which. */
static int print_name(struct text *out, const struct verification *verification,
                      const struct claim *claim) {
  const size_t start = out->length;
  vd__text_add(out, claim->name);
  if (verification->extents.count > 1)
    vd__text_printf(out, " in %s", claim->subject);
  return (int)(out->length - start);
}

static void print_verdicts(struct text *out, const struct verification *verification) {
  static const char *const words[] = {[VD_EXIT_PASS] = "holds",
                                      [VD_EXIT_VIOLATION] = "FAILS",
                                      [VD_EXIT_INCONCLUSIVE] = "not known"};
  const struct claim *claims = verification->claims.items;
  struct text names = {0};
  int width = 0;
  for (size_t i = 0; i < verification->claims.count; i++) {
    const int length = print_name(&names, verification, &claims[i]);
    width = MAX(width, length);
  }
  vd__text_free(&names);
  for (size_t i = 0; i < verification->claims.count; i++) {
    const int length = print_name(out, verification, &claims[i]);
    vd__text_printf(out, "%*s  %s%s\n", width - length, "", words[claims[i].verdict],
                    claims[i].is_unused ? ", but it checked nothing: none of its events happen"
                                        : "");
  }
}

static bool has_witness(const struct claim *claim) {
  return claim->verdict == VD_EXIT_PASS && claim->story.steps.count > 0;
}

void verification_print(struct text *out, const struct verification *verification,
                        bool shows_witnesses) {
  for (size_t i = 0; i < verification->extents.count; i++) {
    if (!verification->extents.items[i].levels)
      continue;
    levels_print(out, verification->extents.items[i].levels);
    vd__text_add(out, "\n");
  }
  for (size_t i = 0; i < verification->claims.count; i++) {
    const struct claim *claim = &verification->claims.items[i];
    if (claim->has_counterexample || (shows_witnesses && has_witness(claim)))
      claim_print(out, claim, verification->is_tentative);
  }
  if (verification->trace.length > 0) {
    vd__text_add(out, "the first counterexample is saved in ");
    vd__text_escape(out, verification->trace.bytes, verification->trace.length);
    vd__text_add(out, "\n\n");
  }
  print_verdicts(out, verification);
  vd__text_printf(out, "%s: ", verdict_name(verification_verdict(verification)));
  print_summary(out, verification);
  vd__text_add(out, "\n");
}

static json_t *steps_to_json(const struct story *story) {
  json_t *steps = json_array();
  struct text text = {0};
  for (size_t i = 0; i < story->steps.count; i++) {
    vd__text_clear(&text);
    print_step(&text, story->steps.items[i], "; ");
    steps = json_extend(steps, json_from_text(vd__text_string(&text)));
  }
  vd__text_free(&text);
  return steps;
}

json_t *claim_to_json(const struct claim *claim) {
  const struct story *story = &claim->story;
  const struct mishap *mishap = &claim->mishap;
  const struct source *source = mishap->span.source;
  // clang-format off
  return json_pack("{s:s?, s:s, s:o, s:I, s:o*, s:o*, s:o*, s:o, s:o*}",
      "spec", spec_of(claim),
      "kind", mishap->kind,
      "message", json_from_text(vd__text_string(&mishap->message)),
      "event", (json_int_t)story->steps.count - (story->steps.count > 0 && !story->starts_with_event),
      "file", source ? json_from_text(source->name) : NULL,
      "line", source ? json_integer(mishap->span.line) : NULL,
      "values", mishap->values.length > 0 ? json_from_text(mishap->values.bytes) : NULL,
      "steps", steps_to_json(story),
      "loop", story->loop_length > 0 ? json_integer((json_int_t)(story->steps.count - story->loop_length)) : NULL);
  // clang-format on
}

static json_t *levels_to_json(const level_array *levels) {
  json_t *all = json_array();
  for (const struct level *level = levels->items; level < levels->items + levels->count; level++)
    // clang-format off
    all = json_extend(all, json_pack("{s:o, s:I, s:I, s:I, s:I}",
        "name", json_from_text(level->name),
        "states", (json_int_t)level->whole.states,
        "transitions", (json_int_t)level->whole.transitions,
        "minimised_states", (json_int_t)level->reduced.states,
        "minimised_transitions", (json_int_t)level->reduced.transitions));
  // clang-format on
  return all;
}

static json_t *networks_to_json(const struct verification *verification) {
  json_t *networks = json_array();
  for (size_t i = 0; i < verification->extents.count; i++) {
    const struct extent *extent = &verification->extents.items[i];
    networks =
        json_extend(networks, json_pack("{s:s, s:I, s:I, s:o*}", "name", extent->name, "states",
                                        (json_int_t)extent->size.states, "transitions",
                                        (json_int_t)extent->size.transitions, "levels",
                                        extent->levels ? levels_to_json(extent->levels) : NULL));
  }
  return networks;
}

json_t *verification_to_json(const struct verification *verification) {
  const bool is_tentative = verification->is_tentative;
  const struct extent *last = &verification->extents.items[verification->extents.count - 1];
  json_t *claims = json_array();
  json_t *violations = json_array();
  json_t *reasons = json_array();
  for (size_t i = 0; i < verification->claims.count; i++) {
    const struct claim *claim = &verification->claims.items[i];
    // clang-format off
    claims = json_extend(claims, json_pack("{s:o, s:s*, s:s, s:o*, s:o*}",
        "name", json_from_text(claim->name),
        "of", claim->subject,
        "verdict", verdict_name(claim->verdict),
        "unused", claim->is_unused ? json_true() : NULL,
        "witness", has_witness(claim) ? claim_to_json(claim) : NULL));
    // clang-format on
    if (claim->has_counterexample)
      violations = json_extend(violations, claim_to_json(claim));
  }
  if (verification->doubt.length > 0)
    reasons = json_extend(reasons, json_from_text(verification->doubt.bytes));
  // clang-format off
  return json_pack("{s:s, s:I, s:I, s:o*, s:o*, s:o, s:o, s:o*, s:o, s:o*, s:o?}",
      "verdict", verdict_name(verification_verdict(verification)),
      "states", (json_int_t)last->size.states,
      "transitions", (json_int_t)last->size.transitions,
      "states_with_specs", verification->watched_state_count > 0 ? json_integer(verification->watched_state_count) : NULL,
      "networks", last->name ? networks_to_json(verification) : NULL,
      "properties", claims,
      "violations", is_tentative ? json_array() : violations,
      "possible_violations", is_tentative ? violations : NULL,
      "inconclusive", reasons,
      "remarks", verification->remarks.length > 0 ? json_from_text(verification->remarks.bytes + strlen("; ")) : NULL,
      "trace", verification->trace.length > 0 ? json_from_text(verification->trace.bytes) : NULL);
  // clang-format on
}
