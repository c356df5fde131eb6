/* Values and events as people read them, in listings and reports alike. */
#ifndef MONITOR_PRINT_H
#define MONITOR_PRINT_H

#include "monitor/event.h"

/* Turns references into paths. Its owner embeds it. */
struct namer {
  void (*print)(struct namer *namer, struct text *out, vd_ref actor);
};

/* Appends the C value at `value`, which has a payload type. */
void vd__print_value(struct text *out, const struct type *type, const void *value,
                     struct namer *namer);

/* Appends the hash that stands for a secret string, bytes or buffer. */
void vd__print_sealed_text(struct text *out, vd_list digits, bool is_cut);

/* Appends one line, with no number and no newline: `emit /client -> /server.reqSess(client: …)`. */
void vd__print_event(struct text *out, const struct event *event, struct namer *namer);

/* Appends only what follows the actors and the message or class in that line. Not for a cue. */
void vd__print_particulars(struct text *out, const struct event *event, struct namer *namer);

/* Stands in an abridged payload where a string, bytes, buffer or list would. */
struct piece {
  uint8_t offset; /* of the items that were kept, in the abridgement's storage */
  uint8_t count;
  bool is_cut;
  uint32_t hash; /* of the whole of a text that is cut */
};

/* Says how much of an event's payloads is left in a copy of limited size. */
struct abridgement {
  size_t arguments_size; /* how many bytes of each struct were kept */
  size_t results_size;
  const unsigned char *storage;
};

/* Whether `field` survives when only `size` bytes of its struct do. A record may do so in part. */
static inline bool field_is_kept(const struct field *field, size_t size) {
  return field->offset + (field->type->kind == TYPE_RECORD ? 0 : field->type->size) <= size;
}

/* Appends what vd__print_event would have for the original, with "…" for what is missing. */
void vd__print_abridged_event(struct text *out, const struct event *event,
                              const struct abridgement *abridgement, struct namer *namer);

#endif
