/* Making, clearing out and freeing agendas. */
#include "runtime/actor/agenda.h"

#include "runtime/actor/letter.h"

static size_t agenda_size(size_t queue_count) {
  return sizeof(struct agenda) + queue_count * sizeof(struct mail_queue);
}

struct agenda *vd__agenda_create(vd_ctx *cx, const vd_protocol *protocol) {
  size_t queue_count = 0;
  if (protocol->constraints) {
    queue_count = protocol->message_count;
    for (size_t i = 0; i < protocol->interface_count; i++)
      queue_count += protocol->interfaces[i]->message_count;
  }
  struct agenda *agenda = heap_allocate(&cx->heap, agenda_size(queue_count));
  if (agenda) {
    memset(agenda, 0, agenda_size(queue_count));
    agenda->queue_count = queue_count;
    agenda->alarm_due = NEVER;
  }
  return agenda;
}

static void sweep_queue(vd_ctx *cx, struct mail_queue *queue) {
  struct envelope *previous = NULL;
  for (struct envelope *mail; (mail = mail_queue_after(queue, previous));) {
    if (mail->kind == ENVELOPE_LETTER && letter_is_withdrawn(mail))
      vd__letter_drop(cx, agenda_dequeue(cx, queue, previous), DROP_WITHDRAWN);
    else
      previous = mail;
  }
}

void vd__agenda_sweep(vd_ctx *cx) {
  struct agenda *agenda = cx->actor->agenda;
  /* Waiting for the mail to double keeps the cost of each letter constant. A capacity bounds that
   * cost anyway, and its room cannot wait. */
  agenda->swept_count = MIN(agenda->swept_count, agenda->waiting_count);
  if (!cx->actor->implementation->capacity && agenda->waiting_count < 2 * agenda->swept_count)
    return;
  for (size_t i = 0; i < agenda->queue_count; i++)
    sweep_queue(cx, &agenda->disabled[i]);
  sweep_queue(cx, &agenda->backlog);
  agenda->swept_count = agenda->waiting_count;
}

static void drop_queue(vd_ctx *cx, struct mail_queue *queue) {
  while (queue->last)
    vd__discard(cx, agenda_dequeue(cx, queue, NULL));
}

void vd__agenda_drop_mail(vd_ctx *cx) {
  struct agenda *agenda = cx->actor->agenda;
  for (size_t i = 0; i < agenda->queue_count; i++)
    drop_queue(cx, &agenda->disabled[i]);
  drop_queue(cx, &agenda->backlog);
}

void vd__agenda_ring_by(vd_ctx *cx, instant due) {
  struct agenda *agenda = cx->actor->agenda;
  struct runtime *runtime = cx->runtime;
  if (due >= agenda->alarm_due)
    return;
  agenda->alarm_due = due;
  if (UNLIKELY(runtime->driver))
    vd__driver_note_alarm(runtime->driver);
  struct alarms *alarms = cx->is_worker ? &cx->alarms : &runtime->alarms;
  vd__alarm_set(alarms, &agenda->alarm, actor_ref(cx->actor), due);
  if (!cx->is_worker && alarms_next_due(alarms) == due)
    vd__scheduler_nudge(&runtime->scheduler);
}

void vd__agenda_clear_alarm(struct agenda *agenda) {
  vd__alarm_cancel(&agenda->alarm);
  agenda->alarm_due = NEVER;
}

void vd__agenda_free(vd_ctx *cx, struct agenda *agenda) {
  vd__agenda_clear_alarm(agenda);
  vd__table_free(&agenda->promises);
  heap_free(&cx->heap, agenda, size_class_of(agenda_size(agenda->queue_count)));
}
