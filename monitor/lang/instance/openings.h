/* What an event leaves behind in an instance, inline: its note, and the openings that it closes. */
#ifndef MONITOR_LANG_INSTANCE_OPENINGS_H
#define MONITOR_LANG_INSTANCE_OPENINGS_H

#include "monitor/lang/instance/noting.h"
#include "monitor/lang/instance/state.h"

/* A new reference to a note of the machine's event, or NULL if memory ran out. */
static ALWAYS_INLINE struct kept_note *share_event(struct machine *machine) {
  const struct event *event = machine->event;
  struct kept_note *kept = machine->note;
  if (kept) {
    kept->references++;
    return kept;
  }
  const enum verb verb = event->verb;
  const size_t size = verbatim_note_size(event, verb);
  if (size > sizeof(struct note))
    kept = vd__keep_event(machine->heap, event);
  else if ((kept = heap_take(machine->heap, kept_note_size(size))))
    write_verbatim_note(&kept->note, event, verb);
  if (LIKELY(kept))
    kept->references = 2; /* with the machine's */
  return machine->note = kept;
}

static inline bool has_deadline(const struct obligation *obligation) {
  return obligation->deadline != VD_FOREVER;
}

/* Does nothing to an empty ring. */
static ALWAYS_INLINE void close_oldest(struct instance *instance,
                                       const struct obligation *obligation, struct opening **ring) {
  struct opening *newest = *ring;
  if (UNLIKELY(!newest))
    return;
  struct opening *oldest = newest->next;
  if (oldest == newest)
    *ring = NULL;
  else
    newest->next = oldest->next;
  if (has_deadline(obligation))
    vd__stop_timer(instance, obligation, oldest);
  release_note(&instance->heap, oldest->note);
  heap_give(&instance->heap, oldest, obligation->opening_size);
}

#endif
