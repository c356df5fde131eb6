/* A fixed-size copy of an event. */
#include "monitor/note.h"

#include <xxhash.h>

#include "base/words.h"
#include "monitor/kinds.h"
#include "monitor/payload.h"

/* Enough for any payload type. */
enum { ALIGNMENT = _Alignof(uint64_t) };

_Static_assert(NOTE_PAYLOAD_SIZE % (2 * ALIGNMENT) == 0, "either half must stay aligned");
_Static_assert(NOTE_PAYLOAD_SIZE <= UINT8_MAX, "sizes and offsets are single bytes");

/* A note's payload while it is being filled. */
struct room {
  unsigned char *payload;
  size_t used;
};

static uint32_t hash_text(const void *bytes, size_t size) {
  return (uint32_t)XXH3_64bits(bytes, size);
}

static void keep_value(struct room *room, const struct type *type, unsigned char *copy,
                       size_t kept_size);

/* Copies what fits of `contents`, and puts a piece at `copy`, in place of what pointed to them. */
static ALWAYS_INLINE struct piece keep_items(struct room *room, vd_list contents, size_t item_size,
                                             size_t offset, unsigned char *copy) {
  const size_t count = MIN(contents.count, (NOTE_PAYLOAD_SIZE - offset) / item_size);
  struct piece piece = {(uint8_t)offset, (uint8_t)count, count < contents.count, 0};
  if (UNLIKELY(piece.is_cut) && item_size == 1)
    piece.hash = hash_text(contents.items, contents.count);
  memcpy(copy, &piece, sizeof piece);
  if (count > 0) {
    memcpy(room->payload + offset, contents.items, count * item_size);
    room->used = offset + count * item_size;
  }
  return piece;
}

static void keep_list(struct room *room, const struct type *type, unsigned char *copy) {
  const size_t item_size = MAX(type->element->size, 1);
  const struct piece piece = keep_items(room, value_contents(type, copy), item_size,
                                        align_up(room->used, ALIGNMENT), copy);
  for (size_t i = 0; !type->element->is_plain && i < piece.count; i++)
    keep_value(room, type->element, room->payload + piece.offset + i * item_size, item_size);
}

static ALWAYS_INLINE void keep_text(struct room *room, const struct type *type,
                                    unsigned char *copy) {
  keep_items(room, value_contents(type, copy), 1, room->used, copy);
}

/* Makes a shallow copy of a struct independent of the memory that it points to. */
static ALWAYS_INLINE void keep_fields(struct room *room, const struct fields *fields,
                                      unsigned char *copy, size_t kept_size) {
  for (const struct field *field = fields->items, *end = field + fields->count; field < end;
       field++) {
    if (field->type->is_plain)
      continue;
    if (UNLIKELY(kept_size < fields->size) && !field_is_kept(field, kept_size))
      break;
    if (LIKELY(field->type->kind == TYPE_STRING))
      keep_text(room, field->type, copy + field->offset);
    else
      keep_value(room, field->type, copy + field->offset, kept_size - field->offset);
  }
}

/* The type is not plain. */
static void keep_value(struct room *room, const struct type *type, unsigned char *copy,
                       size_t kept_size) {
  if (type->kind == TYPE_LIST)
    keep_list(room, type, copy);
  else if (type->kind == TYPE_RECORD)
    keep_fields(room, &type->fields, copy, kept_size);
  else
    keep_text(room, type, copy);
}

static void keep_payload(struct room *room, const struct fields *fields, const void *payload,
                         size_t offset, size_t size) {
  if (size == 0)
    return;
  memcpy(room->payload + offset, payload, size);
  keep_fields(room, fields, room->payload + offset, size);
}

static size_t results_offset(const struct note *note) {
  return align_up(note->arguments_size, ALIGNMENT);
}

/* The results can count on half of the space, however large the arguments are. */
NOINLINE static void keep_payloads(struct note *note, const struct event *event) {
  const struct fields *arguments = event_argument_fields(event);
  const struct fields *results = event_result_fields(event);
  const size_t results_size = results ? results->size : 0;
  const size_t reserved = MIN(align_up(results_size, ALIGNMENT), NOTE_PAYLOAD_SIZE / 2);
  note->arguments_size =
      (uint8_t)(arguments ? MIN(arguments->size, NOTE_PAYLOAD_SIZE - reserved) : 0);
  const size_t offset = results_offset(note);
  note->results_size = (uint8_t)MIN(results_size, NOTE_PAYLOAD_SIZE - offset);

  struct room room = {.payload = note->payload, .used = offset + note->results_size};
  keep_payload(&room, arguments, event_arguments(event), 0, note->arguments_size);
  keep_payload(&room, results, event->results, offset, note->results_size);
  note->payload_size = (uint8_t)room.used;
}

NOINLINE static void keep_contents_of_arguments(struct note *note) {
  const struct fields *arguments = &note->message->parameters;
  struct room room = {.payload = note->payload, .used = arguments->size};
  keep_fields(&room, arguments, note->payload, SIZE_MAX);
  note->payload_size = (uint8_t)room.used;
}

/* Most events have no results and a few words of arguments, and those are worth a short cut. */
static bool is_few_words(const struct event *event) {
  const uint32_t verbs =
      verb_bit(VERB_EMIT) | verb_bit(VERB_REACT) | verb_bit(VERB_DROP) | verb_bit(VERB_LOG);
  return (verb_bit(event->verb) & verbs) && event->message->parameters.size <= NOTE_PAYLOAD_SIZE &&
         event->message->parameters.size % sizeof(uint64_t) == 0;
}

void vd__note_take(struct note *note, const struct event *event) {
  note_outline(note, event);
  if (UNLIKELY(!is_few_words(event))) {
    keep_payloads(note, event);
    return;
  }
  const struct fields *arguments = &event->message->parameters;
  const size_t size = arguments->size;
  note->arguments_size = note->payload_size = (uint8_t)size;
  copy_by_words(note->payload, event->arguments, size);
  if (!arguments->is_flat)
    keep_contents_of_arguments(note);
}

struct remnant vd__note_field(const struct note *note, bool is_result, size_t offset,
                              const struct type *type) {
  if (offset + type->size > (is_result ? note->results_size : note->arguments_size))
    return (struct remnant){0};
  const unsigned char *value = note->payload + (is_result ? results_offset(note) : 0) + offset;
  if (!is_text(type))
    return (struct remnant){.bytes = value, .size = type->size};
  struct piece piece;
  memcpy(&piece, value, sizeof piece);
  return (struct remnant){note->payload + piece.offset, piece.count, piece.is_cut, piece.hash};
}

bool vd__remnants_agree(struct remnant a, struct remnant b) {
  if (!a.is_cut && !b.is_cut)
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
  return (a.is_cut ? a.hash : hash_text(a.bytes, a.size)) ==
         (b.is_cut ? b.hash : hash_text(b.bytes, b.size));
}

void vd__note_print(struct text *out, const struct note *note, struct namer *namer) {
  const struct event event = {
      .verb = note->verb,
      .mode = note->mode,
      .from = note->from,
      .to = note->to,
      .protocol = has_message(note->verb) ? NULL : note->protocol,
      .message = has_message(note->verb) ? note->message : NULL,
      .arguments = note->payload,
      .results = note->results_size > 0 ? note->payload + results_offset(note) : NULL,
      .reason = note->reason,
      .is_stub = !has_message(note->verb) && note->is_stub,
      .status = note->status,
  };
  const struct abridgement abridgement = {
      .arguments_size = note->arguments_size,
      .results_size = note->results_size,
      .storage = note->payload,
  };
  vd__print_abridged_event(out, &event, &abridgement, namer);
}
