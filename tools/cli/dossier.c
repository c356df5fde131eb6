/* Reads the options about a model, and loads it. */
#include "tools/cli/dossier.h"

#include <stdlib.h>

#include "tools/cli/limit_options.h"
#include "tools/cli/option_values.h"
#include "tools/out_of_memory.h"

static struct {
  const char **definitions;
  const char **allowed;
  int keeps_slot;
} given;

/* Those of `given`. Each model that is loaded marks the ones that it uses. */
static ARRAY(struct definition) definitions;

struct poptOption graph_options[] = {
    {"define", 'D', POPT_ARG_ARGV, &given.definitions, 0,
     "set a model's constant, or give a variable a domain such as 1..3; may be repeated",
     "NAME=VALUE"},
    OPTION_TABLE(dialect_options),
    OPTION_TABLE(limit_options),
    POPT_TABLEEND,
};

struct poptOption model_options[] = {
    OPTION_LIST("allow", &given.allowed, "deadlock|overflow,...",
                "let these pass; with overflow, any queue holds 1000"),
    OPTION_FLAG("keep-slot", &given.keeps_slot,
                "a message takes room in its queue while it is served, as in RMC"),
    OPTION_TABLE(graph_options),
    POPT_TABLEEND,
};

/* What follows the model's path. Any may be NULL. */
struct operands {
  const char *rebeca_properties;
  const char *requirements; /* a .vd file */
  const char *network;
  const char *name;
};

static bool is_name(const char *operand) {
  return !strpbrk(operand, "./");
}

/* These three return false after saying what is wrong. */

static bool list_definitions(void) {
  for (size_t i = definitions.count; given.definitions && given.definitions[i]; i++)
    if (!ARRAY_PUSH(&definitions, (struct definition){.text = given.definitions[i]}))
      return !complain_of_memory();
  return true;
}

static bool sort_operands(struct dossier *dossier, const char *const *given_operands,
                          struct operands *operands) {
  const char *file = given_operands[1];
  operands->name = file ? given_operands[2] : NULL;
  if (file && !operands->name && dossier->kind == MODEL_NETWORK && is_name(file)) {
    operands->name = file;
    file = NULL;
  }
  if (file && dossier->kind == MODEL_REBECA && model_kind_of(file, MODEL_REBECA) != MODEL_NETWORK)
    operands->rebeca_properties = file;
  else
    operands->requirements = file;
  if (operands->name && operands->rebeca_properties)
    return !complain_of_usage(dossier->command, "a name can only pick from a .vd file");
  operands->network = cut_network_name(dossier->path);
  return true;
}

static bool read_options(struct dossier *dossier, struct system_options *options) {
  static const char *const kinds[] = {[CHECK_DEADLOCK] = "deadlock", [CHECK_OVERFLOW] = "overflow"};
  unsigned allowed = 0;
  if (!option_words(dossier->command, "--allow", given.allowed, kinds, COUNT_OF(kinds), &allowed) ||
      !dialect_choose(dossier->command, &dossier->dialect))
    return false;
  *options = (struct system_options){.keeps_slot = given.keeps_slot,
                                     .allows_deadlock = allowed & 1U << CHECK_DEADLOCK,
                                     .allows_overflow = allowed & 1U << CHECK_OVERFLOW,
                                     .allowance = *dossier->effort->allowance};
  dossier->allows_deadlock = options->allows_deadlock;
  if (dossier->kind != MODEL_REBECA && (options->keeps_slot || options->allows_overflow))
    return !complain_of_usage(dossier->command, "%s is only for Rebeca models",
                              options->keeps_slot ? "--keep-slot" : "--allow overflow");
  return list_definitions();
}

/* The rest return false with a diagnostic. */

static bool open_rebeca(struct dossier *dossier, const struct operands *operands,
                        struct system_options options, struct text *error) {
  const bool shares = dossier->unit || dossier->purpose == PURPOSE_ONE_OF_TWO;
  bool *is_used = calloc(definitions.count + 1, sizeof *is_used);
  const bool is_open =
      is_used ? rebeca_subject_open(
                    &dossier->rebeca,
                    (struct model_request){dossier->path, operands->rebeca_properties,
                                           given.definitions, .is_used = shares ? is_used : NULL},
                    options, error)
              : fail_for_memory(error);
  for (size_t i = 0; is_open && i < definitions.count; i++)
    definitions.items[i].is_used |= !shares || is_used[i];
  free(is_used);
  return is_open;
}

static bool add_matter(struct dossier *dossier, const struct choice_of_model *choice,
                       const struct selection *selection, struct text *error) {
  if (!ARRAY_PUSH(&dossier->matters, (struct matter){0}))
    return fail_for_memory(error);
  struct matter *matter = &dossier->matters.items[dossier->matters.count - 1];
  const struct instantiation_request request = {dossier->unit,     choice->spec,
                                                choice->network,   definitions.items,
                                                definitions.count, .effort = dossier->effort};
  matter->subject =
      dossier->kind == MODEL_REBECA ? &dossier->rebeca.subject : &dossier->graph.subject;
  if (dossier->kind == MODEL_NETWORK) {
    if (!(matter->network = calloc(1, sizeof *matter->network)))
      return fail_for_memory(error);
    matter->subject = &matter->network->subject;
    if (!network_subject_open(matter->network, request, error))
      return false;
  }
  if (dossier->unit &&
      !selection_require(selection, choice, request, matter->subject, &matter->requirements, error))
    return false;
  matter->subject->forbids_deadlock =
      !dossier->allows_deadlock && matter->requirements.list.count == 0;
  return true;
}

static bool add_matters(struct dossier *dossier, const struct operands *operands,
                        struct text *error) {
  struct selection selection = {dossier->unit, dossier->purpose, operands->network, operands->name,
                                .outside_model =
                                    dossier->kind == MODEL_NETWORK ? NULL : dossier->path};
  if (!dossier->unit)
    return add_matter(dossier, &(struct choice_of_model){0}, &selection, error);
  bool is_well = selection_make(&selection, error);
  for (size_t i = 0; is_well && i < selection.models.count; i++)
    is_well = add_matter(dossier, &selection.models.items[i], &selection, error);
  free(selection.models.items);
  return is_well;
}

bool has_definitions(void) {
  return given.definitions != NULL;
}

vd_exit_status check_definitions_used(void) {
  if (!list_definitions())
    return VD_EXIT_BAD_INPUT;
  for (size_t i = 0; i < definitions.count; i++) {
    const struct definition *definition = &definitions.items[i];
    const bool is_well_formed = strchr(definition->text, '=') != NULL;
    if (is_well_formed && definition->is_used)
      continue;
    return complain("-D%s \"%.*s\"",
                    is_well_formed ? ": the model has no constant, variable, field or type named"
                                   : " takes NAME=VALUE, and not",
                    (int)strcspn(definition->text, "="), definition->text);
  }
  return VD_EXIT_PASS;
}

static bool load_unit(struct dossier *dossier, const struct operands *operands,
                      struct text *error) {
  const bool is_network = dossier->kind == MODEL_NETWORK;
  const struct design_request request = {is_network ? dossier->path : operands->requirements,
                                         is_network ? operands->requirements : NULL,
                                         definitions.items, definitions.count};
  return !request.path || (dossier->unit = vd__unit_load_design(request, error));
}

vd_exit_status dossier_open(struct dossier *dossier, const char *const *given_operands) {
  struct operands operands = {0};
  struct system_options options;
  struct text error = {0};
  dossier->kind = model_kind_of(given_operands[0], MODEL_REBECA);
  if (!(dossier->path = strdup(given_operands[0])))
    return complain_of_memory();
  if (!sort_operands(dossier, given_operands, &operands) || !read_options(dossier, &options))
    return VD_EXIT_BAD_INPUT;
  if (!load_unit(dossier, &operands, &error) ||
      (dossier->kind == MODEL_REBECA && !open_rebeca(dossier, &operands, options, &error)))
    return complain_with(&error);
  if (dossier->kind == MODEL_GRAPH) {
    struct graph_subject *graph = &dossier->graph;
    const vd_exit_status status = graph_file_read(dossier->path, &graph->lts, &graph->alphabet,
                                                  &dossier->dialect, dossier->effort);
    if (status != VD_EXIT_PASS)
      return status;
    graph_subject_open(graph);
  }
  if (!add_matters(dossier, &operands, &error))
    return fail_or_give_up(dossier->effort, &error);
  return dossier->purpose == PURPOSE_ONE_OF_TWO ? VD_EXIT_PASS : check_definitions_used();
}

void dossier_close(struct dossier *dossier) {
  for (size_t i = 0; i < dossier->matters.count; i++) {
    struct matter *matter = &dossier->matters.items[i];
    requirements_free(&matter->requirements);
    if (matter->network)
      network_subject_close(matter->network);
    free(matter->network);
  }
  free(dossier->matters.items);
  rebeca_subject_close(&dossier->rebeca);
  lts_free(&dossier->graph.lts);
  alphabet_free(&dossier->graph.alphabet);
  vd__unit_free(dossier->unit);
  free(dossier->path);
}

bool matter_condense(struct matter *matter, struct condensing how, struct effort *effort) {
  const struct alphabet *actions = &matter->network->network.actions;
  bool *is_observed = effort_allocate(effort, alphabet_size(actions), sizeof *is_observed);
  for (label_id action = 1; is_observed && action < alphabet_size(actions); action++)
    is_observed[action] =
        matter->requirements.list.count == 0 ||
        requirements_observe(&matter->requirements, alphabet_spell(actions, action));
  how.is_observed = is_observed;
  const bool is_condensed = is_observed && network_subject_condense(matter->network, how, effort);
  free(is_observed);
  return is_condensed;
}
