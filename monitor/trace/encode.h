/* Turns events into records. Room is reserved first, so no write here needs a check.
 *
 * What the common verbs need is inline. A caller that knows its verb then gets only that verb's
 * code, and its event can stay in registers. */
#ifndef MONITOR_TRACE_ENCODE_H
#define MONITOR_TRACE_ENCODE_H

#include "base/ref.h"
#include "monitor/payload.h"
#include "monitor/trace/format.h"

enum {
  /* A record apart from its payload and its name: a tag, two references and five more numbers. */
  ENVELOPE_SIZE_BOUND = 1 + 7 * VARINT_SIZE_LIMIT,

  /* No value takes more than this many times its C size, apart from what it points to. */
  EXPANSION_BOUND = 2,
};

/* The most bytes that all that a payload points to can take. */
size_t vd__contents_bound(const struct fields *fields, const void *payload);

/* Each function whose name has `put` writes at `at`, and returns the end of what it wrote. */

/* A value that is no integer and no reference. */
uint8_t *vd__put_other_value(uint8_t *at, const struct type *type, const void *value,
                             uint32_t base_slot);

/* Writes the record of any stamped event, advances `baseline`, and returns its end. */
uint8_t *vd__record_encode(uint8_t *at, struct baseline *baseline, const struct event *event);

/* The same for a create that was encoded before, from a baseline with its own clock and
 * the slot of its parent. It grows by less than ENVELOPE_SIZE_BOUND. */
uint8_t *vd__record_rebase(uint8_t *at, struct baseline *baseline, uint64_t stamp, vd_ref parent,
                           const uint8_t *create, size_t size);

static ALWAYS_INLINE size_t payload_bound(const struct fields *fields, const void *payload) {
  if (!fields)
    return 0;
  const size_t bound = fields->size * EXPANSION_BOUND;
  return LIKELY(fields->is_flat) ? bound : bound + vd__contents_bound(fields, payload);
}

static ALWAYS_INLINE bool stores_arguments(enum verb verb) {
  return verb_bit(verb) & (verb_bit(VERB_CREATE) | verb_bit(VERB_EMIT) | verb_bit(VERB_RESTART) |
                           verb_bit(VERB_CUE));
}

/* The layout of the one payload that the record of `event` holds, or NULL. */
static ALWAYS_INLINE const struct fields *record_fields(const struct event *event) {
  return stores_arguments(event->verb) ? event_argument_fields(event) : event_result_fields(event);
}

/* The most bytes that the record of `event` can take. */
static ALWAYS_INLINE size_t record_size_bound(const struct event *event) {
  const void *payload = stores_arguments(event->verb) ? event->arguments : event->results;
  return ENVELOPE_SIZE_BOUND + (event->name ? strlen(event->name) : 0) +
         payload_bound(record_fields(event), payload);
}

static ALWAYS_INLINE uint8_t *put_varint(uint8_t *at, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *at++ = (uint8_t)(number | 0x80);
  *at = (uint8_t)number;
  return at + 1;
}

/* The terminator stays, so that a reader can use the string where it lies. */
static inline uint8_t *put_string(uint8_t *at, const char *string) {
  return (uint8_t *)stpcpy((char *)at, string ? string : "") + 1;
}

static ALWAYS_INLINE uint8_t *put_reference(uint8_t *at, vd_ref reference, uint32_t base_slot) {
  at = put_varint(at, zigzag((int32_t)(ref_slot(reference) - base_slot)));
  return put_varint(at, ref_generation(reference));
}

static ALWAYS_INLINE uint8_t *put_value(uint8_t *at, const struct type *type, const void *value,
                                        uint32_t base_slot) {
  if (type->kind == TYPE_INT || type->kind == TYPE_RANGE)
    return put_varint(at, zigzag(*(const int64_t *)value));
  if (type->kind == TYPE_REFERENCE)
    return put_reference(at, *(const vd_ref *)value, base_slot);
  return vd__put_other_value(at, type, value, base_slot);
}

static ALWAYS_INLINE uint8_t *put_fields(uint8_t *at, const struct fields *fields,
                                         const void *payload, uint32_t base_slot) {
  const struct field *field = fields->items;
  for (size_t left = fields->count; left > 0; left--, field++)
    at = put_value(at, field->type, field_value(field, payload), base_slot);
  return at;
}

static ALWAYS_INLINE uint8_t *put_tag(uint8_t *at, enum verb verb, unsigned detail) {
  *at = (uint8_t)(verb | detail << TAG_VERB_BITS);
  return at + 1;
}

static ALWAYS_INLINE uint8_t *put_actor(uint8_t *at, struct baseline *baseline, vd_ref actor) {
  at = put_reference(at, actor, baseline->slot);
  baseline->slot = ref_slot(actor);
  return at;
}

static ALWAYS_INLINE uint8_t *put_ends(uint8_t *at, struct baseline *baseline,
                                       const struct event *event) {
  at = put_actor(at, baseline, event->from);
  return put_reference(at, event->to, baseline->slot);
}

static ALWAYS_INLINE uint8_t *put_emit_stamp(uint8_t *at, struct baseline *baseline,
                                             const struct event *event, uint64_t stamp) {
  const uint64_t emit = stamp_clock(stamp);
  const uint64_t age = stamp_clock(event->stamp) - emit;
  const uint64_t step = emit - baseline->emit; /* huge if it goes back */
  baseline->emit = emit;
  at = put_varint(at, step < age ? step << 1 | POINTING_BY_STEP : age << 1 | POINTING_BY_AGE);
  return put_varint(at, stamp_lane(stamp));
}

/* Stands for the ends, message, mode and arguments, by pointing back to the emit that has them. */
static ALWAYS_INLINE uint8_t *put_passage(uint8_t *at, struct baseline *baseline,
                                          const struct event *event) {
  return put_emit_stamp(at, baseline, event, event->passage->stamp);
}

static ALWAYS_INLINE uint8_t *put_create(uint8_t *at, struct baseline *baseline,
                                         const struct event *event) {
  at = put_tag(at, VERB_CREATE,
               (event->name ? CREATION_NAMED : 0) | (event->is_stub ? CREATION_STUB : 0));
  at = put_ends(at, baseline, event);
  at = put_varint(at, event->protocol->id);
  at = event->name ? put_string(at, event->name) : put_varint(at, event->ordinal);
  return put_fields(at, &event->protocol->parameters, event->arguments, baseline->slot);
}

static ALWAYS_INLINE uint8_t *put_cue(uint8_t *at, struct baseline *baseline,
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

static ALWAYS_INLINE uint8_t *put_route(uint8_t *at, struct baseline *baseline,
                                        const struct event *event) {
  at = put_tag(at, event->verb, event->mode);
  at = put_ends(at, baseline, event);
  return put_varint(at, event->message->id);
}

static ALWAYS_INLINE uint8_t *put_resume(uint8_t *at, struct baseline *baseline,
                                         const struct event *event) {
  at = put_emit_stamp(put_route(at, baseline, event), baseline, event, event->origin);
  at = put_varint(at, (unsigned)-event->status);
  if (event->status != 0)
    return at;
  return put_fields(at, &event->message->results, event->results, baseline->slot);
}

static ALWAYS_INLINE uint8_t *put_clock(uint8_t *at, struct baseline *baseline, uint64_t stamp) {
  const uint64_t step = stamp_clock(stamp) - baseline->clock;
  baseline->clock = stamp_clock(stamp);
  return put_varint(at, step);
}

static ALWAYS_INLINE bool is_common_verb(enum verb verb) {
  return !(verb_bit(verb) & (verb_bit(VERB_TICK) | verb_bit(VERB_RESTART) | verb_bit(VERB_NOTICE) |
                             verb_bit(VERB_PUBLISH) | verb_bit(VERB_LOOKUP)));
}

/* As vd__record_encode, for such a verb. */
static ALWAYS_INLINE uint8_t *put_common_record(uint8_t *at, struct baseline *baseline,
                                                const struct event *event) {
  at = put_clock(at, baseline, event->stamp);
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
  case VERB_CUE:
    return put_cue(at, baseline, event);
  default: /* react and break */
    return put_passage(put_tag(at, event->verb, 0), baseline, event);
  }
}

#endif
