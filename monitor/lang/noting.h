/* Takes the note of an event for a history or an obligation, with as little work as it allows. */
#ifndef MONITOR_LANG_NOTING_H
#define MONITOR_LANG_NOTING_H

#include "base/words.h"
#include "monitor/lang/groundwork.h"

/* Whether the note's payload is simply the arguments of `event`, which has `verb`. */
static ALWAYS_INLINE bool is_noted_verbatim(const struct event *event, enum verb verb) {
  const uint32_t verbs = verb_bit(VERB_EMIT) | verb_bit(VERB_REACT) | verb_bit(VERB_LOG);
  if (!(verb_bit(verb) & verbs))
    return false;
  const struct fields *arguments = &event->message->parameters;
  return arguments->is_flat && arguments->size <= NOTE_PAYLOAD_SIZE &&
         arguments->size % sizeof(uint64_t) == 0;
}

static inline size_t verbatim_note_size(const struct event *event) {
  return offsetof(struct note, payload) + event->message->parameters.size;
}

static ALWAYS_INLINE void write_verbatim_note(struct note *note, const struct event *event,
                                              enum verb verb) {
  const struct message *message = event->message;
  const uint8_t size = (uint8_t)message->parameters.size;
  const void *arguments = event->arguments;
  const uint8_t mode = (uint8_t)event->mode;
  note->number = event->number;
  note->from = event->from;
  note->to = event->to;
  note->message = message;
  memset(&note->verb, 0, offsetof(struct note, payload) - offsetof(struct note, verb));
  note->verb = (uint8_t)verb;
  note->mode = mode;
  note->arguments_size = note->payload_size = size;
  copy_by_words(note->payload, arguments, size);
}

/* As vd__note_take. */
static ALWAYS_INLINE void write_note(struct note *note, const struct event *event, enum verb verb) {
  if (is_noted_verbatim(event, verb))
    write_verbatim_note(note, event, verb);
  else if (event->groundwork)
    copy_by_words(note, &event->groundwork->note, note_size(&event->groundwork->note));
  else
    vd__note_take(note, event);
}

#endif
