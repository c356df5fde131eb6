/* `vedette verify`: checks every run of a model. */
#include "tools/cli/dossier.h"
#include "tools/cli/limit_options.h"
#include "tools/cli/option_values.h"
#include "tools/rebeca/component.h"
#include "tools/rebeca/counterexample.h"
#include "tools/rebeca/reduction.h"
#include "tools/rebeca/spec_verdicts.h"
#include "tools/verify/report.h"

static struct {
  int is_json;
  int is_reduced;
  int is_compositional;
  int ignores_groups;
  int shows_witnesses;
  char *component;
  char *spec;
  char *trace;
} given;

/* False after saying why not. */
static bool options_suit(const struct dossier *dossier) {
  const char *lossy = given.component ? "--component" : given.is_reduced ? "--reduce" : NULL;
  const char *for_rebeca = given.component ? "--component"
                           : given.spec    ? "--spec"
                           : given.trace   ? "--output"
                                           : NULL;
  if (dossier->kind != MODEL_REBECA && for_rebeca)
    return !complain_of_usage(&verify_command, "%s is only for Rebeca models", for_rebeca);
  if (given.is_compositional && dossier->kind != MODEL_NETWORK)
    return !complain_of_usage(&verify_command, "--compositional is only for networks");
  if (given.ignores_groups && !given.is_compositional)
    return !complain_of_usage(&verify_command, "--no-groups needs --compositional");
  if (dossier->kind == MODEL_GRAPH && given.is_reduced)
    return !complain_of_usage(&verify_command, "for a graph, use `vedette reduce` first");
  if (given.component && given.is_reduced)
    return !complain_of_usage(&verify_command, "--reduce does not work with --component");
  if (dossier->kind == MODEL_REBECA && lossy && (given.spec || dossier->unit))
    return !complain_of_usage(&verify_command, "%s does not work with %s",
                              given.spec ? "--spec" : "a .vd file of properties", lossy);
  return true;
}

/* The same. */
static bool prepare_rebeca(struct rebeca_subject *rebeca, struct model_specs *specs) {
  struct text error = {0};
  return ((!given.spec || model_specs_open(specs, rebeca->model, given.spec, &error)) &&
          (!given.component || system_keep_component(&rebeca->system, given.component, &error)) &&
          (!given.is_reduced || system_reduce(&rebeca->system, &error)))
             ? option_new_trace(given.trace)
             : !complain_with(&error);
}

/* The verdict stands even if saving fails. */
static void finish_rebeca(struct verification *verification, struct rebeca_subject *rebeca,
                          const struct model_specs *specs) {
  struct text error = {0};
  if (given.spec)
    verification_add_specs(verification, rebeca, specs);
  if (!counterexample_save(verification, rebeca, given.spec ? &specs->schema : NULL, given.trace,
                           &error))
    (void)complain_with(&error);
}

/* A deadlock differs from endless internal steps. */
static bool condense_network(struct verification *verification, struct matter *matter) {
  struct effort effort = {.allowance = verification->allowance};
  const struct condensing how = {
      matter->subject->forbids_deadlock ? EQUIVALENCE_DIVERGENT_BRANCHING
                                        : requirements_preserved_by(&matter->requirements),
      .ignores_groups = given.ignores_groups, .threads = verification->threads};
  if (matter_condense(matter, how, &effort))
    return true;
  verification_give_up(verification, matter->subject, effort.cut);
  return false;
}

static void decide(struct verification *verification, struct matter *matter) {
  if (matter->network && (given.is_compositional || given.is_reduced) &&
      !condense_network(verification, matter))
    return;
  if (matter->requirements.list.count > 0)
    requirements_decide(&matter->requirements, matter->subject, verification);
  if (verification->error.length == 0)
    verification_explore(verification, matter->subject);
}

static vd_exit_status conclude(struct verification *verification) {
  struct text text = {0};
  if (verification->error.length > 0)
    return complain_with(&verification->error);
  if (verification->lacks_memory)
    return complain_of_memory();
  if (given.is_json)
    return conclude_in_json(verification_to_json(verification), verification_verdict(verification));
  verification_print(&text, verification, given.shows_witnesses);
  return conclude_in_text(&text, verification_verdict(verification));
}

static vd_exit_status verify(struct dossier *dossier, struct verification *verification) {
  struct model_specs specs = {0};
  vd_exit_status verdict = VD_EXIT_BAD_INPUT;
  if (options_suit(dossier) &&
      (dossier->kind != MODEL_REBECA || prepare_rebeca(&dossier->rebeca, &specs))) {
    for (size_t i = 0; i < dossier->matters.count && verification->error.length == 0; i++)
      decide(verification, &dossier->matters.items[i]);
    if (dossier->kind == MODEL_REBECA && verification->error.length == 0)
      finish_rebeca(verification, &dossier->rebeca, &specs);
    verdict = conclude(verification);
  }
  model_specs_close(&specs);
  return verdict;
}

static vd_exit_status run(const char *const *operands) {
  struct allowance allowance;
  struct verification verification = {.allowance = &allowance, .is_tentative = given.component};
  if (!limits_choose(&verify_command, &verification.threads, &allowance))
    return VD_EXIT_BAD_INPUT;
  struct effort effort = {.allowance = &allowance};
  struct dossier dossier = {&verify_command, &effort, .purpose = PURPOSE_VERDICTS};
  vd_exit_status verdict = dossier_open(&dossier, operands);
  if (verdict == VD_EXIT_PASS) {
    verdict = verify(&dossier, &verification);
  } else if (verdict == VD_EXIT_INCONCLUSIVE) {
    verification_give_up(&verification, &dossier.graph.subject, effort.cut);
    verdict = conclude(&verification);
  }
  verification_free(&verification);
  dossier_close(&dossier);
  return verdict;
}

const struct command verify_command = {
    .name = "verify",
    .synopsis = "[OPTION...] MODEL [PROPERTIES] [NAME]",
    .summary = "check every run of a Rebeca model, a network or a graph",
    .example = "vedette verify philosophers.rebeca philosophers.property",
    .further_examples = "  vedette verify shop.vd -D Max=5 --compositional\n"
                        "  vedette verify shop.vd Answered\n"
                        "  vedette verify protocol.aut properties.vd\n",
    .options =
        (struct poptOption[]){
            {"spec", '\0', POPT_ARG_STRING, &given.spec, OPTION_ONLY_ONCE,
             "also check the specs of this file", "FILE.vd"},
            OPTION_VALUE("component", &given.component, "REBEC,...",
                         "check only these rebecs, in an environment that may always send"),
            OPTION_FLAG(
                "reduce", &given.is_reduced,
                "skip orders of steps that make no difference; for a network, as --compositional"),
            OPTION_FLAG("compositional", &given.is_compositional,
                        "build a network by parts, minimising each"),
            OPTION_FLAG("no-groups", &given.ignores_groups,
                        "with --compositional, do not group the members that share an index"),
            OPTION_FLAG("witnesses", &given.shows_witnesses,
                        "also print the runs that show a property to hold"),
            {"output", 'o', POPT_ARG_STRING, &given.trace, 0,
             "save a counterexample here; MODEL-finding.vdt by default", "FILE"},
            OPTION_ALIAS("trace", &given.trace),
            OPTION_FLAG("json", &given.is_json, "print one JSON object"),
            OPTION_TABLE(model_options),
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = 3,
    .run = run,
};
