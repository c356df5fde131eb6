/* `vedette prove`: proves that a model's classes and components meet their specs. */
#include <stdlib.h>
#include <sys/stat.h>

#include "tools/cli/limit_options.h"
#include "tools/cli/option_values.h"
#include "tools/prove/report.h"
#include "tools/replace.h"

enum { MOST_DATA = 256, MOST_INPUTS = 60000 };

static struct {
  const char **definitions;
  char *directory;
  char *patience;
  char *messages;
  char *waiting;
  char *actors;
  char *data;
  int is_json;
} given;

/* All of these return false after saying what is wrong. */

/* `0..3,10` */
static bool read_data(number_array *data) {
  for (const char *item = given.data; item;) {
    char *end;
    const long long low = strtoll(item, &end, 10);
    bool is_valid = end > item;
    long long high = low;
    if (strncmp(end, "..", 2) == 0) {
      item = end + 2;
      high = strtoll(item, &end, 10);
      is_valid &= end > item;
    }
    if (!is_valid || (*end != ',' && *end != '\0') || low < INT32_MIN || high > INT32_MAX ||
        low > high || high - low >= MOST_DATA - (long long)data->count)
      return !complain_of_usage(&prove_command, "--data takes up to %d integers, as in 0..3,10",
                                MOST_DATA);
    for (long long number = low; number <= high; number++)
      if (!numbers_add(data, number))
        return !complain_of_memory();
    item = *end ? end + 1 : NULL;
  }
  return true;
}

static bool read_bound(const char *option, const char *text, uint64_t most, uint32_t *bound) {
  uint64_t value = 0;
  const bool is_valid = option_count(&prove_command, option, text, 1, most, &value);
  *bound = (uint32_t)value;
  return is_valid;
}

static bool read_options(struct proof *proof) {
  size_t threads;
  proof->prover = (struct prover){.patience = VD_SECONDS(10), .directory = given.directory};
  const bool is_valid =
      limits_choose(&prove_command, &threads, &proof->allowance) &&
      option_duration(&prove_command, "--smt-time", given.patience, 1, &proof->prover.patience) &&
      read_bound("--messages", given.messages, MOST_INPUTS, &proof->wanted.inputs) &&
      read_bound("--waiting", given.waiting, MOST_MAIL / 2, &proof->wanted.waiting) &&
      read_bound("--actors", given.actors, MOST_ACTORS, &proof->wanted.actors) &&
      read_data(&proof->wanted.data);
  proof->prover.deadline = proof->allowance.deadline;
  return is_valid;
}

static bool make_directory(void) {
  struct text error = {0};
  return !given.directory || make_directories(given.directory, ACCESSPERMS, &error) ||
         !complain_with(&error);
}

static vd_exit_status conclude(struct proof *proof) {
  struct text text = {0};
  if (proof->prover.error.length > 0)
    return complain_with(&proof->prover.error);
  if (proof->lacks_memory)
    return complain_of_memory();
  if (given.is_json)
    return conclude_in_json(proof_to_json(proof), proof_verdict(proof));
  proof_print(&text, proof);
  return conclude_in_text(&text, proof_verdict(proof));
}

static vd_exit_status run(const char *const *operands) {
  struct proof proof = {0};
  struct model_specs specs = {0};
  struct model *model = NULL;
  struct text error = {0};
  vd_exit_status status = VD_EXIT_BAD_INPUT;
  if (read_options(&proof)) {
    model = model_load(
        (struct model_request){operands[0], .definitions = given.definitions, .is_open = true},
        &error);
    if (!model || !model_specs_open(&specs, model, operands[1], &error)) {
      (void)complain_with(&error);
    } else if (make_directory()) {
      proof.prover.specs = &specs;
      proof_make(&proof);
      status = conclude(&proof);
    }
  }
  proof_free(&proof);
  free(proof.wanted.data.items);
  model_specs_close(&specs);
  model_free(model);
  return status;
}

const struct command prove_command = {
    .name = "prove",
    .synopsis = "[OPTION...] MODEL.rebeca SPEC.vd",
    .summary = "prove a model's classes for all runs, and check its components from their parts",
    .example = "vedette prove server.rebeca proof.vd",
    .options =
        (struct poptOption[]){
            {"define", 'D', POPT_ARG_ARGV, &given.definitions, 0,
             "set an `env` constant; may be repeated", "NAME=VALUE"},
            OPTION_VALUE("emit-smt", &given.directory, "DIR",
                         "keep the conditions in this directory"),
            OPTION_VALUE("smt-time", &given.patience, "TIME",
                         "give up on one condition after this long; 10s by default"),
            OPTION_VALUE("messages", &given.messages, "N",
                         "the environment sends so many; by default, as many as is quick"),
            OPTION_VALUE("waiting", &given.waiting, "N",
                         "so many of those wait at once; 2 by default"),
            OPTION_VALUE("actors", &given.actors, "N", "a component has so many; 8 by default"),
            OPTION_VALUE("data", &given.data, "LIST",
                         "the numbers that the environment sends, as in 0..3,10"),
            OPTION_FLAG("json", &given.is_json, "print one JSON object"),
            OPTION_TABLE(allowance_options),
            POPT_TABLEEND,
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
