/* Takes the note of an event for a history or an obligation, with as little work as it allows. */
#ifndef MONITOR_LANG_NOTING_H
#define MONITOR_LANG_NOTING_H

#include "base/words.h"
#include "monitor/lang/groundwork.h"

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

/* For an event whose verbatim note is no larger than a struct note. */
static ALWAYS_INLINE void write_verbatim_note(struct note *note, const struct event *event,
                                              enum verb verb) {
  const struct message *message = event->message;
  const size_t arguments_size = message->parameters.size;
  const size_t results_size = verb == VERB_REPLY ? message->results.size : 0;
  const void *arguments = event->arguments;
  const void *results = event->results;
  const uint8_t mode = (uint8_t)event->mode;
  note->number = event->number;
  note->from = event->from;
  note->to = event->to;
  note->message = message;
  memset(&note->verb, 0, offsetof(struct note, payload) - offsetof(struct note, verb));
  note->verb = (uint8_t)verb;
  note->mode = mode;
  note->arguments_size = (uint8_t)arguments_size;
  note->results_size = (uint8_t)results_size;
  note->payload_size = (uint8_t)(arguments_size + results_size);
  copy_by_words(note->payload, arguments, arguments_size);
  copy_by_words(note->payload + arguments_size, results, results_size);
}

#endif
