/* The report of messages that are left waiting when a run ends. */
#include "runtime/actor/stuck.h"

#include "runtime/actor/agenda.h"
#include "runtime/actor/call.h"
#include "runtime/actor/names.h"

/* Withdrawn requests and the outcomes of asks are not messages that anyone waits on. */
static void describe(struct text *out, const struct mail_queue *queue, const char *state) {
  const vd_message *oldest = NULL;
  size_t count = 0;
  bool is_mixed = false;
  for (struct envelope *mail = link_get(&queue->first); mail; mail = link_get(&mail->link)) {
    if (mail->kind != ENVELOPE_LETTER || letter_is_withdrawn(mail))
      continue;
    oldest = oldest ? oldest : mail->message;
    is_mixed |= mail->message != oldest;
    count++;
  }
  if (oldest)
    vd__text_printf(out, "%s%zu %s%s %s", out->length ? ", " : "", count, oldest->name,
                    is_mixed ? " and others" : "", state);
}

void vd__describe_disabled(struct text *out, const struct agenda *agenda) {
  for (size_t i = 0; i < agenda->queue_count; i++)
    describe(out, &agenda->disabled[i], "disabled");
}

void vd__report_stuck(vd_ctx *host, const struct actor *actor) {
  const struct agenda *agenda = actor->agenda;
  if (!host->runtime->reporter || !agenda)
    return;
  struct text mail = {0};
  vd__describe_disabled(&mail, agenda);
  describe(&mail, &agenda->backlog,
           actor->holds & HOLD_FAILURE ? "behind its restart" : "behind an unanswered call");
  if (mail.length > 0) {
    struct text message = {0};
    vd__text_add(&message, "the run ended with messages stuck at ");
    vd__path_print(host->runtime, &message, actor_ref(actor));
    vd__text_printf(&message, ": %s", vd__text_string(&mail));
    vd__report_line(host->runtime->reporter, VD_REPORT_NOTICE, "stuck", vd__text_string(&message));
    vd__text_free(&message);
  }
  vd__text_free(&mail);
}
