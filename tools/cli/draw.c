/* `vedette draw`: pictures specs, networks and small graphs through Graphviz. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/cli/graph_job.h"
#include "tools/cli/limit_options.h"
#include "tools/cli/spec_file.h"
#include "tools/draw/graph.h"
#include "tools/draw/graphviz.h"
#include "tools/draw/network.h"
#include "tools/draw/spec.h"
#include "tools/interruption.h"

static struct {
  char *output;
  int is_brief;
  int is_graph;
} given;

/* What is to be drawn of a file. */
struct wish {
  const char *name;   /* or NULL for everything */
  struct text others; /* the names that were passed over */
  bool is_found;
};

static vd_exit_status deliver(const struct text *graph) {
  struct text error = {0};
  if (graph->failed)
    return complain_of_memory();
  if (!names_file(given.output)) {
    fputs(vd__text_string(graph), stdout);
    return VD_EXIT_PASS;
  }
  catch_interruptions();
  if (picture_write(given.output, picture_format_of(given.output), graph, &error))
    return VD_EXIT_PASS;
  if (!was_interrupted())
    return complain_with(&error);
  vd__text_free(&error);
  return report_unwritten(given.output);
}

static bool chooses(struct wish *wish, const char *name) {
  const bool is_chosen = !wish->name || strcmp(wish->name, name) == 0;
  if (!is_chosen)
    vd__text_printf(&wish->others, "%s%s", wish->others.length > 0 ? ", " : "", name);
  wish->is_found |= is_chosen;
  return is_chosen;
}

static vd_exit_status draw_design(struct dot *dot, const struct design *design, struct wish *wish) {
  for (size_t i = 0; i < design->networks.count; i++) {
    const struct network *network = design->networks.items[i];
    if ((wish->name || !network->is_nested) && chooses(wish, network->name) &&
        !draw_network(dot, network))
      return complain(
          "`%s` has more than %d boxes, with those of the networks in it; draw one of those",
          network->name, MOST_DRAWN_BOXES);
  }
  for (size_t i = 0; i < design->specs.count; i++)
    if (chooses(wish, design->specs.items[i]->name))
      draw_spec(dot, design->specs.items[i], given.is_brief);
  for (size_t i = 0; i < design->abstractions.count; i++)
    if (chooses(wish, design->abstractions.items[i].spec->name))
      draw_abstraction(dot, &design->abstractions.items[i], given.is_brief);
  return VD_EXIT_PASS;
}

static vd_exit_status draw_unit(struct dot *dot, const struct unit *unit, const char *path,
                                const char *name) {
  struct wish wish = {.name = name};
  vd_exit_status status = unit->design ? draw_design(dot, unit->design, &wish) : VD_EXIT_PASS;
  for (size_t i = 0; !unit->design && i < unit->spec_count; i++) /* as with a model */
    if (chooses(&wish, unit->specs[i].name))
      draw_spec(dot, &unit->specs[i], given.is_brief);
  if (!wish.is_found)
    status = wish.others.length == 0 ? complain("%s has no spec to draw", path)
                                     : complain("%s has no `%s` to draw, only %s", path, name,
                                                vd__text_string(&wish.others));
  vd__text_free(&wish.others);
  return status;
}

static vd_exit_status draw_file(struct dot *dot, const char *path, const char *name) {
  struct model *model;
  if (!spec_file_model(&model))
    return VD_EXIT_BAD_INPUT;
  struct text error = {0};
  struct model_specs specs;
  const vd_exit_status status = spec_file_open(&specs, model, path, &error)
                                    ? draw_unit(dot, specs.unit, path, name)
                                    : complain_with(&error);
  model_specs_close(&specs);
  model_free(model);
  return status;
}

static vd_exit_status draw_text(struct dot *dot, const char *const *operands) {
  char *path = strdup(operands[0]);
  if (!path)
    return complain_of_memory();
  const char *name = cut_network_name(path);
  const vd_exit_status status = name && operands[1]
                                    ? complain_of_usage(&draw_command, "give only one name")
                                    : draw_file(dot, path, name ? name : operands[1]);
  free(path);
  return status;
}

static vd_exit_status draw_graph_file(struct dot *dot, const char *path) {
  struct graph_job job;
  struct lts lts;
  if (!graph_job_open(&job, &draw_command))
    return VD_EXIT_BAD_INPUT;
  vd_exit_status status = graph_job_read(&job, path, PURPOSE_GRAPH, NULL, &lts);
  if (status == VD_EXIT_INCONCLUSIVE)
    status = report_cut(job.effort.cut, false);
  else if (status == VD_EXIT_PASS && !draw_graph(dot, &lts, &job.alphabet))
    status = complain("%s has %" PRIu32 " states and %" PRIu32
                      " transitions, and a picture holds %d and %d; "
                      "make it smaller with `vedette reduce --hide`",
                      input_name(path), lts.state_count, lts_edge_count(&lts), MOST_DRAWN_STATES,
                      MOST_DRAWN_EDGES);
  lts_free(&lts);
  alphabet_free(&job.alphabet);
  return status;
}

static vd_exit_status run(const char *const *operands) {
  if (names_file(given.output) && picture_format_of(given.output) == PICTURE_UNKNOWN)
    return complain_of_usage(&draw_command, "the name `%s` must end in " PICTURE_EXTENSIONS,
                             given.output);
  if (is_trace_file(operands[0]))
    return complain("%s is a trace; `vedette show` pictures one, with --html or --format mermaid",
                    operands[0]);
  const bool is_graph =
      given.is_graph || model_kind_of(operands[0], MODEL_NETWORK) != MODEL_NETWORK;
  if (is_graph && operands[1])
    return complain_of_usage(&draw_command, "a graph is drawn whole, and takes no name");
  struct dot dot = {0};
  dot_begin(&dot);
  vd_exit_status status = is_graph ? draw_graph_file(&dot, operands[0]) : draw_text(&dot, operands);
  dot_end(&dot);
  if (status == VD_EXIT_PASS)
    status = deliver(&dot.text);
  vd__text_free(&dot.text);
  return status;
}

const struct command draw_command = {
    .name = "draw",
    .synopsis = "[OPTION...] FILE [NAME]",
    .summary = "picture specs, networks or a small graph through Graphviz",
    .example = "vedette draw bank.vd -o bank.svg",
    .further_examples = "  vedette draw bank.vd NoOverdraft | dot -Tpng -Gdpi=200 >bank.png\n",
    .options =
        (struct poptOption[]){
            {"output", 'o', POPT_ARG_STRING, &given.output, 0,
             "write a " PICTURE_EXTENSIONS " file, instead of printing DOT", "FILE"},
            OPTION_FLAG("brief", &given.is_brief, "leave out the handlers' statements"),
            OPTION_FLAG("graph", &given.is_graph,
                        "draw a model's states and transitions, not its text"),
            OPTION_TABLE(spec_file_options),
            OPTION_TABLE(graph_options),
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = 2,
    .run = run,
};
