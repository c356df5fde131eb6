/* Scores mutants, and reports them. Only a kill counts: what is not known lowers the score. */
#include "tools/mutate/score.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tools/colour.h"
#include "tools/interruption.h"
#include "tools/view/json.h"
#include "tools/view/words.h"

static const char *const fate_names[FATE_COUNT] = {
    [FATE_SURVIVED] = "survived",
    [FATE_UNREACHED] = "unreached",
    [FATE_INCONCLUSIVE] = "inconclusive",
    [FATE_KILLED] = "killed",
};

static void count(struct tally *tally, enum fate fate) {
  tally->total++;
  tally->by_fate[fate]++;
}

static bool would_suffice(const struct score *score, size_t kills) {
  return 100 * (double)kills >= score->threshold * (double)score->all.total;
}

void score_mutants(struct score *score, const mutant_list *mutants) {
  for (size_t i = 0; i < mutants->count; i++) {
    const struct mutant *mutant = &mutants->items[i];
    if (mutant->fate == FATE_INAPPLICABLE)
      continue;
    score->unfinished_count += mutant->is_unfinished;
    count(&score->all, mutant->fate);
    count(&score->by_operator[mutant->made_by], mutant->fate);
  }
  const size_t kills = score->all.by_fate[FATE_KILLED];
  if (!score->has_threshold)
    score->verdict = score->unfinished_count > 0 ? VD_EXIT_INCONCLUSIVE : VD_EXIT_PASS;
  else if (score->all.total > 0 && would_suffice(score, kills))
    score->verdict = VD_EXIT_PASS;
  else if (would_suffice(score, kills + score->all.by_fate[FATE_INCONCLUSIVE]))
    score->verdict = VD_EXIT_INCONCLUSIVE;
  else
    score->verdict = VD_EXIT_VIOLATION;
}

/* Rounded down to a tenth, so that only a whole score reads as 100. The tally is not empty. */
static double percentage(const struct tally *tally) {
  const size_t thousandths = 1000 * tally->by_fate[FATE_KILLED] / tally->total;
  return (double)thousandths / 10;
}

static void add_mutant(struct text *out, const struct mutant *mutant) {
  const struct cause *cause = &mutant->cause;
  vd__text_escape(out, mutant->site->file, strlen(mutant->site->file));
  vd__text_printf(out, ":%" PRIu32 ": %s %s: %s\n", mutant->site->line,
                  operator_names[mutant->made_by].abbreviation, fate_names[mutant->fate],
                  mutant->change);
  if (cause->spec)
    vd__text_printf(out, "  by %s (%s): %s\n", cause->spec, cause->kind, cause->message);
  else if (cause->kind)
    vd__text_printf(out, "  by %s: %s\n", cause->kind, cause->message);
}

static void add_row(struct text *out, const char *abbreviation, const char *meaning,
                    const struct tally *tally) {
  vd__text_printf(out, "%-3s %-28s", abbreviation, meaning);
  for (enum fate fate = 0; fate < FATE_COUNT; fate++)
    vd__text_printf(out, " %*zu", (int)strlen(fate_names[fate]), tally->by_fate[fate]);
  vd__text_printf(out, " %5.1f%%\n", percentage(tally));
}

static void add_table(struct text *out, const struct score *score) {
  vd__text_printf(out, "%-32s", "operator");
  for (enum fate fate = 0; fate < FATE_COUNT; fate++)
    vd__text_printf(out, " %s", fate_names[fate]);
  vd__text_add(out, "  score\n");
  for (enum operator_kind each = 0; each < OPERATOR_COUNT; each++)
    if (score->by_operator[each].total > 0)
      add_row(out, operator_names[each].abbreviation, operator_names[each].meaning,
              &score->by_operator[each]);
  add_row(out, "all", "", &score->all);
}

static void add_conclusion(struct text *out, const struct score *score) {
  static const char *const standings[] = {
      [VD_EXIT_PASS] = "meets",
      [VD_EXIT_VIOLATION] = "is below",
      [VD_EXIT_INCONCLUSIVE] = "may or may not meet",
  };
  const struct tally *all = &score->all;
  if (all->total == 0)
    vd__text_add(out, "there are no mutants, and so no score");
  else
    vd__text_printf(
        out, "score %.1f%%: killed %zu of %zu mutant%s, in up to %" PRIu32 " schedule%s each",
        percentage(all), all->by_fate[FATE_KILLED], all->total, plural(all->total),
        score->schedule_count, plural(score->schedule_count));
  if (score->has_threshold)
    vd__text_printf(out, "; that %s the threshold of %g%%", standings[score->verdict],
                    score->threshold);
  vd__text_add(out, "\n");
  if (score->unfinished_count > 0)
    vd__text_printf(out, "%s: " INTERRUPTED ", with %zu mutant%s still to try\n",
                    verdict_name(score->verdict), score->unfinished_count,
                    plural(score->unfinished_count));
}

bool print_score(const struct score *score, const mutant_list *mutants) {
  struct text out = {0};
  for (enum fate fate = 0; fate < FATE_COUNT; fate++) {
    for (size_t i = 0; i < mutants->count; i++)
      if (mutants->items[i].fate == fate && !mutants->items[i].is_unfinished)
        add_mutant(&out, &mutants->items[i]);
    if (score->all.by_fate[fate] > 0)
      vd__text_add(&out, "\n");
  }
  if (score->all.total > 0)
    add_table(&out, score);
  add_conclusion(&out, score);
  const bool is_whole = !out.failed;
  if (is_whole)
    print_coloured(stdout, vd__text_string(&out));
  vd__text_free(&out);
  return is_whole;
}

/* Each of these gives NULL if memory ran out. */

static json_t *cause_to_json(const struct mutant *mutant, enum fate wanted) {
  const struct cause *cause = &mutant->cause;
  if (mutant->fate != wanted)
    return json_null();
  return json_pack("{s:o, s:o, s:o}", "spec",
                   cause->spec ? json_from_text(cause->spec) : json_null(), "kind",
                   json_from_text(cause->kind), "message", json_from_text(cause->message));
}

static json_t *mutant_to_json(const struct mutant *mutant) {
  return json_pack("{s:s, s:s, s:o, s:I, s:o, s:o, s:o}", "operator",
                   operator_names[mutant->made_by].abbreviation, "outcome",
                   fate_names[mutant->fate], "file", json_from_text(mutant->site->file), "line",
                   (json_int_t)mutant->site->line, "change", json_from_text(mutant->change),
                   "killed_by", cause_to_json(mutant, FATE_KILLED), "reason",
                   cause_to_json(mutant, FATE_INCONCLUSIVE));
}

static json_t *with_tally(json_t *object, const struct tally *tally) {
  object = json_with(object, "score", tally->total ? json_real(percentage(tally)) : json_null());
  object = json_with(object, "total", json_integer((json_int_t)tally->total));
  for (enum fate fate = 0; fate < FATE_COUNT; fate++)
    object = json_with(object, fate_names[fate], json_integer((json_int_t)tally->by_fate[fate]));
  return object;
}

bool print_score_as_json(const struct score *score, const mutant_list *mutants) {
  json_t *operators = json_object();
  for (enum operator_kind each = 0; each < OPERATOR_COUNT; each++)
    if (score->by_operator[each].total > 0)
      operators = json_with(operators, operator_names[each].abbreviation,
                            with_tally(json_object(), &score->by_operator[each]));
  json_t *list = json_array();
  for (enum fate fate = 0; fate < FATE_COUNT; fate++)
    for (size_t i = 0; i < mutants->count; i++)
      if (mutants->items[i].fate == fate)
        list = json_extend(list, mutant_to_json(&mutants->items[i]));
  json_t *report =
      with_tally(json_pack("{s:s}", "verdict", verdict_name(score->verdict)), &score->all);
  report = json_with(report, "schedules", json_integer(score->schedule_count));
  return json_print(json_with(json_with(report, "operators", operators), "mutants", list));
}
