/* `vedette verify`: checks every run of a model. */
#include "tools/cli/model_options.h"
#include "tools/cli/option_values.h"
#include "tools/rebeca/component.h"
#include "tools/rebeca/counterexample.h"
#include "tools/rebeca/reduction.h"
#include "tools/rebeca/report.h"
#include "tools/rebeca/spec_verdicts.h"
#include "tools/view/json.h"

static struct {
  int is_json;
  int is_reduced;
  char *component;
  char *spec;
  char *trace;
} given;

/* The verdict stands even if this fails. */
static void save_counterexample(struct verification *verification,
                                const struct model_specs *specs) {
  struct text error = {0};
  if (!counterexample_save(verification, given.spec ? &specs->schema : NULL, given.trace, &error))
    (void)complain_with(&error);
}

/* False after saying why not. */
static bool abstract(struct system *system) {
  struct text error = {0};
  if (given.component && given.is_reduced)
    return !complain_of_usage(&verify_command, "--reduce does not work with --component");
  return ((!given.component || system_keep_component(system, given.component, &error)) &&
          (!given.is_reduced || system_reduce(system, &error))) ||
         !complain_with(&error);
}

/* The same. */
static bool load_specs(struct model_specs *specs, const struct model *model) {
  struct text error = {0};
  if (given.spec && (given.component || given.is_reduced))
    return !complain_of_usage(&verify_command, "--spec does not work with %s",
                              given.component ? "--component" : "--reduce");
  return !given.spec || model_specs_open(specs, model, given.spec, &error) ||
         !complain_with(&error);
}

static vd_exit_status conclude(const struct verification *verification) {
  struct text text = {0};
  if (!given.is_json)
    verification_print(&text, verification);
  const bool is_whole = !verification->lacks_memory &&
                        (given.is_json ? json_print(verification_to_json(verification))
                                       : !text.failed && fputs(text.bytes, stdout) != EOF);
  vd__text_free(&text);
  return is_whole || ferror(stdout) ? verification_verdict(verification)
                                    : complain("out of memory");
}

static vd_exit_status run(const char *const *operands) {
  struct subject subject;
  struct model_specs specs = {0};
  vd_exit_status verdict = VD_EXIT_BAD_INPUT;
  if (subject_open(&subject, &verify_command, operands) && load_specs(&specs, subject.model) &&
      abstract(&subject.system) && option_new_trace(given.trace)) {
    struct verification verification;
    verification_run(&verification, &subject.system, subject.options);
    if (given.spec)
      verification_add_specs(&verification, &specs, subject.options.allowance);
    save_counterexample(&verification, &specs);
    verdict = conclude(&verification);
    verification_free(&verification);
  }
  model_specs_close(&specs);
  subject_close(&subject);
  return verdict;
}

const struct command verify_command = {
    .name = "verify",
    .synopsis = "[OPTION...] MODEL.rebeca [FILE.property]",
    .summary = "check every run of a Rebeca model",
    .example = "vedette verify philosophers.rebeca philosophers.property",
    .options =
        (struct poptOption[]){
            {"spec", '\0', POPT_ARG_STRING, &given.spec, 0, "also check the specs of this file",
             "FILE.vd"},
            {"component", '\0', POPT_ARG_STRING, &given.component, 0,
             "check only these rebecs, in an environment that may always send", "REBEC,..."},
            {"reduce", '\0', POPT_ARG_NONE, &given.is_reduced, 0,
             "skip orders of steps that make no difference", NULL},
            {"trace", 'o', POPT_ARG_STRING, &given.trace, 0,
             "save a counterexample here; MODEL-finding.vdt by default", "FILE"},
            {"json", '\0', POPT_ARG_NONE, &given.is_json, 0, "print one JSON object", NULL},
            {NULL, '\0', POPT_ARG_INCLUDE_TABLE, model_options, 0, NULL, NULL},
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = 2,
    .run = run,
};
