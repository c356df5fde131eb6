/* Words failures as reports, and queues them until their lane holds no lock. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "monitor/check/lane.h"

static const char *kind_name(enum failure_kind kind) {
  static const char *const names[] = {
#define NAME(constant, name) [constant] = (name),
      FAILURE_KINDS(NAME)
#undef NAME
  };
  return names[kind];
}

/* Queues a copy of `draft`, whose message, text and path are copied too. */
static void enqueue(struct checker_lane *lane, const struct finding *draft) {
  struct checker *checker = lane->checker;
  flag_raise(draft->report.level == VD_REPORT_VIOLATION ? &checker->has_violation
                                                        : &checker->has_doubt);
  const char *path = draft->path ? draft->path : "";
  struct finding *finding = malloc(sizeof *finding + strlen(draft->report.message) +
                                   strlen(draft->report.text) + strlen(path) + 3);
  if (!finding)
    return;
  *finding = *draft;
  char *message = (char *)(finding + 1);
  char *text = stpcpy(message, draft->report.message) + 1;
  char *path_copy = stpcpy(text, draft->report.text) + 1;
  (void)stpcpy(path_copy, path);
  finding->report.message = message;
  finding->report.text = text;
  finding->path = draft->path ? path_copy : NULL;
  *(lane->first_finding ? &lane->last_finding->next : &lane->first_finding) = finding;
  lane->last_finding = finding;
}

struct finding *vd__checker_take_finding(struct checker_lane *lane) {
  struct finding *finding = lane->first_finding;
  if (finding)
    lane->first_finding = finding->next;
  return finding;
}

static void write_note(struct checker_lane *lane, struct text *out, const char *margin,
                       const struct note *note) {
  vd__text_add(out, margin);
  if (note->number)
    vd__text_printf(out, "%" PRIu64 "  ", note->number);
  vd__note_print(out, note, lane->witness.namer);
  vd__text_add(out, "\n");
}

static void write_history(struct checker_lane *lane, struct text *out) {
  const struct scope *scope = lane->scope;
  const uint64_t skipped = scope->noted - MIN(scope->noted, HISTORY_LENGTH);
  if (scope->noted > 0 || lane->event)
    vd__text_add(out, "  events:\n");
  if (skipped > 0)
    vd__text_printf(out, "      (%" PRIu64 " earlier)\n", skipped);
  for (uint64_t i = skipped; i < scope->noted; i++)
    write_note(lane, out, "      ", &scope->history[i % HISTORY_LENGTH]);
  if (lane->event) {
    struct note latest;
    vd__note_take(&latest, lane->event);
    write_note(lane, out, "    > ", &latest);
  }
}

static void write_report(struct checker_lane *lane, struct text *out, const struct failure *failure,
                         const char *path) {
  const bool is_violation = lane->level == VD_REPORT_VIOLATION;
  vd__span_locate(out, failure->span);
  vd__text_printf(out, ": %s %s (%s): %s\n", is_violation ? "violation of" : "inconclusive for",
                  lane->spec->name, kind_name(failure->kind), failure->message);
  vd__span_excerpt(out, failure->span);
  if (*failure->values)
    vd__text_printf(out, "  values: %s\n", failure->values);
  if (!is_violation)
    vd__text_add(out, "  the trace was cut before this could be settled\n");
  else if (failure->blame == BLAME_ENVIRONMENT)
    vd__text_printf(out, "  blame:  the environment of %s\n", path ? path : "the program");
  else
    vd__text_printf(out, "  blame:  %s%s\n", path ? "the component " : "the program",
                    path ? path : "");
  if (failure->since)
    write_note(lane, out, "  since:  ", failure->since);
  write_history(lane, out);
}

void vd__add_failure(struct checker_lane *lane, const struct failure *failure) {
  const vd_ref subject = lane->scope->subject;
  struct text path = {0};
  struct text message = {0};
  struct text text = {0};
  if (!vd_ref_is_null(subject))
    lane->witness.namer->print(lane->witness.namer, &path, subject);
  vd__text_add(&message, failure->message);
  if (*failure->values)
    vd__text_printf(&message, " (%s)", failure->values);
  write_report(lane, &text, failure, path.bytes);
  const char *blame = failure->blame == BLAME_COMPONENT ? "component" : "environment";
  enqueue(lane, &(struct finding){
                    .report = {.level = lane->level,
                               .kind = kind_name(failure->kind),
                               .spec = lane->spec->name,
                               .file = failure->span.source->name,
                               .line = failure->span.line,
                               .message = vd__text_string(&message),
                               .text = vd__text_string(&text)},
                    .blame = lane->level == VD_REPORT_VIOLATION ? blame : NULL,
                    .path = path.bytes,
                    .subject = subject,
                    .event = lane->event_number,
                    .since = failure->since ? failure->since->number : 0,
                });
  vd__text_free(&text);
  vd__text_free(&message);
  vd__text_free(&path);
}

void vd__give_up(struct checker_lane *lane, const char *kind, const char *reason) {
  /* Relaxed: see flag_raise. */
  if (atomic_exchange_explicit(&lane->checker->has_given_up, true, memory_order_relaxed))
    return;
  struct text message = {0};
  struct text text = {0};
  vd__text_add(&message, "checking stopped");
  if (lane->event_number)
    vd__text_printf(&message, " at event %" PRIu64, lane->event_number);
  vd__text_printf(&message, ": %s", reason);
  vd__text_printf(&text, "vedette: inconclusive: %s\n", vd__text_string(&message));
  enqueue(lane, &(struct finding){.report = {.level = VD_REPORT_INCONCLUSIVE,
                                             .kind = kind,
                                             .message = vd__text_string(&message),
                                             .text = vd__text_string(&text)},
                                  .event = lane->event_number});
  vd__text_free(&text);
  vd__text_free(&message);
}
