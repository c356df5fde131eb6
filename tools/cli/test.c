/* `vedette test`: runs a program under many schedules, to find one in which it goes wrong. */
#include <stdio.h>

#include "tools/cli/search_options.h"
#include "tools/explore/report.h"
#include "tools/interruption.h"
#include "tools/progress.h"

enum { USUAL_SCHEDULES = 10000, USUAL_FAULTS = 1, MOST_FAULTS = 1000 };

static struct {
  int is_exhaustive;
  int is_unreduced;
  char *schedules;
  char *time;
  const char **injected;
  char *faults;
  char *failing_class;
  char *trace;
  int is_json;
} given;

static bool choose_faults(struct rules *rules) {
  enum { TIMEOUTS, FAILURES };
  static const char *const kinds[] = {[TIMEOUTS] = "timeouts", [FAILURES] = "failures"};
  unsigned injected = given.failing_class ? 1U << FAILURES : 0;
  uint64_t count = USUAL_FAULTS;
  if (!option_words(&test_command, "--inject", given.injected, kinds, COUNT_OF(kinds), &injected) ||
      !option_count(&test_command, "--faults", given.faults, 1, MOST_FAULTS, &count))
    return false;
  if (given.faults && !injected)
    return !complain_of_usage(&test_command, "--faults needs --inject");
  rules->injects_timeouts = injected & 1U << TIMEOUTS;
  rules->injects_failures = injected & 1U << FAILURES;
  rules->most_faults = injected ? (uint32_t)count : 0;
  if (given.failing_class)
    COPY_TEXT(rules->failing_class, given.failing_class);
  return true;
}

/* One bound that is given lifts the default of the other. */
static bool choose_bounds(struct search_settings *settings) {
  const bool is_exhaustive = settings->rules.is_exhaustive;
  settings->most_schedules = is_exhaustive || given.time ? UINT64_MAX : USUAL_SCHEDULES;
  settings->most_time = given.schedules ? VD_FOREVER : VD_SECONDS(is_exhaustive ? 60 : 10);
  return option_count(&test_command, "--schedules", given.schedules, 1, UINT64_MAX,
                      &settings->most_schedules) &&
         option_duration(&test_command, "--time", given.time, 1, &settings->most_time);
}

static bool configure(struct search_settings *settings, const char *const *operands) {
  if (!search_settings_make(settings, &test_command, operands))
    return false;
  settings->rules.is_exhaustive = given.is_exhaustive || given.is_unreduced;
  settings->is_unreduced = given.is_unreduced;
  return choose_bounds(settings) && choose_faults(&settings->rules) &&
         option_new_trace(given.trace);
}

static void exhaust(struct search *search) {
  search_exhaust(search);
  if (search->bound != BOUND_NONE)
    search_doubt(search, DOUBT_LIMIT, "the search did not finish; raise %s",
                 search->bound == BOUND_TIME ? "--time" : "--schedules");
  if (search->has_outside)
    search_doubt(search, DOUBT_BEYOND_CONTROL,
                 "input from sockets and signals is taken only when all else is done, and not at "
                 "every moment at which it could come");
}

static vd_exit_status conclude(struct search *search, const struct evidence *evidence) {
  if (search->error.length > 0)
    return complain_of_search(search);
  if (given.is_json)
    return conclude_in_json(report_to_json(search, evidence), search_verdict(search));
  struct text text = {0};
  report_print(&text, search, evidence);
  return conclude_in_text(&text, search_verdict(search));
}

static void investigate(struct search *search, struct evidence *evidence,
                        const struct search_settings *settings) {
  *evidence = (struct evidence){0};
  search_open(search, settings);
  (void)progress_begin_counting(
      "schedules", settings->rules.is_exhaustive ? UINT64_MAX : settings->most_schedules);
  if (settings->rules.is_exhaustive)
    exhaust(search);
  else
    search_sample(search, UINT64_MAX);
  progress_end();
  search_check_script(search);
  if (search_verdict(search) == VD_EXIT_VIOLATION)
    evidence_gather(evidence, search, given.trace);
}

/* The runs may share a file or a port. */
static void start_again_with_one_job(struct search *search, struct evidence *evidence,
                                     struct search_settings *settings) {
  struct text clash = {0};
  vd__text_add(&clash, evidence->fleeting);
  evidence_free(evidence);
  search_close(search);
  settings->jobs = 1;
  investigate(search, evidence, settings);
  search->clash = clash;
}

static vd_exit_status run(const char *const *operands) {
  struct search_settings settings;
  if (!configure(&settings, operands))
    return VD_EXIT_BAD_INPUT;
  struct search search;
  struct evidence evidence;
  investigate(&search, &evidence, &settings);
  if (*evidence.fleeting && settings.jobs > 1 && search.error.length == 0 && !was_interrupted())
    start_again_with_one_job(&search, &evidence, &settings);
  const vd_exit_status verdict = conclude(&search, &evidence);
  evidence_free(&evidence);
  search_close(&search);
  return verdict;
}

const struct command test_command = {
    .name = "test",
    .synopsis = "[OPTION...] -- PROGRAM [ARGUMENT...]",
    .summary = "run a program under many schedules, to find one in which it goes wrong",
    .example = "vedette test --spec bank.vd -- ./bank",
    .further_examples = "  vedette test --exhaustive --spec bank.vd -- ./bank\n"
                        "  vedette test --inject timeouts,failures --time 5m -- ./bank\n",
    .options =
        (struct poptOption[]){
            OPTION_FLAG("exhaustive", &given.is_exhaustive,
                        "cover every delivery order, instead of sampling them"),
            OPTION_VALUE("schedules", &given.schedules, "N",
                         "try at most this many; 10000 by default, unless exhaustive"),
            OPTION_VALUE("time", &given.time, "TIME",
                         "search for at most this long; 10s by default, or 1m if exhaustive"),
            OPTION_LIST("inject", &given.injected, "timeouts|failures,...",
                        "also make these go wrong"),
            OPTION_VALUE("faults", &given.faults, "N",
                         "inject at most this many in a run; 1 by default"),
            OPTION_VALUE("fail", &given.failing_class, "CLASS",
                         "inject failures, and only into actors of this class"),
            {"output", 'o', POPT_ARG_STRING, &given.trace, 0,
             "save a finding here; PROGRAM-finding.vdt by default", "FILE"},
            OPTION_ALIAS("trace", &given.trace),
            OPTION_FLAG("json", &given.is_json, "print one JSON object"),
            OPTION_FLAG("unreduced", &given.is_unreduced,
                        "as --exhaustive, but also reorder steps that are independent"),
            OPTION_TABLE(search_options),
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
