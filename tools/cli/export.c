/* `vedette export`: writes a model for another checker, or its graph. */
#include <string.h>

#include "tools/cli/graph_job.h"
#include "tools/cli/misspelling.h"
#include "tools/export/promela.h"
#include "tools/export/smv.h"
#include "tools/replace.h"

static struct {
  char *format;
  char *output;
} given;

struct job {
  struct graph_job graphs;
  struct dossier dossier;
};

static vd_exit_status write_graph(struct job *job, FILE *out, bool is_fc2) {
  const struct alphabet *alphabet = &job->graphs.alphabet;
  struct lts lts;
  vd_exit_status status = graph_job_unfold(&job->graphs, &job->dossier, &lts);
  if (status == VD_EXIT_PASS)
    status = is_fc2
                 ? graph_print_fc2(out, &lts, alphabet, &job->graphs.effort)
                 : graph_print_aut(out, &lts, alphabet, job->dossier.dialect, &job->graphs.effort);
  lts_free(&lts);
  return status;
}

static vd_exit_status write_aut(struct job *job, FILE *out) {
  return write_graph(job, out, false);
}

static vd_exit_status write_fc2(struct job *job, FILE *out) {
  return write_graph(job, out, true);
}

/* A translation declares every rebec and every place in a queue. */
static bool can_translate(const struct dossier *dossier, struct text *error) {
  const struct rebeca_subject *subject = &dossier->rebeca;
  if (dossier->kind != MODEL_REBECA || dossier->unit)
    vd__text_add(error, "vedette: this format is only for a Rebeca model and its .property file");
  else if (subject->system.options.allows_overflow)
    vd__text_add(error, "vedette: this format keeps each queue to its declared size, so leave out "
                        "--allow overflow");
  else if (subject->model->first_new.source)
    vd__diagnose(error, subject->model->first_new, "this format does not take `new`");
  else
    return true;
  return false;
}

static vd_exit_status write_smv(struct job *job, FILE *out) {
  struct rebeca_subject *subject = &job->dossier.rebeca;
  struct text error = {0};
  return can_translate(&job->dossier, &error) && smv_write(&subject->system, out, &error)
             ? VD_EXIT_PASS
             : complain_with(&error);
}

static vd_exit_status write_promela(struct job *job, FILE *out) {
  const struct rebeca_subject *subject = &job->dossier.rebeca;
  struct text error = {0};
  return can_translate(&job->dossier, &error) &&
                 promela_write(subject->model, subject->system.options, out, &error)
             ? VD_EXIT_PASS
             : complain_with(&error);
}

/* Each fails as graph_file_read does, and has then written nothing, unless it was interrupted. */
static const struct format {
  const char *name;
  vd_exit_status (*write)(struct job *job, FILE *out);
} formats[] = {
    {"aut", write_aut},
    {"fc2", write_fc2},
    {"promela", write_promela},
    {"smv", write_smv},
};

static vd_exit_status write_output(const struct format *format, struct job *job) {
  if (!names_file(given.output))
    return format->write(job, stdout);
  struct text error = {0};
  FILE *file = replacement_open(given.output, &error);
  const vd_exit_status status = file ? format->write(job, file) : VD_EXIT_BAD_INPUT;
  const bool is_closed =
      file && replacement_close(file, given.output, status == VD_EXIT_PASS, &error);
  return is_closed ? status : complain_with(&error);
}

static vd_exit_status run(const char *const *operands) {
  const struct format *format = formats;
  while (format < formats + COUNT_OF(formats) &&
         !(given.format && strcmp(format->name, given.format) == 0))
    format++;
  if (format == formats + COUNT_OF(formats))
    return refuse_choice(&export_command, "--to", given.format);
  if (!spares_models(given.output, operands))
    return VD_EXIT_BAD_INPUT;
  struct job job = {.dossier = {&export_command, &job.graphs.effort, .purpose = PURPOSE_GRAPH}};
  vd_exit_status status = graph_job_open(&job.graphs, &export_command)
                              ? dossier_open(&job.dossier, operands)
                              : VD_EXIT_BAD_INPUT;
  if (status == VD_EXIT_PASS)
    status = write_output(format, &job);
  if (status == VD_EXIT_INCONCLUSIVE)
    (void)complain("inconclusive: the graph is not whole: %s", cut_reason(job.graphs.effort.cut));
  dossier_close(&job.dossier);
  alphabet_free(&job.graphs.alphabet);
  return status;
}

const struct command export_command = {
    .name = "export",
    .synopsis = "[OPTION...] MODEL [PROPERTIES] [NAME] --to FORMAT",
    .summary = "write a model's graph, or translate Rebeca for NuSMV or Spin",
    .example = "vedette export philosophers.rebeca --to promela -o philosophers.pml",
    .further_examples = "  vedette export shop.vd -D Max=5 --to aut\n",
    .options =
        (struct poptOption[]){
            OPTION_VALUE("to", &given.format, "smv|promela|aut|fc2", "the format to write"),
            OPTION_ALIAS("format", &given.format),
            {"output", 'o', POPT_ARG_STRING, &given.output, 0,
             "write to this file instead of standard output", "FILE"},
            OPTION_TABLE(model_options),
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = 3,
    .run = run,
};
