/* `vedette mutate`: plants faults in a program, one at a time, to see how many its specs notice. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/cli/search_options.h"
#include "tools/explore/report.h"
#include "tools/interruption.h"
#include "tools/mutate/score.h"
#include "tools/mutate/trial.h"
#include "tools/view/json.h"

enum { USUAL_SCHEDULES = 100, MOST_SCHEDULES = 1000000 };

static struct {
  char *schedules;
  const char **operators;
  const char **files;
  char *threshold;
  int is_json;
} given;

static bool choose_operators(unsigned *operators) {
  const char *abbreviations[OPERATOR_COUNT];
  for (enum operator_kind each = 0; each < OPERATOR_COUNT; each++)
    abbreviations[each] = operator_names[each].abbreviation;
  *operators = given.operators ? 0 : ~0U;
  return option_words(&mutate_command, "--operator", given.operators, abbreviations, OPERATOR_COUNT,
                      operators);
}

static bool choose_threshold(struct score *score) {
  score->has_threshold = given.threshold != NULL;
  if (!given.threshold)
    return true;
  char *end;
  score->threshold = strtod(given.threshold, &end);
  return (end > given.threshold && strcmp(end, *end ? "%" : "") == 0 && score->threshold >= 0 &&
          score->threshold <= 100) ||
         !complain_of_usage(&mutate_command,
                            "--threshold takes a percentage from 0 to 100, and not `%s`",
                            given.threshold);
}

static const char *without_leading_dots(const char *path) {
  while (strncmp(path, "./", 2) == 0 || strncmp(path, "../", 3) == 0)
    path = strchr(path, '/') + 1;
  return path;
}

/* A build and its user may each reach a file from a directory of their own. */
static bool is_same_path(const char *one, const char *other) {
  one = without_leading_dots(one);
  other = without_leading_dots(other);
  const size_t shorter = MIN(strlen(one), strlen(other));
  const char *one_end = strchr(one, '\0') - shorter;
  const char *other_end = strchr(other, '\0') - shorter;
  return strcmp(one_end, other_end) == 0 && (one_end == one || one_end[-1] == '/') &&
         (other_end == other || other_end[-1] == '/');
}

static bool is_chosen(const struct site *site) {
  for (const char *const *file = given.files; file && *file; file++)
    if (is_same_path(*file, site->file))
      return true;
  return !given.files;
}

/* A misspelt name would otherwise give a score for less than was meant. */
static bool files_have_sites(const struct site_map *map) {
  for (const char *const *file = given.files; file && *file; file++) {
    size_t i = 0;
    while (i < map->sites.count && !is_same_path(*file, map->sites.items[i]->file))
      i++;
    if (i == map->sites.count)
      return !complain("--file %s: the program has no site in such a file", *file);
  }
  return true;
}

static void warn_of_gaps(const struct trial *trial) {
  bool has_receives = false;
  for (size_t i = 0; i < trial->map.sites.count; i++)
    has_receives |= trial->map.sites.items[i]->kind == VD_SITE_RECEIVE;
  if (!has_receives && trial->map.unit->schema->message_count > 0)
    complain("warning: the program's generated code has no sites; run `vedette gen` again, and "
             "rebuild");
  if (!trial->search.has_spec)
    complain("warning: no spec is checked; pass one with --spec");
}

static vd_exit_status try_mutants(struct trial *trial, unsigned operators, struct score *score) {
  struct search *search = &trial->search;
  if (!files_have_sites(&trial->map))
    return VD_EXIT_BAD_INPUT;
  warn_of_gaps(trial);
  mutant_list mutants = {0};
  for (size_t i = 0; i < trial->map.sites.count; i++)
    if (is_chosen(trial->map.sites.items[i]))
      (void)search_need(search, invent_mutants(trial->map.sites.items[i], operators, &mutants));
  trial_judge(trial, &mutants);
  if (search->error.length == 0) {
    score->schedule_count = trial->map.schedule_count;
    score_mutants(score, &mutants);
    (void)search_need(search, (given.is_json ? print_score_as_json : print_score)(score, &mutants));
  }
  free_mutants(&mutants);
  return search->error.length > 0 ? complain_of_search(search) : score->verdict;
}

/* The object is that of `vedette test`, with no mutants. */
static vd_exit_status print_failure(const struct search *search, const struct evidence *evidence) {
  if (given.is_json)
    return conclude_in_json(json_with(report_to_json(search, evidence), "mutants", json_array()),
                            search_verdict(search));
  struct text text = {0};
  report_print(&text, search, evidence);
  vd__text_printf(&text, "no mutant was tried%s\n",
                  was_interrupted() ? "" : ", since the unmutated program does not pass");
  return conclude_in_text(&text, search_verdict(search));
}

static vd_exit_status explain_failure(struct search *search) {
  struct evidence evidence = {0};
  if (search_verdict(search) == VD_EXIT_VIOLATION)
    evidence_gather(&evidence, search, NULL);
  const vd_exit_status status =
      search->error.length > 0 ? complain_of_search(search) : print_failure(search, &evidence);
  evidence_free(&evidence);
  return status;
}

static vd_exit_status run(const char *const *operands) {
  struct search_settings settings;
  struct score score = {0};
  unsigned operators;
  if (!search_settings_make(&settings, &mutate_command, operands))
    return VD_EXIT_BAD_INPUT;
  settings.most_schedules = USUAL_SCHEDULES;
  settings.most_time = VD_FOREVER;
  if (!option_count(&mutate_command, "--schedules", given.schedules, 1, MOST_SCHEDULES,
                    &settings.most_schedules) ||
      !choose_operators(&operators) || !choose_threshold(&score))
    return VD_EXIT_BAD_INPUT;
  struct trial trial;
  trial_open(&trial, &settings);
  const vd_exit_status status = search_verdict(&trial.search) == VD_EXIT_PASS
                                    ? try_mutants(&trial, operators, &score)
                                    : explain_failure(&trial.search);
  trial_close(&trial);
  return status;
}

const struct command mutate_command = {
    .name = "mutate",
    .synopsis = "[OPTION...] -- PROGRAM [ARGUMENT...]",
    .summary = "plant faults in a program, one at a time, to see how many its specs notice",
    .example = "vedette mutate --spec bank.vd -- ./bank",
    .further_examples = "  vedette mutate --spec bank.vd --threshold 90 --json -- ./bank\n"
                        "  vedette mutate --spec bank.vd --operator RC,MC -- ./bank\n",
    .options =
        (struct poptOption[]){
            OPTION_VALUE("schedules", &given.schedules, "N",
                         "try each mutant under at most this many; 100 by default"),
            OPTION_LIST("operator", &given.operators,
                        "RSR|MMP|RMP|MMN|MMR|CRT|CST|RC|MC|RCD|MCP|RCP,...",
                        "only the mutants that these make"),
            OPTION_LIST("file", &given.files, "FILE", "only mutants in this file; may be repeated"),
            OPTION_VALUE("threshold", &given.threshold, "PERCENT",
                         "exit with 1 if the score is below this"),
            OPTION_FLAG("json", &given.is_json, "print one JSON object"),
            OPTION_TABLE(search_options),
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
