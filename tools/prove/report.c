/* Words the tree of lemmas. */
#include "tools/prove/report.h"

#include <inttypes.h>

#include "tools/verify/report.h"
#include "tools/view/json.h"
#include "tools/view/words.h"

/* How well a lemma with specs is known. */
enum standing { PROVED, CHECKED, NOT_KNOWN, REFUTED, STANDINGS };

static enum standing standing_of(const struct lemma *lemma) {
  if (lemma->verdict != VD_EXIT_PASS)
    return lemma->verdict == VD_EXIT_VIOLATION ? REFUTED : NOT_KNOWN;
  return lemma->is_explored ? CHECKED : PROVED;
}

static bool is_root(const struct lemma *lemma) {
  return lemma->specs.count > 0 && !lemma->is_part;
}

/* How many bounds it has held within. */
static size_t count_bounds(const struct lemma *lemma) {
  return lemma->ladder.result == RESULT_PASS && lemma->verdict != VD_EXIT_VIOLATION
             ? lemma->ladder.reached.count
             : 0;
}

static void print_name(struct text *out, const struct lemma *lemma) {
  const bool is_component = lemma->scope == SPEC_COMPONENT;
  vd__text_printf(out, "%s%s%s", is_component ? "[" : "",
                  lemma->class ? lemma->class->type.name : "the whole run",
                  is_component ? "]" : "");
}

static void print_bounds(struct text *out, const struct bounds *bounds) {
  if (bounds->inputs == ANY_INPUTS)
    vd__text_add(out, "any number of messages");
  else
    vd__text_printf(out, "%" PRIu32 " message%s", bounds->inputs, plural(bounds->inputs));
  vd__text_printf(out, " from outside, %" PRIu32 " waiting at once; %" PRIu32 " actor%s; data",
                  bounds->waiting, bounds->actors, plural(bounds->actors));
  for (size_t i = 0; i < bounds->data.count; i++)
    vd__text_printf(out, "%s %" PRId64, i > 0 ? "," : "", bounds->data.items[i]);
  vd__text_add(out, bounds->is_sampled ? "; a sample of the arguments and senders" : "");
}

static void print_footing(struct text *out, const struct lemma *lemma) {
  const size_t count = lemma->premises.count;
  vd__text_add(out, count > 0 ? "from the specs of " : "from the code");
  for (size_t i = 0; i < count; i++) {
    vd__text_add(out, i == 0 ? "" : i + 1 < count ? ", " : " and ");
    print_name(out, lemma->premises.items[i]);
  }
  vd__text_add(out, lemma->has_map ? ", with its possibility map" : "");
}

static void print_standing(struct text *out, const struct lemma *lemma) {
  const size_t conditions = lemma->induction.condition_count;
  const enum standing standing = standing_of(lemma);
  if (standing == REFUTED || standing == NOT_KNOWN) {
    vd__text_add(out, standing == REFUTED ? "FAILS" : "not known");
  } else if (lemma->scope == SPEC_CLASS) {
    vd__text_printf(out, "proved for all runs, by %zu condition%s%s", conditions,
                    plural(conditions),
                    standing == CHECKED ? "; its obligations are checked within bounds" : "");
  } else {
    vd__text_add(out, "checked within bounds, ");
    print_footing(out, lemma);
  }
}

/* `margin` starts each line but the first. */
static void print_lemma(struct text *out, const struct lemma *lemma, struct text *margin) {
  const char *stem = lemma->parts.count > 0 ? "│ " : "  ";
  print_name(out, lemma);
  for (size_t i = 0; i < lemma->specs.count; i++)
    vd__text_printf(out, "%s%s", i > 0 ? ", " : " ", lemma->specs.items[i]->name);
  vd__text_add(out, lemma->specs.count > 0 ? ": " : ": no spec");
  if (lemma->specs.count > 0)
    print_standing(out, lemma);
  vd__text_add(out, "\n");
  if (lemma->reason.length > 0)
    vd__text_printf(out, "%s%s  %s\n", vd__text_string(margin), stem, lemma->reason.bytes);
  for (size_t i = 0; i < count_bounds(lemma); i++) {
    vd__text_printf(out, "%s%s  %s ", vd__text_string(margin), stem, i > 0 ? "and" : "bounds:");
    print_bounds(out, &lemma->ladder.reached.items[i]);
    vd__text_add(out, "\n");
  }
  for (size_t i = 0; i < lemma->parts.count; i++) {
    const bool is_last = i + 1 == lemma->parts.count;
    struct text inner = {0};
    vd__text_printf(out, "%s%s", vd__text_string(margin), is_last ? "└─ " : "├─ ");
    vd__text_printf(&inner, "%s%s", vd__text_string(margin), is_last ? "   " : "│  ");
    print_lemma(out, lemma->parts.items[i], &inner);
    vd__text_free(&inner);
  }
}

/* NULL if it has none. */
static const struct claim *labelled_claim(const struct lemma *lemma, struct claim *copy) {
  if (!lemma->claim)
    return NULL;
  *copy = *lemma->claim;
  copy->name = lemma->specs.items[0]->name;
  copy->is_property = copy->mishap.spec != NULL;
  copy->has_counterexample = true;
  return copy;
}

/* A part's comes before that of the whole. */
static void print_claims(struct text *out, const struct proof *proof) {
  for (const struct lemma *lemma = proof->lemmas; lemma < proof->lemmas + proof->lemma_count;
       lemma++) {
    struct claim claim;
    if (labelled_claim(lemma, &claim))
      claim_print(out, &claim, lemma->verdict != VD_EXIT_VIOLATION);
  }
}

void proof_print(struct text *out, const struct proof *proof) {
  static const char *const phrases[] = {[PROVED] = "proved for all runs",
                                        [CHECKED] = "checked within bounds",
                                        [NOT_KNOWN] = "not known",
                                        [REFUTED] = "refuted"};
  size_t counts[STANDINGS] = {0};
  print_claims(out, proof);
  for (const struct lemma *lemma = proof->lemmas; lemma < proof->lemmas + proof->lemma_count;
       lemma++) {
    counts[standing_of(lemma)] += lemma->specs.count > 0;
    if (is_root(lemma))
      print_lemma(out, lemma, &(struct text){0});
  }
  const char *separator = ":";
  vd__text_add(out, verdict_name(proof_verdict(proof)));
  for (enum standing standing = 0; standing < STANDINGS; standing++) {
    if (counts[standing] == 0)
      continue;
    vd__text_printf(out, "%s %zu %s", separator, counts[standing], phrases[standing]);
    separator = ",";
  }
  vd__text_add(out, "\n");
}

static json_t *bounds_to_json(const struct bounds *bounds) {
  json_t *data = json_array();
  for (size_t i = 0; i < bounds->data.count; i++)
    data = json_extend(data, json_integer(bounds->data.items[i]));
  return json_pack("{s:o, s:I, s:I, s:o, s:b}", "messages",
                   bounds->inputs == ANY_INPUTS ? json_null() : json_integer(bounds->inputs),
                   "waiting", (json_int_t)bounds->waiting, "actors", (json_int_t)bounds->actors,
                   "data", data, "sampled", bounds->is_sampled);
}

static json_t *name_to_json(const struct lemma *lemma) {
  struct text name = {0};
  print_name(&name, lemma);
  json_t *string = json_from_text(vd__text_string(&name));
  vd__text_free(&name);
  return string;
}

static json_t *lemma_to_json(const struct lemma *lemma) {
  static const char *const standings[] = {[PROVED] = "proved",
                                          [CHECKED] = "bounded",
                                          [NOT_KNOWN] = "inconclusive",
                                          [REFUTED] = "refuted"};
  const bool has_specs = lemma->specs.count > 0;
  json_t *specs = json_array();
  json_t *bounds = json_array();
  json_t *premises = json_array();
  json_t *parts = json_array();
  for (size_t i = 0; i < lemma->specs.count; i++)
    specs = json_extend(specs, json_string(lemma->specs.items[i]->name));
  for (size_t i = 0; i < count_bounds(lemma); i++)
    bounds = json_extend(bounds, bounds_to_json(&lemma->ladder.reached.items[i]));
  for (size_t i = 0; i < lemma->premises.count; i++)
    premises = json_extend(premises, name_to_json(lemma->premises.items[i]));
  for (size_t i = 0; i < lemma->parts.count; i++)
    parts = json_extend(parts, lemma_to_json(lemma->parts.items[i]));
  // clang-format off
  return json_pack("{s:o, s:o, s:s*, s:s*, s:o*, s:I, s:o, s:o, s:b, s:o}",
      "name", name_to_json(lemma),
      "specs", specs,
      "verdict", has_specs ? verdict_name(lemma->verdict) : NULL,
      "result", has_specs ? standings[standing_of(lemma)] : NULL,
      "reason", lemma->reason.length > 0 ? json_from_text(lemma->reason.bytes) : NULL,
      "conditions", (json_int_t)(lemma->scope == SPEC_CLASS ? lemma->induction.condition_count : 0),
      "bounds", bounds,
      "from", premises,
      "map", lemma->has_map,
      "parts", parts);
  // clang-format on
}

json_t *proof_to_json(const struct proof *proof) {
  json_t *tree = json_array();
  json_t *violations = json_array();
  json_t *suspicions = json_array();
  json_t *reasons = json_array();
  struct size size = {0};
  for (const struct lemma *lemma = proof->lemmas; lemma < proof->lemmas + proof->lemma_count;
       lemma++) {
    struct claim claim;
    json_t **list = lemma->verdict == VD_EXIT_VIOLATION ? &violations : &suspicions;
    if (labelled_claim(lemma, &claim))
      *list = json_extend(*list, claim_to_json(&claim));
    if (lemma->verdict == VD_EXIT_INCONCLUSIVE)
      reasons = json_extend(reasons, json_from_text(vd__text_string(&lemma->reason)));
    if (is_root(lemma))
      tree = json_extend(tree, lemma_to_json(lemma));
    size.states += lemma->ladder.size.states;
    size.transitions += lemma->ladder.size.transitions;
  }
  // clang-format off
  return json_pack("{s:s, s:I, s:I, s:o, s:o, s:o, s:o}",
      "verdict", verdict_name(proof_verdict(proof)),
      "states", (json_int_t)size.states,
      "transitions", (json_int_t)size.transitions,
      "tree", tree,
      "violations", violations,
      "possible_violations", suspicions,
      "inconclusive", reasons);
  // clang-format on
}
