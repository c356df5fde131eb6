/* Turns events into records. Room is reserved first, so no write here needs a check.
 *
 * What the common verbs need is inline. A caller that knows its verb then gets only that verb's
 * code, and its event can stay in registers. */
#ifndef MONITOR_TRACE_ENCODE_H
#define MONITOR_TRACE_ENCODE_H

#include "base/ref.h"
#include "monitor/kinds.h"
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

/* These two use no precedents, so what they write can be decoded again at any time. */
uint8_t *vd__put_value(uint8_t *at, const struct type *type, const void *value, uint32_t base_slot);
uint8_t *vd__put_fields(uint8_t *at, const struct fields *fields, const void *payload,
                        uint32_t base_slot);

/* Writes the record of any stamped event, advances `baseline`, and returns its end. */
uint8_t *vd__record_encode(uint8_t *at, struct baseline *baseline, const struct event *event);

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
  for (; UNLIKELY(number >= 0x80); number >>= 7)
    *at++ = (uint8_t)(number | 0x80);
  *at = (uint8_t)number;
  return at + 1;
}

/* The terminator stays, so that a reader can use the string where it lies. */
static inline uint8_t *put_string(uint8_t *at, const char *string) {
  return (uint8_t *)stpcpy((char *)at, string ? string : "") + 1;
}

static ALWAYS_INLINE uint8_t *put_integer(uint8_t *at, uint64_t integer, uint64_t *precedent) {
  const uint64_t difference = integer - *precedent;
  *precedent = integer;
  return put_varint(at, zigzag((int64_t)difference));
}

static ALWAYS_INLINE uint8_t *put_mention(uint8_t *at, const struct baseline *baseline,
                                          vd_ref reference, uint64_t *precedent) {
  const vd_ref last = {*precedent};
  *precedent = reference.id;
  if (reference.id == baseline->actor.id)
    return put_varint(at, MENTION_ACTOR);
  if (reference.id == last.id)
    return put_varint(at, MENTION_PRECEDENT);
  if (reference.id == baseline->former.id)
    return put_varint(at, MENTION_FORMER);
  at = put_varint(at, MENTION_OTHER + zigzag((int32_t)(ref_slot(reference) - ref_slot(last))));
  return put_varint(at, ref_generation(reference));
}

static ALWAYS_INLINE uint8_t *put_payload(uint8_t *at, const struct baseline *baseline,
                                          struct places places, const struct fields *fields,
                                          const void *payload) {
  if (UNLIKELY(!fields->is_flat))
    return vd__put_fields(at, fields, payload, ref_slot(baseline->actor));
  const struct field *field = fields->items;
  for (size_t left = fields->count; left > 0; left--, field++) {
    const void *value = field_value(field, payload);
    uint64_t *precedent = next_precedent(&places);
    if (is_integer(field->type))
      at = put_integer(at, (uint64_t) * (const int64_t *)value, precedent);
    else if (field->type->kind == TYPE_REFERENCE)
      at = put_mention(at, baseline, *(const vd_ref *)value, precedent);
    else
      at = vd__put_value(at, field->type, value, ref_slot(baseline->actor));
  }
  return at;
}

static ALWAYS_INLINE uint8_t *put_tag(uint8_t *at, enum verb verb, unsigned detail) {
  *at = (uint8_t)(verb | detail << TAG_VERB_BITS);
  return at + 1;
}

static ALWAYS_INLINE uint8_t *put_actor(uint8_t *at, struct baseline *baseline, vd_ref actor) {
  if (actor.id == baseline->actor.id)
    return put_varint(at, MENTION_ACTOR);
  at = put_mention(at, baseline, actor, &(uint64_t){baseline->actor.id});
  baseline_turn_to(baseline, actor);
  return at;
}

static ALWAYS_INLINE bool is_in_block(const struct baseline *baseline, const struct event *event,
                                      uint64_t stamp) {
  return stamp_lane(stamp ^ event->stamp) == 0 && stamp_clock(stamp) > baseline->start;
}

static ALWAYS_INLINE uint8_t *put_emit_stamp(uint8_t *at, struct baseline *baseline,
                                             const struct event *event, uint64_t stamp,
                                             bool is_near) {
  const uint64_t emit = stamp_clock(stamp);
  const uint64_t age = stamp_clock(event->stamp) - emit;
  const uint64_t step = emit - baseline->emit; /* huge if it goes back */
  const uint64_t pointer = step < age ? step << 2 | POINTING_BY_STEP : age << 2 | POINTING_BY_AGE;
  baseline->emit = emit;
  return is_near ? put_varint(at, pointer)
                 : put_varint(put_varint(at, pointer | POINTING_AFAR), stamp_lane(stamp));
}

/* Stands for the ends, message, mode and arguments, by pointing back to the emit that has them.
 * Only if that is in this block is a reader sure to know the target, which then becomes the actor.
 */
static ALWAYS_INLINE uint8_t *put_passage(uint8_t *at, struct baseline *baseline,
                                          const struct event *event) {
  const uint64_t emit = event->passage->stamp;
  const bool is_near = is_in_block(baseline, event, emit);
  if (is_near)
    baseline_turn_to(baseline, event->to);
  return put_emit_stamp(at, baseline, event, emit, is_near);
}

static ALWAYS_INLINE uint8_t *put_create(uint8_t *at, struct baseline *baseline,
                                         const struct event *event) {
  const struct places places = baseline_places(baseline, ROW_OF_CREATION, event->protocol->id);
  at = put_tag(at, VERB_CREATE,
               (event->name ? CREATION_NAMED : 0) | (event->is_stub ? CREATION_STUB : 0));
  at = put_varint(put_actor(at, baseline, event->from), event->protocol->id);
  at = put_mention(at, baseline, event->to, &places.row[0]);
  at = event->name ? put_string(at, event->name) : put_integer(at, event->ordinal, &places.row[1]);
  return put_payload(at, baseline, places_after(places, 2), &event->protocol->parameters,
                     event->arguments);
}

static ALWAYS_INLINE uint8_t *put_arguments(uint8_t *at, struct baseline *baseline,
                                            const struct event *event) {
  const struct places places = baseline_places(baseline, ROW_OF_ARGUMENTS, event->message->id);
  return put_payload(at, baseline, places_after(places, 1), &event->message->parameters,
                     event->arguments);
}

static ALWAYS_INLINE uint8_t *put_results(uint8_t *at, struct baseline *baseline,
                                          const struct event *event) {
  const struct places places = baseline_places(baseline, ROW_OF_RESULTS, event->message->id);
  return put_payload(at, baseline, places, &event->message->results, event->results);
}

static ALWAYS_INLINE uint8_t *put_cue(uint8_t *at, struct baseline *baseline,
                                      const struct event *event) {
  uint64_t *row = baseline_places(baseline, ROW_OF_CUE, event->cue).row;
  at = put_tag(at, VERB_CUE,
               (event->name ? CUE_HAS_NAME : 0) | (event->message ? CUE_HAS_MESSAGE : 0));
  at = put_actor(put_varint(at, event->cue), baseline, event->from);
  at = put_mention(at, baseline, event->to, &row[0]);
  at = put_integer(put_integer(at, event->argument, &row[1]), (uint64_t)event->value, &row[2]);
  if (event->name)
    at = put_string(at, event->name);
  return event->message ? put_arguments(put_varint(at, event->message->id), baseline, event) : at;
}

static ALWAYS_INLINE uint8_t *put_route(uint8_t *at, struct baseline *baseline,
                                        const struct event *event) {
  const uint32_t id = event->message->id;
  at = put_actor(put_tag(at, event->verb, event->mode), baseline, event->from);
  return put_mention(put_varint(at, id), baseline, event->to,
                     baseline_places(baseline, ROW_OF_ARGUMENTS, id).row);
}

static ALWAYS_INLINE uint8_t *put_resume(uint8_t *at, struct baseline *baseline,
                                         const struct event *event) {
  at = put_emit_stamp(put_route(at, baseline, event), baseline, event, event->origin,
                      is_in_block(baseline, event, event->origin));
  at = put_varint(at, (unsigned)-event->status);
  return event->status == 0 ? put_results(at, baseline, event) : at;
}

static ALWAYS_INLINE uint8_t *put_done(uint8_t *at, struct baseline *baseline,
                                       const struct event *event) {
  const struct protocol *protocol = event->protocol;
  at = put_varint(put_actor(put_tag(at, VERB_DONE, 0), baseline, event->to), protocol->id);
  if (!event->results)
    return at;
  return put_payload(at, baseline, baseline_places(baseline, ROW_OF_PROBES, protocol->id),
                     &protocol->probes, event->results);
}

static ALWAYS_INLINE uint8_t *put_clock(uint8_t *at, struct baseline *baseline, uint64_t stamp) {
  const uint64_t step = stamp_clock(stamp) - baseline->clock;
  baseline->clock = stamp_clock(stamp);
  if (LIKELY(step == 1))
    return at;
  *at = (uint8_t)(step | EXPLICIT_CLOCK);
  return put_varint(at + 1, step >> 7);
}

static ALWAYS_INLINE bool is_common_verb(enum verb verb) {
  return !(verb_bit(verb) & (verb_bit(VERB_TICK) | verb_bit(VERB_RESTART) | verb_bit(VERB_NOTICE) |
                             verb_bit(VERB_PUBLISH) | verb_bit(VERB_LOOKUP)));
}

/* As vd__record_encode, for such a verb, but not for a held emit. */
static ALWAYS_INLINE uint8_t *put_common_record(uint8_t *at, struct baseline *baseline,
                                                const struct event *event) {
  at = put_clock(at, baseline, event->stamp);
  switch (event->verb) {
  case VERB_CREATE:
    return put_create(at, baseline, event);
  case VERB_EMIT:
    return put_arguments(put_route(at, baseline, event), baseline, event);
  case VERB_DROP:
    return put_passage(put_tag(at, VERB_DROP, event->reason), baseline, event);
  case VERB_REPLY:
    at = put_passage(put_tag(at, VERB_REPLY, 0), baseline, event);
    return put_results(put_varint(at, event->message->id), baseline, event);
  case VERB_RESUME:
    return put_resume(at, baseline, event);
  case VERB_DONE:
    return put_done(at, baseline, event);
  case VERB_STOP:
    return put_actor(put_tag(at, VERB_STOP, 0), baseline, event->to);
  case VERB_CUE:
    return put_cue(at, baseline, event);
  default: /* arrive, react and break */
    return put_passage(put_tag(at, event->verb, 0), baseline, event);
  }
}

#endif
