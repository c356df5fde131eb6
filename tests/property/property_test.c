/* Compares the checker with the reference on random specs and traces.
 *
 * PROPERTY_SEED is the first seed, PROPERTY_CASES how many follow, and PROPERTY_EVENTS the most
 * events in a trace. */
#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "drive.h"
#include "invent.h"
#include "reference.h"

enum { USUAL_CASES = 1000, USUAL_EVENTS = 60 };

static uint64_t option(const char *name, uint64_t usual) {
  const char *value = getenv(name);
  return value ? strtoull(value, NULL, 10) : usual;
}

static void print_case(const struct model *model, const struct text *spec,
                       const struct story *story) {
  unsigned line = 0;
  for (size_t i = 0; i < spec->length; i++) {
    if (i == 0 || spec->bytes[i - 1] == '\n')
      fprintf(stderr, "%4u  ", ++line);
    fputc(spec->bytes[i], stderr);
  }
  struct text listing = {0};
  print_story(&listing, model, story);
  fprintf(stderr, "\n%s\n", vd__text_string(&listing));
  vd__text_free(&listing);
}

static bool agree(enum setting setting, uint64_t seed, uint64_t longest) {
  struct inventor inventor = {.random = seed * (SETTING_CLASS + 1) + setting};
  struct model *model = invent_model(&inventor, setting);
  const struct story story = invent_story(&inventor, longest);
  struct text spec = {0};
  print_model(&spec, model);

  struct outcome expected = {0};
  struct outcome actual = {0};
  struct text differences = {0};
  run_reference(model, &story, &expected);
  run_checker(model, &spec, &story, &actual);
  compare_outcomes(&differences, &expected, &actual);
  const bool is_same = differences.length == 0;
  if (!is_same) {
    print_case(model, &spec, &story);
    fputs(vd__text_string(&differences), stderr);
  }
  vd__text_free(&differences);
  vd__text_free(&spec);
  forget_case();
  return is_same;
}

static bool can_happen(enum mark mark, enum setting setting) {
  if (mark == LOG_WENT_BACKWARDS || mark == LOG_RECORD_UNTIMED)
    return setting == SETTING_LOG;
  if (mark == OPEN_AT_STOP || mark == LAST_USE_FORGOTTEN || mark == FOUND_FRESH ||
      mark == NAME_WAS_FRESH)
    return setting == SETTING_CLASS;
  return mark != TARGET_REFUSED || setting == SETTING_RUN;
}

static void expect_all_reached(enum setting setting) {
  static const char *const names[] = {
#define MARK_NAME(name) #name,
      MARKS(MARK_NAME)
#undef MARK_NAME
  };
  for (enum mark mark = 0; mark < MARK_COUNT; mark++)
    cr_expect(marks.rules[mark] > 0 || !can_happen(mark, setting), "no case has %s", names[mark]);
  for (int kind = 0; kind < TERM_KINDS; kind++)
    cr_expect(marks.terms[kind] > 0, "no case evaluates a term of kind %d", kind);
  for (int kind = 0; kind < ACTION_KINDS; kind++)
    cr_expect(marks.actions[kind] > 0, "no case performs an action of kind %d", kind);
}

static void compare_cases(enum setting setting) {
  const uint64_t first = option("PROPERTY_SEED", 1);
  const uint64_t count = option("PROPERTY_CASES", USUAL_CASES);
  const uint64_t longest = option("PROPERTY_EVENTS", USUAL_EVENTS);
  for (uint64_t seed = first; seed < first + count; seed++)
    cr_assert(agree(setting, seed, longest),
              "they differ with PROPERTY_SEED=%" PRIu64
              " PROPERTY_CASES=1 PROPERTY_EVENTS=%" PRIu64,
              seed, longest);
  if (count >= USUAL_CASES)
    expect_all_reached(setting);
}

Test(property, logs) {
  compare_cases(SETTING_LOG);
}

Test(property, whole_runs) {
  compare_cases(SETTING_RUN);
}

Test(property, classes) {
  compare_cases(SETTING_CLASS);
}
