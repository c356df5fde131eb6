/* `vedette gen`: writes the typed C interface of a .vd file. */
#include <stdlib.h>
#include <string.h>

#include "tools/cli/command.h"
#include "tools/gen/generate.h"
#include "tools/gen/output.h"

enum { HEADER, SOURCE, DEPFILE, OUTPUT_COUNT };

static char *directory;
static char *depfile;
static int is_for_library; /* only Vedette's own build asks for this */

static struct poptOption options[] = {
    {"output", 'o', POPT_ARG_STRING, &directory, 0,
     "write FILE.vd.h and FILE.vd.c here; the current directory by default", "DIR"},
    OPTION_VALUE("depfile", &depfile, "FILE",
                 "also write a Make rule that lists the imported files"),
    {"library", '\0', POPT_ARG_NONE | POPT_ARGFLAG_DOC_HIDDEN, &is_for_library, 0, NULL, NULL},
    POPT_TABLEEND,
};

/* In the spelling that Make and Ninja share. */
static void add_rule_path(struct text *rule, const char *path) {
  for (; *path; path++) {
    if (strchr(" #:$", *path))
      vd__text_add(rule, *path == '$' ? "$" : "\\");
    vd__text_append(rule, path, 1);
  }
}

static void describe_dependencies(const struct unit *unit, struct output_file *outputs) {
  struct text *rule = &outputs[DEPFILE].contents;
  vd__text_add(&outputs[DEPFILE].path, depfile);

  /* Ninja allows no comment in a depfile, so its target serves as the marker. */
  add_rule_path(&outputs[DEPFILE].marker, basename(vd__text_string(&outputs[SOURCE].path)));
  vd__text_add(&outputs[DEPFILE].marker, ": ");

  add_rule_path(rule, vd__text_string(&outputs[HEADER].path));
  vd__text_add(rule, " ");
  add_rule_path(rule, vd__text_string(&outputs[SOURCE].path));
  vd__text_add(rule, ":");
  for (size_t i = 0; i < unit->file_count; i++) {
    if (unit->files[i]->is_library)
      continue;
    vd__text_add(rule, " ");
    add_rule_path(rule, unit->files[i]->source->name);
  }
  vd__text_add(rule, "\n");

  /* An empty rule for each import, so that Make carries on after one is deleted. */
  for (size_t i = 0; i + 1 < unit->file_count; i++) {
    if (unit->files[i]->is_library)
      continue;
    add_rule_path(rule, unit->files[i]->source->name);
    vd__text_add(rule, ":\n");
  }
}

static void name_output(struct output_file *output, const char *input, const char *extension) {
  if (directory && *directory)
    vd__text_printf(&output->path, "%s%s", directory,
                    strchr(directory, '\0')[-1] == '/' ? "" : "/");
  vd__text_printf(&output->path, "%s%s", basename(input), extension);
  vd__text_add(&output->marker, GENERATED_MARKER);
}

static vd_exit_status run(const char *const *operands) {
  struct text error = {0};
  struct unit *unit = vd__unit_load(operands[0], NULL, &error);
  if (!unit)
    return complain_with(&error);

  struct output_file outputs[OUTPUT_COUNT] = {0};
  name_output(&outputs[HEADER], operands[0], ".h");
  name_output(&outputs[SOURCE], operands[0], ".c");
  if (depfile)
    describe_dependencies(unit, outputs);
  const bool succeeded =
      generate(unit, is_for_library, &outputs[HEADER].contents, &outputs[SOURCE].contents,
               &error) &&
      write_outputs(directory ? directory : ".", outputs, depfile ? OUTPUT_COUNT : DEPFILE, &error);

  for (size_t i = 0; i < OUTPUT_COUNT; i++)
    free_output(&outputs[i]);
  vd__unit_free(unit);
  return succeeded ? VD_EXIT_PASS : complain_with(&error);
}

const struct command gen_command = {
    .name = "gen",
    .synopsis = "[OPTION...] FILE.vd",
    .summary = "write the typed C interface of a .vd file",
    .example = "vedette gen bank.vd -o build",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
