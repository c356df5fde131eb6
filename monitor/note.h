/* A fixed-size copy of an event, kept in case a report needs it. Taking one allocates nothing, and
 * a payload that does not fit is cut short. A note can be copied by assignment. */
#ifndef MONITOR_NOTE_H
#define MONITOR_NOTE_H

#include "monitor/print.h"

enum { NOTE_PAYLOAD_SIZE = 80 };

struct note {
  uint64_t number;
  vd_ref from;
  vd_ref to;
  union {
    const struct message *message; /* if the verb has one */
    const struct protocol *protocol;
  };
  uint8_t verb;   /* enum verb */
  uint8_t mode;   /* enum send_mode */
  uint8_t reason; /* enum drop_reason */
  int8_t status;
  bool is_stub; /* only if the verb has no message */

  /* `payload` holds this much of the two structs, and then what fits of all that they point to. */
  uint8_t arguments_size;
  uint8_t results_size;
  uint8_t payload_size; /* in use */
  _Alignas(uint64_t) unsigned char payload[NOTE_PAYLOAD_SIZE];
};

/* Takes a note of all but the payload. It writes nothing from `note->payload` on. */
static inline void note_outline(struct note *note, const struct event *event) {
  note->number = event->number;
  note->from = event->from;
  note->to = event->to;
  if (LIKELY(has_message(event->verb))) {
    note->message = event->message;
  } else {
    note->protocol = event->protocol;
    note->is_stub = event->is_stub;
  }
  note->verb = (uint8_t)event->verb;
  note->mode = (uint8_t)event->mode;
  note->reason = (uint8_t)event->reason;
  note->status = (int8_t)event->status;
  note->arguments_size = note->results_size = note->payload_size = 0;
}

void vd__note_take(struct note *note, const struct event *event);

/* How many of a note's bytes are in use, which are all that a copy needs. Whole words. */
static inline size_t note_size(const struct note *note) {
  return offsetof(struct note, payload) + align_up(note->payload_size, sizeof(uint64_t));
}

/* What is left of a field that is a number, a bool, an enum, a reference or text. */
struct remnant {
  const unsigned char *bytes; /* NULL if nothing is */
  size_t size;
  bool is_cut;
  uint32_t hash; /* of the whole, if it is cut */
};

/* `offset` is the field's, in the results or else in the arguments. */
struct remnant vd__note_field(const struct note *note, bool is_result, size_t offset,
                              const struct type *type);

/* Whether two are left of the same value. */
bool vd__remnants_agree(struct remnant a, struct remnant b);

/* Appends what vd__print_event would have, with "…" for what was cut. */
void vd__note_print(struct text *out, const struct note *note, struct namer *namer);

#endif
