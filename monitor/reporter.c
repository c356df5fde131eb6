/* Where reports go. */
#include "monitor/reporter.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "base/array.h"
#include "base/text.h"

enum { REPEATS_PRINTED = 3 };

/* Reports repeat one another if they have the same level, kind, spec and place. */
struct repeats {
  vd_report_level level;
  char *label;
  size_t count;
};

struct reporter {
  uv_mutex_t lock;
  vd_report_callback *callback;
  void *data;
  FILE *stream;
  ARRAY(struct repeats) tallies;
};

struct reporter *vd__reporter_open(vd_report_callback *callback, void *data, FILE *stream) {
  struct reporter *reporter = malloc(sizeof *reporter);
  if (!reporter)
    return NULL;
  *reporter = (struct reporter){.callback = callback, .data = data, .stream = stream};
  if (uv_mutex_init(&reporter->lock) == 0)
    return reporter;
  free(reporter);
  return NULL;
}

void vd__reporter_close(struct reporter *reporter) {
  if (!reporter)
    return;
  for (size_t i = 0; i < reporter->tallies.count; i++) {
    const struct repeats *tally = &reporter->tallies.items[i];
    if (tally->count > REPEATS_PRINTED)
      (void)fprintf(reporter->stream, "vedette: %zu more not shown: %s\n",
                    tally->count - REPEATS_PRINTED, tally->label);
    free(tally->label);
  }
  free(reporter->tallies.items);
  uv_mutex_destroy(&reporter->lock);
  free(reporter);
}

static void label_report(struct text *label, const vd_report *report) {
  vd__text_add(label, report->kind);
  if (report->spec)
    vd__text_printf(label, " in %s", report->spec);
  if (report->file) {
    vd__text_add(label, " at ");
    vd__text_escape(label, report->file, strlen(report->file));
    vd__text_printf(label, ":%u", report->line);
  }
}

/* How many like this one there have now been. Without memory to tell, each is the first. */
static size_t count_alike(struct reporter *reporter, const vd_report *report) {
  struct text label = {0};
  label_report(&label, report);
  for (size_t i = 0; !label.failed && i < reporter->tallies.count; i++) {
    struct repeats *tally = &reporter->tallies.items[i];
    if (tally->level == report->level && strcmp(tally->label, label.bytes) == 0) {
      vd__text_free(&label);
      return ++tally->count;
    }
  }
  if (label.failed ||
      !ARRAY_PUSH(&reporter->tallies, (struct repeats){report->level, label.bytes, 1}))
    vd__text_free(&label);
  return 1;
}

/* A blank line sets a long report apart from what follows. Nothing follows an error. */
static void print_report(FILE *stream, const vd_report *report) {
  const bool is_long = strchr(report->text, '\n') != strrchr(report->text, '\n');
  (void)fprintf(stream, "%s%s", report->text,
                is_long && report->level != VD_REPORT_ERROR ? "\n" : "");
  (void)fflush(stream);
}

void vd__report(struct reporter *reporter, const vd_report *report) {
  uv_mutex_lock(&reporter->lock);
  if (reporter->callback)
    reporter->callback(report, reporter->data);
  else if (count_alike(reporter, report) <= REPEATS_PRINTED)
    print_report(reporter->stream, report);
  uv_mutex_unlock(&reporter->lock);
}

void vd__report_line(struct reporter *reporter, vd_report_level level, const char *kind,
                     const char *message) {
  struct text text = {0};
  vd__text_printf(&text, "vedette: %s\n", message);
  const vd_report report = {
      .level = level, .kind = kind, .message = message, .text = vd__text_string(&text)};
  vd__report(reporter, &report);
  vd__text_free(&text);
}

void vd__report_error(struct reporter *reporter, const char *kind, const char *diagnostic) {
  struct text message = {0};
  vd__text_append(&message, diagnostic, strcspn(diagnostic, "\n"));
  const vd_report report = {.level = VD_REPORT_ERROR,
                            .kind = kind,
                            .message = vd__text_string(&message),
                            .text = diagnostic};
  vd__report(reporter, &report);
  vd__text_free(&message);
}
