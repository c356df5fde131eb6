/* Turns events into records. Room is reserved first, so no write here needs a check. */
#include "monitor/trace/encode.h"

#include "base/ref.h"
#include "monitor/payload.h"

/* No value takes more than this many times its C size, apart from what it points to. */
enum { EXPANSION_BOUND = 2 };

static size_t fields_contents_bound(const struct fields *fields, const void *payload);

static size_t contents_bound(const struct type *type, const void *value) {
  switch (type->kind) {
  case TYPE_STRING:
  case TYPE_BYTES:
  case TYPE_BUFFER:
    return value_contents(type, value).count;
  case TYPE_RECORD:
    return fields_contents_bound(&type->fields, value);
  case TYPE_LIST: {
    const vd_list list = value_contents(type, value);
    size_t bound = list.count * type->element->size * EXPANSION_BOUND;
    for (size_t i = 0; i < list.count; i++)
      bound += contents_bound(type->element, list_item(type, list, i));
    return bound;
  }
  default:
    return 0;
  }
}

static size_t fields_contents_bound(const struct fields *fields, const void *payload) {
  size_t bound = 0;
  for (size_t i = 0; !fields->is_flat && i < fields->count; i++)
    bound += contents_bound(fields->items[i].type, field_value(&fields->items[i], payload));
  return bound;
}

static inline size_t payload_bound(const struct fields *fields, const void *payload) {
  if (!fields)
    return 0;
  const size_t bound = fields->size * EXPANSION_BOUND;
  return LIKELY(fields->is_flat) ? bound : bound + fields_contents_bound(fields, payload);
}

static NOINLINE size_t name_and_arguments_bound(const struct event *event) {
  const size_t name = event->name ? strlen(event->name) : 0;
  return name + payload_bound(event_argument_fields(event), event_arguments(event));
}

size_t vd__record_size_bound(const struct event *event) {
  const uint32_t rare = verb_bit(VERB_CREATE) | verb_bit(VERB_RESTART) | verb_bit(VERB_PUBLISH) |
                        verb_bit(VERB_LOOKUP) | verb_bit(VERB_NOTICE) | verb_bit(VERB_CUE);
  if (event->verb == VERB_EMIT)
    return ENVELOPE_SIZE_BOUND + payload_bound(&event->message->parameters, event->arguments);
  if (UNLIKELY(verb_bit(event->verb) & rare))
    return ENVELOPE_SIZE_BOUND + name_and_arguments_bound(event);
  return ENVELOPE_SIZE_BOUND + payload_bound(event_result_fields(event), event->results);
}

static inline uint8_t *put_varint(uint8_t *at, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *at++ = (uint8_t)(number | 0x80);
  *at = (uint8_t)number;
  return at + 1;
}

static uint8_t *put_float(uint8_t *at, const void *value) {
  uint64_t bits;
  memcpy(&bits, value, sizeof bits);
  bits = htole64(bits);
  return mempcpy(at, &bits, sizeof bits);
}

/* The terminator stays, so that a reader can use the string where it lies. */
static uint8_t *put_string(uint8_t *at, const char *string) {
  return (uint8_t *)stpcpy((char *)at, string ? string : "") + 1;
}

static inline uint8_t *put_reference(uint8_t *at, vd_ref reference, uint32_t base_slot) {
  at = put_varint(at, zigzag((int32_t)(ref_slot(reference) - base_slot)));
  return put_varint(at, ref_generation(reference));
}

static uint8_t *put_compound(uint8_t *at, const struct type *type, const void *value,
                             uint32_t base_slot);

static inline uint8_t *put_value(uint8_t *at, const struct type *type, const void *value,
                                 uint32_t base_slot) {
  switch (type->kind) {
  case TYPE_INT:
  case TYPE_RANGE:
    return put_varint(at, zigzag(*(const int64_t *)value));
  case TYPE_REFERENCE:
    return put_reference(at, *(const vd_ref *)value, base_slot);
  case TYPE_BOOL:
    return put_varint(at, *(const unsigned char *)value != 0);
  case TYPE_ENUM:
    return put_varint(at, *(const unsigned *)value);
  case TYPE_OPAQUE:
    return put_varint(at, (uintptr_t)(*(void *const *)value));
  case TYPE_FLOAT:
    return put_float(at, value);
  default:
    return put_compound(at, type, value, base_slot);
  }
}

static inline uint8_t *put_fields(uint8_t *at, const struct fields *fields, const void *payload,
                                  uint32_t base_slot) {
  for (size_t i = 0; i < fields->count; i++)
    at = put_value(at, fields->items[i].type, field_value(&fields->items[i], payload), base_slot);
  return at;
}

NOINLINE static uint8_t *put_compound(uint8_t *at, const struct type *type, const void *value,
                                      uint32_t base_slot) {
  if (type->kind == TYPE_RECORD)
    return put_fields(at, &type->fields, value, base_slot);
  if (type->kind == TYPE_STRING)
    return put_string(at, *(const char *const *)value);

  const vd_list contents = value_contents(type, value);
  at = put_varint(at, contents.count);
  if (type->kind != TYPE_LIST)
    return contents.count > 0 ? mempcpy(at, contents.items, contents.count) : at;
  for (size_t i = 0; i < contents.count; i++)
    at = put_value(at, type->element, list_item(type, contents, i), base_slot);
  return at;
}

static inline uint8_t *put_tag(uint8_t *at, enum verb verb, unsigned detail) {
  *at = (uint8_t)(verb | detail << TAG_VERB_BITS);
  return at + 1;
}

static inline uint8_t *put_actor(uint8_t *at, struct baseline *baseline, vd_ref actor) {
  at = put_reference(at, actor, baseline->slot);
  baseline->slot = ref_slot(actor);
  return at;
}

static inline uint8_t *put_ends(uint8_t *at, struct baseline *baseline, const struct event *event) {
  at = put_actor(at, baseline, event->from);
  return put_reference(at, event->to, baseline->slot);
}

static inline uint8_t *put_emit_stamp(uint8_t *at, struct baseline *baseline,
                                      const struct event *event, uint64_t stamp) {
  const uint64_t emit = stamp_clock(stamp);
  const uint64_t age = stamp_clock(event->stamp) - emit;
  const uint64_t step = emit - baseline->emit; /* huge if it goes back */
  baseline->emit = emit;
  at = put_varint(at, step < age ? step << 1 | POINTING_BY_STEP : age << 1 | POINTING_BY_AGE);
  return put_varint(at, stamp_lane(stamp));
}

/* Stands for the ends, message, mode and arguments, by pointing back to the emit that has them. */
static inline uint8_t *put_passage(uint8_t *at, struct baseline *baseline,
                                   const struct event *event) {
  return put_emit_stamp(at, baseline, event, event->passage->stamp);
}

static uint8_t *put_create(uint8_t *at, struct baseline *baseline, const struct event *event) {
  at = put_tag(at, VERB_CREATE,
               (event->name ? CREATION_NAMED : 0) | (event->is_stub ? CREATION_STUB : 0));
  at = put_ends(at, baseline, event);
  at = put_varint(at, event->protocol->id);
  at = event->name ? put_string(at, event->name) : put_varint(at, event->ordinal);
  return put_fields(at, &event->protocol->parameters, event->arguments, baseline->slot);
}

static NOINLINE uint8_t *put_restart(uint8_t *at, struct baseline *baseline,
                                     const struct event *event) {
  at = put_actor(put_tag(at, VERB_RESTART, 0), baseline, event->to);
  at = put_varint(at, event->protocol->id);
  return put_fields(at, &event->protocol->parameters, event->arguments, baseline->slot);
}

static uint8_t *put_notice(uint8_t *at, struct baseline *baseline, const struct event *event) {
  at = put_actor(put_tag(at, VERB_NOTICE, event->has_worked), baseline, event->to);
  at = put_reference(at, event->from, baseline->slot);
  at = put_varint(at, (unsigned)event->status);
  return event->status >= NOTICE_WORK_DONE ? put_varint(at, event->job)
                                           : put_string(at, event->name);
}

static NOINLINE uint8_t *put_cue(uint8_t *at, struct baseline *baseline,
                                 const struct event *event) {
  at = put_tag(at, VERB_CUE,
               (event->name ? CUE_HAS_NAME : 0) | (event->message ? CUE_HAS_MESSAGE : 0));
  at = put_actor(put_varint(at, event->cue), baseline, event->from);
  /* Most have no subject, and null takes the same bytes each time only from slot 0. */
  at = put_reference(at, event->to, 0);
  at = put_varint(put_varint(at, event->argument), zigzag(event->value));
  if (event->name)
    at = put_string(at, event->name);
  if (!event->message)
    return at;
  at = put_varint(at, event->message->id);
  return put_fields(at, &event->message->parameters, event->arguments, baseline->slot);
}

static inline uint8_t *put_route(uint8_t *at, struct baseline *baseline,
                                 const struct event *event) {
  at = put_tag(at, event->verb, event->mode);
  at = put_ends(at, baseline, event);
  return put_varint(at, event->message->id);
}

static uint8_t *put_resume(uint8_t *at, struct baseline *baseline, const struct event *event) {
  at = put_emit_stamp(put_route(at, baseline, event), baseline, event, event->origin);
  at = put_varint(at, (unsigned)-event->status);
  if (event->status != 0)
    return at;
  return put_fields(at, &event->message->results, event->results, baseline->slot);
}

uint8_t *vd__record_encode(uint8_t *at, struct baseline *baseline, const struct event *event) {
  at = put_varint(at, stamp_clock(event->stamp) - baseline->clock);
  baseline->clock = stamp_clock(event->stamp);
  switch (event->verb) {
  case VERB_CREATE:
    return put_create(at, baseline, event);
  case VERB_EMIT:
    at = put_route(at, baseline, event);
    return put_fields(at, &event->message->parameters, event->arguments, baseline->slot);
  case VERB_DROP:
    return put_passage(put_tag(at, VERB_DROP, event->reason), baseline, event);
  case VERB_REPLY:
    at = put_passage(put_tag(at, VERB_REPLY, 0), baseline, event);
    at = put_varint(at, event->message->id);
    return put_fields(at, &event->message->results, event->results, baseline->slot);
  case VERB_RESUME:
    return put_resume(at, baseline, event);
  case VERB_DONE:
    at = put_actor(put_tag(at, VERB_DONE, 0), baseline, event->to);
    at = put_varint(at, event->protocol->id);
    return put_fields(at, &event->protocol->probes, event->results, baseline->slot);
  case VERB_STOP:
    return put_actor(put_tag(at, VERB_STOP, 0), baseline, event->to);
  case VERB_TICK:
    return put_varint(put_tag(at, VERB_TICK, 0), (uint64_t)event->time);
  case VERB_RESTART:
    return put_restart(at, baseline, event);
  case VERB_PUBLISH:
  case VERB_LOOKUP:
    return put_string(put_ends(put_tag(at, event->verb, 0), baseline, event), event->name);
  case VERB_NOTICE:
    return put_notice(at, baseline, event);
  case VERB_CUE:
    return put_cue(at, baseline, event);
  default: /* react and break */
    return put_passage(put_tag(at, event->verb, 0), baseline, event);
  }
}

uint8_t *vd__record_rebase(uint8_t *at, struct baseline *baseline, uint64_t stamp, vd_ref parent,
                           const uint8_t *create, size_t size) {
  /* From its own baseline, its clock and its parent's slot each took one byte. */
  enum { TAG_OFFSET = 1, GENERATION_OFFSET = 3 };
  at = put_varint(at, stamp_clock(stamp) - baseline->clock);
  *at++ = create[TAG_OFFSET];
  at = put_varint(at, zigzag((int32_t)(ref_slot(parent) - baseline->slot)));
  baseline->clock = stamp_clock(stamp);
  baseline->slot = ref_slot(parent);
  return mempcpy(at, create + GENERATION_OFFSET, size - GENERATION_OFFSET);
}
