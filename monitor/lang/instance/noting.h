/* Takes the note of an event for a history or an obligation, with as little work as it allows. */
#ifndef MONITOR_LANG_INSTANCE_NOTING_H
#define MONITOR_LANG_INSTANCE_NOTING_H

#include <endian.h>

#include "base/words.h"
#include "monitor/lang/instance/groundwork.h"

static inline bool is_whole_words(const struct fields *fields) {
  return fields->is_flat && fields->size % sizeof(uint64_t) == 0;
}

/* The size of the note of `event`, which has `verb`, if its payload is simply the event's arguments
 * and results. Otherwise SIZE_MAX. */
static ALWAYS_INLINE size_t verbatim_note_size(const struct event *event, enum verb verb) {
  const uint32_t verbs =
      verb_bit(VERB_EMIT) | verb_bit(VERB_REACT) | verb_bit(VERB_REPLY) | verb_bit(VERB_LOG);
  const struct message *message = event->message;
  if (!(verb_bit(verb) & verbs) || !is_whole_words(&message->parameters) ||
      (verb == VERB_REPLY && message->results.count > 0 && !is_whole_words(&message->results)))
    return SIZE_MAX;
  return offsetof(struct note, payload) + message->parameters.size +
         (verb == VERB_REPLY ? message->results.size : 0);
}

/* The bytes of a note from its verb to its payload, so that they are one store. */
static ALWAYS_INLINE uint64_t note_byte(size_t offset, uint64_t value) {
  return value << 8 * (offset - offsetof(struct note, verb));
}

_Static_assert(offsetof(struct note, payload) - offsetof(struct note, verb) == sizeof(uint64_t),
               "they are one word");

/* For an event whose verbatim note is no larger than a struct note. */
static ALWAYS_INLINE void write_verbatim_note(struct note *note, const struct event *event,
                                              enum verb verb) {
  const struct message *message = event->message;
  const size_t arguments_size = message->parameters.size;
  const size_t results_size = verb == VERB_REPLY ? message->results.size : 0;
  const void *arguments = event->arguments;
  const void *results = event->results;
  const uint64_t bytes =
      htole64(note_byte(offsetof(struct note, verb), verb) |
              note_byte(offsetof(struct note, mode), event->mode) |
              note_byte(offsetof(struct note, arguments_size), arguments_size) |
              note_byte(offsetof(struct note, results_size), results_size) |
              note_byte(offsetof(struct note, payload_size), arguments_size + results_size));
  note->number = event->number;
  note->from = event->from;
  note->to = event->to;
  note->message = message;
  memcpy((char *)note + offsetof(struct note, verb), &bytes, sizeof bytes);
  copy_by_words(note->payload, arguments, arguments_size);
  copy_by_words(note->payload + arguments_size, results, results_size);
}

#endif
