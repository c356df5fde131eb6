/* Loads specs, by themselves or with a Rebeca model, and says what is amiss with them. */
#include "tools/cli/spec_file.h"

#include <string.h>

#include "monitor/lang/network.h"
#include "tools/lint/lint.h"

static char *given_model;

struct poptOption spec_file_options[] = {
    OPTION_VALUE("model", &given_model, "FILE.rebeca",
                 "the specs are about the classes of this model"),
    POPT_TABLEEND,
};

bool spec_file_model(struct model **model) {
  struct text error = {0};
  *model =
      given_model ? model_load((struct model_request){given_model, .is_open = true}, &error) : NULL;
  return *model || !given_model || !complain_with(&error);
}

/* A model declares classes, and makes probes of their fields. A near name is the likelier cause. */
static bool may_lack_model(const char *diagnostic) {
  return !strstr(diagnostic, "did you mean") &&
         (strstr(diagnostic, "has no probe") || strstr(diagnostic, "no actor or interface named"));
}

bool spec_file_open(struct model_specs *specs, const struct model *model, const char *path,
                    struct text *error) {
  if (model)
    return model_specs_open(specs, model, path, error);
  *specs = (struct model_specs){.unit = vd__unit_load(path, NULL, error)};
  if (!specs->unit && may_lack_model(vd__text_string(error)))
    vd__text_add(error, "note: if the specs are about a Rebeca model, pass it with --model\n");
  return specs->unit != NULL;
}

/* Without memory to look, there is no warning. */
void warn_of_specs(const struct unit *unit, const char *path) {
  if (unit->spec_count == 0)
    complain("warning: %s has no spec, so nothing is checked", path);
  else if (unit->design && unit->design->specs.count > unit->spec_count)
    complain(
        "warning: the specs of %s that have parameters are only for networks, and are not checked",
        path);
  struct warnings warnings = {0};
  (void)lint_unit(unit, &warnings);
  for (size_t i = 0; i < warnings.list.count; i++) {
    if (!warning_puts_verdict_in_doubt(&warnings.list.items[i]))
      continue;
    struct text text = {0};
    print_warning(&text, &warnings.list.items[i]);
    complain_with(&text);
  }
  free_warnings(&warnings);
}
