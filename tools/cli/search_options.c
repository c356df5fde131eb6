/* Reads the options of a search. */
#include "tools/cli/search_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cpus.h"
#include "base/memory.h"
#include "tools/interruption.h"

enum { USUAL_STEPS = 1000000, MOST_JOBS = 1024 };

static struct {
  char *spec;
  char *seed;
  char *jobs;
  const char **allowed;
  char *most_steps;
  char *most_memory;
  char *patience;
  char *slack;
} given;

struct poptOption search_options[] = {
    {"spec", '\0', POPT_ARG_STRING, &given.spec, OPTION_ONLY_ONCE,
     "check these specs, as VEDETTE_SPEC does", "FILE.vd"},
    OPTION_VALUE("seed", &given.seed, "N", "for the schedules and vd_random; 1 by default"),
    {"jobs", 'j', POPT_ARG_STRING, &given.jobs, 0,
     "how many runs at once; by default enough for all cores", "N"},
    OPTION_LIST("allow", &given.allowed, "cycle|stuck|deadlock|exit|violation,...",
                "let these pass"),
    OPTION_VALUE("slack", &given.slack, "TIME",
                 "a timer due this soon may go ahead of mail; 1ms by default"),
    OPTION_VALUE("max-steps", &given.most_steps, "N",
                 "the longest that a run may be; 1000000 by default"),
    OPTION_VALUE("max-memory", &given.most_memory, "SIZE",
                 "the most resident memory that a run may take"),
    OPTION_VALUE("patience", &given.patience, "TIME",
                 "a step that takes this long is a stall; 5s by default"),
    POPT_TABLEEND,
};

static bool pass_on_spec(void) {
  return !given.spec ||
         (access(given.spec, R_OK) == 0 && setenv("VEDETTE_SPEC", given.spec, 1) == 0) ||
         !complain("cannot open %s: %s", given.spec, strerror(errno));
}

/* A core would be idle between the end of one run and the start of the next. */
static uint64_t usual_jobs(void) {
  return MIN(2 * (uint64_t)vd__usable_cpus(), MOST_JOBS);
}

/* By default the runs have half of the memory between them. */
static bool choose_memory(const struct command *command, uint64_t jobs, uint64_t *bytes) {
  *bytes = usable_memory() / 2 / jobs;
  return option_memory(command, "--max-memory", given.most_memory, bytes);
}

bool search_settings_make(struct search_settings *settings, const struct command *command,
                          const char *const *operands) {
  static const char *const kinds[] = {
      [FINDING_VIOLATION] = "violation", [FINDING_CYCLE] = "cycle", [FINDING_STUCK] = "stuck",
      [FINDING_DEADLOCK] = "deadlock",   [FINDING_EXIT] = "exit",
  };
  *settings = (struct search_settings){
      .command = operands,
      .spec = given.spec,
      .rules.slack = VD_MILLISECONDS(1),
      .seed = 1,
      .allowance = {.patience = VD_SECONDS(5), .time = VD_FOREVER},
  };
  uint64_t jobs = usual_jobs();
  uint64_t steps = USUAL_STEPS;
  const bool is_valid =
      option_count(command, "--seed", given.seed, 0, UINT64_MAX, &settings->seed) &&
      option_count(command, "--jobs", given.jobs, 1, MOST_JOBS, &jobs) &&
      option_count(command, "--max-steps", given.most_steps, 1, STEP_LIMIT - 1, &steps) &&
      option_duration(command, "--patience", given.patience, 1, &settings->allowance.patience) &&
      choose_memory(command, jobs, &settings->allowance.memory) &&
      option_duration(command, "--slack", given.slack, 0, &settings->rules.slack) &&
      option_words(command, "--allow", given.allowed, kinds, COUNT_OF(kinds),
                   &settings->rules.allowed);
  settings->jobs = jobs;
  settings->has_chosen_steps = given.most_steps != NULL;
  settings->has_chosen_memory = given.most_memory != NULL;
  settings->has_chosen_patience = given.patience != NULL;
  settings->rules.most_steps = (step_number)steps;
  catch_interruptions();
  return is_valid && pass_on_spec();
}

/* The library's diagnostics are whole lines, and ours are not. */
vd_exit_status complain_of_search(struct search *search) {
  const char *error = vd__text_string(&search->error);
  return strchr(error, '\n') || strncmp(error, "vedette: ", strlen("vedette: ")) == 0
             ? complain_with(&search->error)
             : complain("%s", error);
}
