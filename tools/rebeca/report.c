/* Words what a verification found. */
#include "tools/rebeca/report.h"

#include <inttypes.h>

#include "tools/view/json.h"
#include "tools/view/words.h"

/* Of a longer counterexample, the text has the two ends. */
enum { SHOWN_AT_EACH_END = 100 };

static void print_tale(struct text *out, const struct system *system, const struct tale *tale) {
  const size_t count = tale->chapters.count;
  for (size_t i = 0; i < count; i++) {
    if (i == count - tale->loop_length)
      vd__text_add(out, "  and then, for ever:\n");
    if (i == SHOWN_AT_EACH_END + 1 && i + SHOWN_AT_EACH_END < count)
      vd__text_printf(out, "%8s(%zu more)\n", "", count - i - SHOWN_AT_EACH_END);
    if (i > SHOWN_AT_EACH_END && i + SHOWN_AT_EACH_END < count)
      continue;
    vd__text_printf(out, "%6zu  ", i);
    chapter_print(out, system, &tale->chapters.items[i], "\n          ");
    vd__text_add(out, "\n");
  }
}

static void print_violation(struct text *out, const struct system *system,
                            const struct claim *claim) {
  const struct mishap *mishap = &claim->tale.mishap;
  if (mishap->span.source) {
    vd__span_locate(out, mishap->span);
    vd__text_add(out, ": ");
  }
  vd__text_printf(out, "%sviolation%s%s (%s): %s\n", system->is_component ? "possible " : "",
                  claim->is_property ? " of " : "", claim->is_property ? claim->name : "",
                  mishap->kind, vd__text_string(&mishap->message));
  if (mishap->span.source)
    vd__span_excerpt(out, mishap->span);
  if (mishap->values.length > 0)
    vd__text_printf(out, "  values: %s\n", mishap->values.bytes);
  vd__text_add(out, claim->tale.loop_length > 0 || system->is_reduced ? "  the run:\n"
                                                                      : "  a shortest run:\n");
  print_tale(out, system, &claim->tale);
  vd__text_add(out, "\n");
}

static void print_summary(struct text *out, const struct verification *verification) {
  const struct graph *graph = &verification->graph;
  vd__text_printf(out, "%" PRIu32 " state%s, %" PRIu64 " transition%s", graph_state_count(graph),
                  plural(graph_state_count(graph)), graph->transition_count,
                  plural(graph->transition_count));
  if (verification->watched_state_count > 0)
    vd__text_printf(out, "; %" PRIu32 " state%s with the specs", verification->watched_state_count,
                    plural(verification->watched_state_count));
  if (verification->doubt.length > 0)
    vd__text_printf(out, "; %s", verification->doubt.bytes);
  else if (verification->system->is_component)
    vd__text_add(out, "; this holds in the whole model on runs where no step fails or overflows");
  if (atomic_load_explicit(&verification->system->has_dodged_overflow, memory_order_relaxed))
    vd__text_add(out, "; some steps would overflow a queue, and were left out");
}

void verification_print(struct text *out, const struct verification *verification) {
  static const char *const words[] = {[VD_EXIT_PASS] = "holds",
                                      [VD_EXIT_VIOLATION] = "FAILS",
                                      [VD_EXIT_INCONCLUSIVE] = "not known"};
  int width = 0;
  for (size_t i = 0; i < verification->claims.count; i++) {
    const struct claim *claim = &verification->claims.items[i];
    width = MAX(width, (int)strlen(claim->name));
    if (claim->has_counterexample)
      print_violation(out, verification->system, claim);
  }
  if (verification->trace.length > 0) {
    vd__text_add(out, "the first counterexample is saved in ");
    vd__text_escape(out, verification->trace.bytes, verification->trace.length);
    vd__text_add(out, "\n\n");
  }
  for (size_t i = 0; i < verification->claims.count; i++)
    vd__text_printf(out, "%-*s  %s%s\n", width, verification->claims.items[i].name,
                    words[verification->claims.items[i].verdict],
                    verification->claims.items[i].is_unused
                        ? ", but it checked nothing: none of its events happen"
                        : "");
  vd__text_printf(out, "%s: ", verdict_name(verification_verdict(verification)));
  print_summary(out, verification);
  vd__text_add(out, "\n");
}

static json_t *violation_to_json(const struct system *system, const struct claim *claim) {
  const struct tale *tale = &claim->tale;
  const struct mishap *mishap = &tale->mishap;
  const struct source *source = mishap->span.source;
  json_t *steps = json_array();
  struct text text = {0};
  for (size_t i = 0; i < tale->chapters.count; i++) {
    vd__text_clear(&text);
    chapter_print(&text, system, &tale->chapters.items[i], "; ");
    steps = json_extend(steps, json_from_text(vd__text_string(&text)));
  }
  vd__text_free(&text);
  // clang-format off
  return json_pack("{s:s?, s:s, s:o, s:I, s:o*, s:o*, s:o*, s:o, s:o*}",
      "spec", claim->is_property ? claim->name : NULL,
      "kind", mishap->kind,
      "message", json_from_text(vd__text_string(&mishap->message)),
      "event", (json_int_t)tale->chapters.count,
      "file", source ? json_from_text(source->name) : NULL,
      "line", source ? json_integer(mishap->span.line) : NULL,
      "values", mishap->values.length > 0 ? json_from_text(mishap->values.bytes) : NULL,
      "steps", steps,
      "loop", tale->loop_length > 0 ? json_integer((json_int_t)(tale->chapters.count - tale->loop_length)) : NULL);
  // clang-format on
}

json_t *verification_to_json(const struct verification *verification) {
  const bool is_component = verification->system->is_component;
  json_t *claims = json_array();
  json_t *violations = json_array();
  json_t *reasons = json_array();
  for (size_t i = 0; i < verification->claims.count; i++) {
    const struct claim *claim = &verification->claims.items[i];
    claims = json_extend(claims, json_pack("{s:s, s:s, s:o*}", "name", claim->name, "verdict",
                                           verdict_name(claim->verdict), "unused",
                                           claim->is_unused ? json_true() : NULL));
    if (claim->has_counterexample)
      violations = json_extend(violations, violation_to_json(verification->system, claim));
  }
  if (verification->doubt.length > 0)
    reasons = json_extend(reasons, json_from_text(verification->doubt.bytes));
  // clang-format off
  return json_pack("{s:s, s:I, s:I, s:o*, s:o, s:o, s:o*, s:o, s:o?}",
      "verdict", verdict_name(verification_verdict(verification)),
      "states", (json_int_t)graph_state_count(&verification->graph),
      "transitions", (json_int_t)verification->graph.transition_count,
      "states_with_specs", verification->watched_state_count > 0 ? json_integer(verification->watched_state_count) : NULL,
      "properties", claims,
      "violations", is_component ? json_array() : violations,
      "possible_violations", is_component ? violations : NULL,
      "inconclusive", reasons,
      "trace", verification->trace.length > 0 ? json_from_text(verification->trace.bytes) : NULL);
  // clang-format on
}
