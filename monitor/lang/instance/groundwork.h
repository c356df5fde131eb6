/* The part of checking an event that depends on the event alone: its note, and the lengths and
 * hashes of its strings. A reader with a thread to spare can do that ahead, and leave it in
 * `event->groundwork`. Only one thread can check, and this is a fifth of its work. */
#ifndef MONITOR_LANG_INSTANCE_GROUNDWORK_H
#define MONITOR_LANG_INSTANCE_GROUNDWORK_H

#include "monitor/lang/values/value.h"
#include "monitor/note.h"

/* Before it lies a struct string for each word of the arguments, the first nearest. */
struct groundwork {
  struct note note; /* only the part in use */
};

enum {
  GROUNDWORK_WORDS = NOTE_PAYLOAD_SIZE / sizeof(union word),
  GROUNDWORK_SIZE_BOUND = GROUNDWORK_WORDS * sizeof(struct string) + sizeof(struct groundwork),
};

/* Without strings there is too little to gain. */
static inline bool deserves_groundwork(const struct message *message) {
  return !message->parameters.is_flat && message->parameters.size <= NOTE_PAYLOAD_SIZE;
}

/* Uses `*room`, which has GROUNDWORK_SIZE_BOUND bytes, and moves it past what it used. The result
 * lasts as long as that and the event's strings. */
struct groundwork *vd__lay_groundwork(const struct event *event, char **room);

/* The LENT string for the argument at `offset`. */
static inline struct string *groundwork_string(struct groundwork *groundwork, size_t offset) {
  struct string *string = (struct string *)groundwork - 1 - offset / sizeof(union word);
  return string->length > 0 ? string : NULL;
}

#endif
