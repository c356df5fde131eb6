/* Making and freeing agendas. */
#include "runtime/actor/agenda.h"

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

void vd__agenda_free(vd_ctx *cx, struct agenda *agenda) {
  if (agenda->alarm_due != NEVER)
    vd__alarm_set(&cx->runtime->alarms, &agenda->alarm, (vd_ref){0}, NEVER);
  vd__table_free(&agenda->promises);
  heap_free(&cx->heap, agenda, size_class_of(agenda_size(agenda->queue_count)));
}
