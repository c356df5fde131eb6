/* Turns records back into events, and follows each message from its emit to its end. */
#include "monitor/trace/decode.h"

#include <string.h>

#define UNKNOWN_KIND "is of no known kind"

/* One record, while it is being decoded. */
struct record {
  struct decoder *decoder;
  struct cursor *cursor;
  struct baseline *baseline;
};

static inline const void *take_payload(const struct record *record, const struct fields *fields) {
  if (fields->count == 0)
    return NULL;
  return vd__cursor_payload(record->cursor, fields, record->baseline->slot,
                            record->decoder->scratch);
}

static inline vd_ref take_actor(const struct record *record) {
  const vd_ref actor = cursor_reference(record->cursor, record->baseline->slot);
  record->baseline->slot = ref_slot(actor);
  return actor;
}

static inline void take_ends(const struct record *record, struct entry *entry) {
  entry->from = take_actor(record);
  entry->to = cursor_reference(record->cursor, record->baseline->slot);
}

/* A function below that returns false or NULL has given the cursor a problem. */

static inline bool insist(const struct record *record, bool condition, const char *problem) {
  if (UNLIKELY(!condition))
    vd__cursor_fail(record->cursor, problem);
  return condition;
}

static inline bool take_class(const struct record *record, struct entry *entry) {
  const struct schema *schema = record->decoder->schema;
  const uint64_t id = cursor_varint(record->cursor);
  if (!insist(record, id < schema->protocol_count && !schema->protocols[id]->is_interface,
              "names a class that is not declared"))
    return false;
  entry->protocol = schema->protocols[id];
  return true;
}

static inline bool take_route(const struct record *record, struct entry *entry) {
  const struct schema *schema = record->decoder->schema;
  entry->mode = entry->detail;
  take_ends(record, entry);
  const uint64_t id = cursor_varint(record->cursor);
  if (!insist(record, id < schema->message_count, "names a message that is not declared"))
    return false;
  entry->message = schema->messages[id];
  return true;
}

static void take_create(const struct record *record, struct entry *entry) {
  take_ends(record, entry);
  const bool is_possible = ref_slot(entry->to) < REF_SLOT_LIMIT && ref_generation(entry->to) > 0;
  if (!insist(record, is_possible, "creates an actor whose reference is out of range") ||
      !take_class(record, entry))
    return;
  if (entry->detail == NAMING_STRING)
    entry->name = vd__cursor_string(record->cursor);
  else
    entry->ordinal = cursor_varint(record->cursor);
  entry->arguments = take_payload(record, &entry->protocol->parameters);
}

static void take_done(const struct record *record, struct entry *entry) {
  entry->to = take_actor(record);
  if (take_class(record, entry) && entry->protocol->probes.count > 0)
    entry->results = vd__cursor_probes(record->cursor, &entry->protocol->probes,
                                       record->baseline->slot, record->decoder->scratch);
}

/* A flight keeps the arguments as they were stored, which is small and in one piece. */
static void take_emit(const struct record *record, struct entry *entry) {
  if (!take_route(record, entry))
    return;
  const uint8_t *stored = record->cursor->at;
  entry->arguments = take_payload(record, &entry->message->parameters);
  struct flights *flights = &record->decoder->flights;
  entry->flight =
      vd__flights_add(flights, entry->stamp, stored, (size_t)(record->cursor->at - stored),
                      (size_t)(record->cursor->end - stored));
  if (!insist(record, entry->flight != 0, CURSOR_NO_MEMORY))
    return;
  struct flight *flight = &flights->items[entry->flight];
  flight->from = entry->from;
  flight->to = entry->to;
  flight->message_id = entry->message->id;
  flight->mode = entry->mode;
  flight->is_taken = false;
}

/* Strings and bytes are used where they lie, so they need a copy that outlasts the flight. */
static inline const uint8_t *copy_arguments(const struct record *record,
                                            const struct flight *flight) {
  const bool is_near = flight->size <= NEAR_SIZE;
  uint8_t *copy = scratch_allocate(record->decoder->scratch, is_near ? NEAR_SIZE : flight->size);
  if (!insist(record, copy, CURSOR_NO_MEMORY))
    return NULL;
  return is_near ? memcpy(copy, flight->near, NEAR_SIZE) : memcpy(copy, flight->far, flight->size);
}

static inline const void *arguments_of(const struct record *record, const struct flight *flight,
                                       const struct fields *parameters) {
  if (parameters->count == 0)
    return NULL;
  const uint8_t *bytes =
      parameters->is_flat ? flight_arguments(flight) : copy_arguments(record, flight);
  if (!bytes)
    return NULL;
  struct cursor stored = {.at = bytes, .end = bytes + flight->size};
  const void *arguments =
      vd__cursor_payload(&stored, parameters, ref_slot(flight->from), record->decoder->scratch);
  return insist(record, !stored.problem, stored.problem) ? arguments : NULL;
}

/* Takes a react, drop, reply or break as far as they are alike. */
static inline bool take_sequel(const struct record *record, struct entry *entry) {
  const char *problem = "refers to no message in flight";
  struct decoder *decoder = record->decoder;
  const uint64_t clock = stamp_clock(entry->stamp);
  const uint64_t age = cursor_at_most(record->cursor, clock, problem);
  const uint32_t lane = (uint32_t)cursor_at_most(record->cursor, LANE_LIMIT - 1, problem);
  decoder->referred = stamp_make(clock - age, lane);
  uint32_t *link = flights_find(&decoder->flights, decoder->referred);
  const bool is_answer = entry->verb == VERB_REPLY || entry->verb == VERB_BREAK;
  if (!insist(record, link && decoder->flights.items[*link].is_taken == is_answer, problem))
    return false;

  struct flight *flight = &decoder->flights.items[*link];
  entry->flight = *link;
  entry->from = flight->from;
  entry->to = flight->to;
  entry->message = decoder->schema->messages[flight->message_id];
  entry->mode = flight->mode;
  entry->arguments = arguments_of(record, flight, &entry->message->parameters);
  if (entry->verb == VERB_REACT && expects_reply(entry->message, entry->mode))
    flight->is_taken = true;
  else
    flights_remove(&decoder->flights, link);
  return true;
}

static void take_reply(const struct record *record, struct entry *entry) {
  if (take_sequel(record, entry) &&
      insist(record, cursor_varint(record->cursor) == entry->message->id,
             "answers another message than the one that it refers to"))
    entry->results = take_payload(record, &entry->message->results);
}

static void take_resume(const struct record *record, struct entry *entry) {
  if (!take_route(record, entry))
    return;
  entry->status =
      (int8_t) - (int)cursor_at_most(record->cursor, INT8_MAX, "has a status out of range");
  if (entry->status == 0)
    entry->results = take_payload(record, &entry->message->results);
}

static void take_tick(const struct record *record, struct entry *entry) {
  struct decoder *decoder = record->decoder;
  insist(record, decoder->version >= FIRST_VERSION_WITH_TICKS, UNKNOWN_KIND);
  entry->time = (instant)cursor_at_most(record->cursor, NEVER - 1, "has a time out of range");
  insist(record, entry->time >= decoder->time, "has a time before that of an earlier tick");
  decoder->time = entry->time;
}

static inline bool take_tag(const struct record *record, struct entry *entry) {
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
      [VERB_TICK] = 1,
  };
  const unsigned tag = (unsigned)cursor_at_most(record->cursor, INT8_MAX, UNKNOWN_KIND);
  entry->verb = tag % COUNT_OF(detail_counts);
  entry->detail = (uint8_t)(tag >> TAG_VERB_BITS);
  return insist(record, entry->detail < detail_counts[entry->verb], UNKNOWN_KIND);
}

/* Flattened, so that the record stays in registers. */
FLATTEN void vd__record_decode(struct decoder *decoder, struct cursor *cursor,
                               struct baseline *baseline, struct entry *entry) {
  const struct record record = {.decoder = decoder, .cursor = cursor, .baseline = baseline};
  if (!take_tag(&record, entry))
    return;
  switch (entry->verb) {
  case VERB_CREATE:
    take_create(&record, entry);
    break;
  case VERB_EMIT:
    take_emit(&record, entry);
    break;
  case VERB_DONE:
    take_done(&record, entry);
    break;
  case VERB_REPLY:
    take_reply(&record, entry);
    break;
  case VERB_RESUME:
    take_resume(&record, entry);
    break;
  case VERB_STOP:
    entry->to = take_actor(&record);
    break;
  case VERB_TICK:
    take_tick(&record, entry);
    break;
  default: /* react, drop and break */
    take_sequel(&record, entry);
  }
}
