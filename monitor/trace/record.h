/* Takes the parts that records have in common, in any version. It is for decode.c, and is inline so
 * that a record stays in registers. */
#ifndef MONITOR_TRACE_RECORD_H
#define MONITOR_TRACE_RECORD_H

#include "monitor/trace/decode.h"

#define UNKNOWN_KIND "is of no known kind"

/* One record, while it is being decoded. */
struct record {
  struct decoder *decoder;
  struct cursor *cursor;
  struct baseline *baseline;
  struct scratch *scratch;
  unsigned detail;
};

/* Other files get a copy of the cursor, so that the record's own can stay in registers. */
static inline void take_back(const struct record *record, const struct cursor *lent) {
  record->cursor->at = lent->at;
  record->cursor->problem = lent->problem;
}

static inline const char *take_name(const struct record *record) {
  struct cursor lent = *record->cursor;
  const char *name = vd__cursor_string(&lent);
  take_back(record, &lent);
  return name;
}

static inline bool has_precedents(const struct record *record) {
  return LIKELY(record->decoder->version >= FIRST_VERSION_WITH_PRECEDENTS);
}

static inline uint32_t base_slot(const struct record *record) {
  return ref_slot(record->baseline->actor);
}

/* `places` has no row if the payload never has precedents. */
static inline const void *take_payload(const struct record *record, const struct fields *fields,
                                       struct places places, bool are_probes) {
  if (fields->count == 0)
    return NULL;
  struct cursor lent = *record->cursor;
  const uint32_t slot = base_slot(record);
  const void *payload = has_precedents(record) && fields->is_flat && places.row
                            ? vd__cursor_flat_payload(&lent, fields, record->baseline, places,
                                                      are_probes, record->scratch)
                            : (are_probes ? vd__cursor_probes : vd__cursor_payload)(
                                  &lent, fields, slot, record->scratch);
  take_back(record, &lent);
  return payload;
}

static inline const void *take_arguments(const struct record *record,
                                         const struct message *message) {
  const struct places places = baseline_places(record->baseline, ROW_OF_ARGUMENTS, message->id);
  return take_payload(record, &message->parameters, places_after(places, 1), false);
}

static inline const void *take_results(const struct record *record, const struct message *message) {
  return take_payload(record, &message->results,
                      baseline_places(record->baseline, ROW_OF_RESULTS, message->id), false);
}

static inline vd_ref take_actor(const struct record *record) {
  struct baseline *baseline = record->baseline;
  const vd_ref actor = has_precedents(record) ? cursor_mention(record->cursor, baseline,
                                                               &(uint64_t){baseline->actor.id})
                                              : cursor_reference(record->cursor, base_slot(record));
  baseline_turn_to(baseline, actor);
  return actor;
}

static inline void take_ends(const struct record *record, struct event *event) {
  event->from = take_actor(record);
  event->to = cursor_reference(record->cursor, base_slot(record));
}

/* A function below that returns false or NULL has given the cursor a problem. */

static inline bool insist(const struct record *record, bool condition, const char *problem) {
  if (UNLIKELY(!condition))
    cursor_fail(record->cursor, problem);
  return condition;
}

static inline bool has_services(const struct record *record) {
  return record->decoder->version >= FIRST_VERSION_WITH_SERVICES;
}

static inline bool has_cues(const struct record *record) {
  return record->decoder->version >= FIRST_VERSION_WITH_CUES;
}

/* A stub's may be an interface. Only its create says that it is one, and the checker holds its
 * later events to the same class. */
static inline bool take_class(const struct record *record, struct event *event) {
  const struct schema *schema = record->decoder->schema;
  const uint64_t id = cursor_varint(record->cursor);
  const bool is_declared =
      id < schema->protocol_count &&
      (LIKELY(!schema->protocols[id]->is_interface) ||
       (has_services(record) && (event->verb != VERB_CREATE || event->is_stub)));
  if (!insist(record, is_declared, "names a class that is not declared"))
    return false;
  event->protocol = schema->protocols[id];
  return true;
}

static inline bool take_message(const struct record *record, struct event *event) {
  const struct schema *schema = record->decoder->schema;
  const uint64_t id = cursor_varint(record->cursor);
  if (!insist(record, id < schema->message_count, "names a message that is not declared"))
    return false;
  event->message = schema->messages[id];
  return true;
}

static inline bool take_route(const struct record *record, struct event *event) {
  event->mode = record->detail;
  if (!has_precedents(record)) {
    take_ends(record, event);
    return take_message(record, event);
  }
  event->from = take_actor(record);
  if (!take_message(record, event))
    return false;
  event->to =
      cursor_mention(record->cursor, record->baseline,
                     baseline_places(record->baseline, ROW_OF_ARGUMENTS, event->message->id).row);
  return true;
}

#endif
