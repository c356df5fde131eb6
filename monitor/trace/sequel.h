/* Follows each message from its emit to its end. The records of its sequels only point back to the
 * emit, so the rest of their events comes from its flight. It is inline as record.h is. */
#ifndef MONITOR_TRACE_SEQUEL_H
#define MONITOR_TRACE_SEQUEL_H

#include "monitor/trace/record.h"

#define NO_SUCH_MESSAGE "refers to no message in flight"

/* A flight keeps flat arguments decoded. It keeps others as they were stored, which is in one
 * piece from `stored` to the cursor, and they are decoded anew for each event. */
static inline void add_flight(const struct record *record, struct event *event, uint64_t stamp,
                              const uint8_t *stored) {
  const struct fields *parameters = &event->message->parameters;
  if (UNLIKELY(record->cursor->problem))
    return;
  struct flights *flights = &record->decoder->flights;
  const uint32_t number =
      event->arguments && parameters->is_flat
          ? vd__flights_add(flights, stamp, event->arguments, parameters->size)
          : vd__flights_add(flights, stamp, stored, (size_t)(record->cursor->at - stored));
  if (!insist(record, number != 0, CURSOR_NO_MEMORY))
    return;
  event->passage = flights_passage(flights, number);
  struct flight *flight = &flights->items[number];
  flight->from = event->from;
  flight->to = event->to;
  flight->message_id = event->message->id;
  flight->mode = (uint8_t)event->mode;
  flight->stage = event->is_held ? AWAITS_ARRIVAL : AWAITS_TAKING;
}

/* They must outlast the flight, so they are a copy, or point into one. */
static inline const void *arguments_of(const struct record *record, struct flight *flight,
                                       const struct fields *parameters) {
  if (parameters->count == 0)
    return NULL;
  uint8_t *bytes = scratch_allocate(record->scratch, flight->size);
  if (!insist(record, bytes, CURSOR_NO_MEMORY))
    return NULL;
  copy_by_words(bytes, flight_arguments(&record->decoder->flights, flight), flight->size);
  if (LIKELY(parameters->is_flat))
    return bytes;
  struct cursor stored = {.at = bytes, .end = bytes + flight->size};
  const void *arguments =
      vd__cursor_payload(&stored, parameters, ref_slot(flight->from), record->scratch);
  return insist(record, !stored.problem, stored.problem) ? arguments : NULL;
}

/* The stamp of the emit that a record refers to, and whether that is said to be in its block. */
static inline uint64_t take_emit_stamp(const struct record *record, const struct event *event,
                                       bool *is_near) {
  const uint64_t pointer = cursor_varint(record->cursor);
  const unsigned flag_count =
      has_precedents(record) ? 2 : record->decoder->version >= FIRST_VERSION_WITH_STEPS;
  const uint64_t distance = pointer >> flag_count;
  const bool is_step = flag_count > 0 && (pointer & POINTING_BY_STEP);
  *is_near = has_precedents(record) && !(pointer & POINTING_AFAR);
  const uint64_t clock = stamp_clock(event->stamp);
  const uint64_t emit = is_step ? record->baseline->emit + distance : clock - distance;
  insist(record, MAX(distance, emit) <= clock, NO_SUCH_MESSAGE);
  record->baseline->emit = emit;
  return stamp_make(
      emit, *is_near ? stamp_lane(event->stamp)
                     : (uint32_t)cursor_at_most(record->cursor, LANE_LIMIT - 1, NO_SUCH_MESSAGE));
}

static inline bool is_before_horizon(const struct decoder *decoder, uint64_t stamp) {
  return stamp <= decoder->horizon && decoder->horizon > 0;
}

/* Nothing is known of the message, so the event is left out, as a reminder is. */
static inline bool lose_sequel(const struct record *record, struct event *event) {
  if (event->verb == VERB_REPLY && take_message(record, event))
    (void)take_results(record, event->message);
  event->verb = VERB_CUE;
  event->cue = CUE_REMINDER;
  return false;
}

/* The reader clears a passage at its emit, which it will not see. */
static inline struct passage *lend_passage(const struct record *record, uint64_t stamp) {
  struct passage *passage = scratch_allocate(record->scratch, sizeof *passage);
  if (insist(record, passage, CURSOR_NO_MEMORY))
    *passage = (struct passage){.stamp = stamp};
  return passage;
}

/* Why a message in flight cannot have that verb next. */
static inline const char *why_untimely(const struct flight *flight, enum verb verb) {
  if (verb == VERB_ARRIVE)
    return "is the arrival of a message that was not held, or has arrived already";
  return flight->stage == AWAITS_ARRIVAL ? "refers to a message that has not arrived"
                                         : NO_SUCH_MESSAGE;
}

/* Takes an arrive, react, drop, reply or break as far as they are alike. False if it is left out,
 * too. `stage` is the one that awaits it, which most callers know without asking. */
static inline bool take_sequel(const struct record *record, struct event *event,
                               enum flight_stage stage) {
  struct decoder *decoder = record->decoder;
  bool is_near;
  decoder->referred = take_emit_stamp(record, event, &is_near);
  uint32_t *link = flights_find(&decoder->flights, decoder->referred);
  if (UNLIKELY(is_before_horizon(decoder, decoder->referred))) {
    if (!link)
      return lose_sequel(record, event);
    event->passage = lend_passage(record, decoder->referred);
  } else if (LIKELY(link && decoder->flights.items[*link].stage == stage)) {
    event->passage = flights_passage(&decoder->flights, *link);
  } else {
    cursor_fail(record->cursor,
                link ? why_untimely(&decoder->flights.items[*link], event->verb) : NO_SUCH_MESSAGE);
    return false;
  }

  struct flight *flight = &decoder->flights.items[*link];
  event->from = flight->from;
  event->to = flight->to;
  if (is_near)
    baseline_turn_to(record->baseline, event->to);
  event->message = decoder->schema->messages[flight->message_id];
  event->mode = flight->mode;
  event->arguments = arguments_of(record, flight, &event->message->parameters);
  const enum flight_stage next = stage_after(event);
  if (next != AWAITS_NOTHING)
    flight->stage = (uint8_t)next;
  else
    flights_remove(&decoder->flights, link);
  return true;
}

#endif
