/* `vedette draw`: pictures the specs of a .vd file through Graphviz. */
#include <stdio.h>

#include "tools/cli/command.h"
#include "tools/draw/graphviz.h"
#include "tools/draw/spec.h"

static struct {
  char *output;
  int is_brief;
} options;

static vd_exit_status complain_of_name(const struct unit *unit, const char *path,
                                       const char *name) {
  struct text names = {0};
  for (size_t i = 0; i < unit->spec_count; i++)
    vd__text_printf(&names, "%s%s", i > 0 ? ", " : "", unit->specs[i].name);
  complain("%s has no spec `%s`, only %s", path, name, vd__text_string(&names));
  vd__text_free(&names);
  return VD_EXIT_BAD_INPUT;
}

static vd_exit_status deliver(const struct text *graph) {
  struct text error = {0};
  if (graph->failed)
    return complain("out of memory");
  if (!options.output)
    fputs(vd__text_string(graph), stdout);
  else if (!picture_write(options.output, picture_format_of(options.output), graph, &error))
    return complain_with(&error);
  return VD_EXIT_PASS;
}

/* `name` is NULL for every spec. */
static vd_exit_status draw_unit(const struct unit *unit, const char *path, const char *name) {
  if (unit->spec_count == 0)
    return complain("%s has no spec to draw", path);
  struct dot dot = {0};
  bool is_found = false;
  dot_begin(&dot);
  for (size_t i = 0; i < unit->spec_count; i++) {
    if (name && strcmp(name, unit->specs[i].name) != 0)
      continue;
    draw_spec(&dot, &unit->specs[i], options.is_brief);
    is_found = true;
  }
  dot_end(&dot);
  const vd_exit_status status = is_found ? deliver(&dot.text) : complain_of_name(unit, path, name);
  vd__text_free(&dot.text);
  return status;
}

static vd_exit_status run(const char *const *operands) {
  if (options.output && picture_format_of(options.output) == PICTURE_UNKNOWN)
    return complain_of_usage(&draw_command, "the name `%s` must end in " PICTURE_EXTENSIONS,
                             options.output);
  struct text error = {0};
  struct unit *unit = vd__unit_load(operands[0], NULL, &error);
  if (!unit)
    return complain_with(&error);
  const vd_exit_status status = draw_unit(unit, operands[0], operands[1]);
  vd__unit_free(unit);
  return status;
}

const struct command draw_command = {
    .name = "draw",
    .synopsis = "[--brief] [-o FILE] FILE.vd [SPEC]",
    .summary = "picture all the specs of a file, or one, through Graphviz",
    .example = "vedette draw bank.vd -o bank.svg",
    .further_examples = "  vedette draw bank.vd NoOverdraft | dot -Tpng -Gdpi=200 >bank.png\n",
    .options =
        (struct poptOption[]){
            {"output", 'o', POPT_ARG_STRING, &options.output, 0,
             "write a " PICTURE_EXTENSIONS " file, instead of printing DOT", "FILE"},
            {"brief", '\0', POPT_ARG_NONE, &options.is_brief, 0,
             "leave out the handlers' statements", NULL},
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = 2,
    .run = run,
};
