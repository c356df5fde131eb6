/* Turns records back into events, and follows each message from its emit to its end. */
#include "monitor/trace/decode.h"

#include <string.h>

/* One record, while it is being decoded. */
struct record {
  struct decoder *decoder;
  struct cursor *cursor;
  struct baseline *baseline;
  unsigned detail;
};

static inline const void *take_payload(const struct record *record, const struct fields *fields) {
  if (fields->count == 0)
    return NULL;
  return vd__cursor_payload(record->cursor, fields, record->baseline->slot,
                            &record->decoder->scratch);
}

static inline vd_ref take_actor(const struct record *record) {
  const vd_ref actor = cursor_reference(record->cursor, record->baseline->slot);
  record->baseline->slot = ref_slot(actor);
  return actor;
}

static inline void take_ends(const struct record *record, struct event *event) {
  event->from = take_actor(record);
  event->to = cursor_reference(record->cursor, record->baseline->slot);
}

/* A function below that returns false or NULL has given the cursor a problem. */

static inline bool insist(const struct record *record, bool condition, const char *problem) {
  if (UNLIKELY(!condition))
    vd__cursor_fail(record->cursor, problem);
  return condition;
}

static inline bool take_class(const struct record *record, struct event *event) {
  const struct schema *schema = record->decoder->schema;
  const uint64_t id = cursor_varint(record->cursor);
  if (!insist(record, id < schema->protocol_count && !schema->protocols[id]->is_interface,
              "names a class that is not declared"))
    return false;
  event->protocol = schema->protocols[id];
  return true;
}

static inline bool take_route(const struct record *record, struct event *event) {
  const struct schema *schema = record->decoder->schema;
  event->mode = record->detail;
  take_ends(record, event);
  const uint64_t id = cursor_varint(record->cursor);
  if (!insist(record, id < schema->message_count, "names a message that is not declared"))
    return false;
  event->message = schema->messages[id];
  return true;
}

static void take_create(const struct record *record, struct event *event) {
  take_ends(record, event);
  const bool is_possible = ref_slot(event->to) < REF_SLOT_LIMIT && ref_generation(event->to) > 0;
  if (!insist(record, is_possible, "creates an actor whose reference is out of range") ||
      !take_class(record, event))
    return;
  if (record->detail == NAMING_STRING)
    event->name = vd__cursor_string(record->cursor);
  else
    event->ordinal = cursor_varint(record->cursor);
  event->arguments = take_payload(record, &event->protocol->parameters);
}

static void take_done(const struct record *record, struct event *event) {
  event->to = take_actor(record);
  if (take_class(record, event) && event->protocol->probes.count > 0)
    event->results = vd__cursor_probes(record->cursor, &event->protocol->probes,
                                       record->baseline->slot, &record->decoder->scratch);
}

static inline struct flight *add_flight(const struct record *record, struct event *event,
                                        size_t size) {
  struct flight *flight = vd__flights_add(&record->decoder->flights, event->stamp, (uint32_t)size);
  if (!insist(record, flight, CURSOR_NO_MEMORY))
    return NULL;
  flight->from = event->from;
  flight->to = event->to;
  flight->message = event->message;
  flight->mode = (uint8_t)event->mode;
  flight->is_taken = false;
  event->passage = &flight->passage;
  return flight;
}

/* A flight keeps flat arguments decoded. It keeps others as they were stored, which is in one
 * piece, and they are decoded anew for each event. */
static void take_emit(const struct record *record, struct event *event) {
  if (!take_route(record, event))
    return;
  const struct fields *parameters = &event->message->parameters;
  struct flight *flight;
  if (LIKELY(parameters->is_flat)) {
    if ((flight = add_flight(record, event, parameters->size))) {
      vd__cursor_payload_into(record->cursor, parameters, ref_slot(event->from),
                              &record->decoder->scratch, flight->arguments);
      event->arguments = flight->arguments;
    }
  } else {
    const uint8_t *stored = record->cursor->at;
    event->arguments = take_payload(record, parameters);
    if ((flight = add_flight(record, event, (size_t)(record->cursor->at - stored))))
      memcpy(flight->arguments, stored, flight->size);
  }
}

static inline const void *arguments_of(const struct record *record, const struct flight *flight) {
  if (LIKELY(flight->message->parameters.is_flat))
    return flight->arguments;
  struct cursor stored = {.at = flight->arguments, .end = flight->arguments + flight->size};
  const void *arguments = vd__cursor_payload(&stored, &flight->message->parameters,
                                             ref_slot(flight->from), &record->decoder->scratch);
  return insist(record, !stored.problem, stored.problem) ? arguments : NULL;
}

/* Takes a react, drop, reply or break as far as they are alike. */
static inline bool take_sequel(const struct record *record, struct event *event) {
  const char *problem = "refers to no message in flight";
  const uint64_t clock = stamp_clock(event->stamp);
  const uint64_t age = cursor_at_most(record->cursor, clock, problem);
  const uint32_t lane = (uint32_t)cursor_at_most(record->cursor, LANE_LIMIT - 1, problem);
  struct flight **link = vd__flights_find(&record->decoder->flights, stamp_make(clock - age, lane));
  const bool is_answer = event->verb == VERB_REPLY || event->verb == VERB_BREAK;
  if (!insist(record, link && (*link)->is_taken == is_answer, problem))
    return false;

  struct flight *flight = *link;
  event->passage = &flight->passage;
  event->from = flight->from;
  event->to = flight->to;
  event->message = flight->message;
  event->mode = flight->mode;
  event->arguments = arguments_of(record, flight);
  if (event->verb == VERB_REACT && expects_reply(event->message, event->mode))
    flight->is_taken = true;
  else
    vd__flights_remove(&record->decoder->flights, link);
  return true;
}

static void take_reply(const struct record *record, struct event *event) {
  if (take_sequel(record, event) &&
      insist(record, cursor_varint(record->cursor) == event->message->id,
             "answers another message than the one that it refers to"))
    event->results = take_payload(record, &event->message->results);
}

static void take_resume(const struct record *record, struct event *event) {
  if (!take_route(record, event))
    return;
  event->status = -(int)cursor_at_most(record->cursor, INT8_MAX, "has a status out of range");
  if (event->status == 0)
    event->results = take_payload(record, &event->message->results);
}

static inline bool take_tag(struct record *record, struct event *event) {
  /* How many details each verb has. One with none is not stored in this version. */
  static const uint8_t detail_counts[1 << TAG_VERB_BITS] = {
      [VERB_CREATE] = NAMING_STRING + 1,
      [VERB_EMIT] = SEND_WAIT + 1,
      [VERB_REACT] = 1,
      [VERB_DONE] = 1,
      [VERB_REPLY] = 1,
      [VERB_DROP] = DROP_REFUSED + 1,
      [VERB_STOP] = 1,
      [VERB_RESUME] = SEND_WAIT + 1,
      [VERB_BREAK] = 1,
  };
  const char *problem = "is of no known kind";
  const unsigned tag = (unsigned)cursor_at_most(record->cursor, INT8_MAX, problem);
  event->verb = tag % COUNT_OF(detail_counts);
  record->detail = tag >> TAG_VERB_BITS;
  return insist(record, record->detail < detail_counts[event->verb], problem);
}

void vd__record_decode(struct decoder *decoder, struct cursor *cursor, struct baseline *baseline,
                       struct event *event) {
  scratch_recycle(&decoder->scratch);
  struct record record = {.decoder = decoder, .cursor = cursor, .baseline = baseline};
  if (!take_tag(&record, event))
    return;
  switch (event->verb) {
  case VERB_CREATE:
    take_create(&record, event);
    break;
  case VERB_EMIT:
    take_emit(&record, event);
    break;
  case VERB_DONE:
    take_done(&record, event);
    break;
  case VERB_REPLY:
    take_reply(&record, event);
    break;
  case VERB_RESUME:
    take_resume(&record, event);
    break;
  case VERB_STOP:
    event->to = take_actor(&record);
    break;
  default: /* react, drop and break, of which only a drop has a detail */
    event->reason = record.detail;
    take_sequel(&record, event);
  }
}

void vd__decoder_free(struct decoder *decoder) {
  vd__flights_free(&decoder->flights);
  vd__arena_free(&decoder->scratch.arena);
}
