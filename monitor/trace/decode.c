/* Turns records back into events, verb by verb. */
#include "monitor/trace/decode.h"

#include "monitor/trace/sequel.h"

static void take_create(const struct record *record, struct event *event) {
  event->is_stub = record->detail & CREATION_STUB;
  insist(record, !event->is_stub || has_services(record), UNKNOWN_KIND);
  event->from = take_actor(record);
  if (!has_precedents(record))
    event->to = cursor_reference(record->cursor, base_slot(record));
  if (!take_class(record, event))
    return;
  const struct places places =
      baseline_places(record->baseline, ROW_OF_CREATION, event->protocol->id);
  if (has_precedents(record))
    event->to = cursor_mention(record->cursor, record->baseline, &places.row[0]);
  insist(record, ref_slot(event->to) < REF_SLOT_LIMIT && ref_generation(event->to) > 0,
         "creates an actor whose reference is out of range");
  if (record->detail & CREATION_NAMED)
    event->name = take_name(record);
  else
    event->ordinal = has_precedents(record) ? cursor_integer(record->cursor, &places.row[1])
                                            : cursor_varint(record->cursor);
  event->arguments =
      take_payload(record, &event->protocol->parameters, places_after(places, 2), false);
}

static void take_done(const struct record *record, struct event *event) {
  event->to = take_actor(record);
  if (take_class(record, event))
    event->results =
        take_payload(record, &event->protocol->probes,
                     baseline_places(record->baseline, ROW_OF_PROBES, event->protocol->id), true);
}

static void take_emit(const struct record *record, struct event *event) {
  if (!take_route(record, event))
    return;
  const uint8_t *stored = record->cursor->at;
  event->arguments = take_arguments(record, event->message);
  add_flight(record, event, event->stamp, stored);
}

static void take_reply(const struct record *record, struct event *event) {
  if (take_sequel(record, event, AWAITS_ANSWER) &&
      insist(record, cursor_varint(record->cursor) == event->message->id,
             "answers another message than the one that it refers to"))
    event->results = take_results(record, event->message);
}

static void take_resume(const struct record *record, struct event *event) {
  if (!take_route(record, event))
    return;
  if (has_cues(record))
    event->origin = take_emit_stamp(record, event, &(bool){false});
  event->status = -(int)cursor_at_most(record->cursor, INT8_MAX, "has a status out of range");
  if (event->status == 0)
    event->results = take_results(record, event->message);
}

static void take_tick(const struct record *record, struct event *event) {
  struct decoder *decoder = record->decoder;
  insist(record, decoder->version >= FIRST_VERSION_WITH_TICKS, UNKNOWN_KIND);
  event->time = (instant)cursor_at_most(record->cursor, NEVER - 1, "has a time out of range");
  insist(record, event->time >= decoder->time, "has a time before that of an earlier tick");
  decoder->time = event->time;
}

static void take_restart(const struct record *record, struct event *event) {
  event->to = take_actor(record);
  if (take_class(record, event))
    event->arguments =
        take_payload(record, &event->protocol->parameters, (struct places){0}, false);
}

static void take_notice(const struct record *record, struct event *event) {
  event->to = take_actor(record);
  event->from = cursor_reference(record->cursor, base_slot(record));
  event->status =
      (int)cursor_at_most(record->cursor, NOTICE_WORK_CANCELED, "has a status out of range");
  event->has_worked = record->detail;
  if (!has_cues(record))
    insist(record, !event->has_worked, UNKNOWN_KIND);
  else if (event->status >= NOTICE_WORK_DONE)
    event->job = cursor_varint(record->cursor);
  else
    event->name = take_name(record);
}

/* Stands in for an emit that the trace lacks. */
static void take_reminder(const struct record *record, struct event *event, const uint8_t *stored) {
  struct decoder *decoder = record->decoder;
  if (!insist(record, (uint64_t)event->value <= SEND_WAIT, UNKNOWN_KIND) ||
      !is_before_horizon(decoder, event->argument) ||
      flights_find(&decoder->flights, event->argument))
    return;
  event->mode = (enum send_mode)event->value;
  add_flight(record, event, event->argument, stored);
}

static void take_cue(const struct record *record, struct event *event) {
  insist(record, has_cues(record), UNKNOWN_KIND);
  const enum cue_kind first_unknown =
      record->decoder->version >= FIRST_VERSION_WITH_NODES ? CUE_KIND_COUNT : CUE_JOINED;
  event->cue = (enum cue_kind)cursor_at_most(record->cursor, first_unknown - 1, UNKNOWN_KIND);
  event->from = take_actor(record);
  if (has_precedents(record)) {
    uint64_t *row = baseline_places(record->baseline, ROW_OF_CUE, event->cue).row;
    event->to = cursor_mention(record->cursor, record->baseline, &row[0]);
    event->argument = cursor_integer(record->cursor, &row[1]);
    event->value = (int64_t)cursor_integer(record->cursor, &row[2]);
  } else {
    event->to = cursor_reference(record->cursor, 0);
    event->argument = cursor_varint(record->cursor);
    event->value = unzigzag(cursor_varint(record->cursor));
  }
  if (record->detail & CUE_HAS_NAME)
    event->name = take_name(record);
  if (!(record->detail & CUE_HAS_MESSAGE) || !take_message(record, event))
    return;
  const uint8_t *stored = record->cursor->at;
  event->arguments = take_arguments(record, event->message);
  if (event->cue == CUE_REMINDER)
    take_reminder(record, event, stored);
}

static void take_publish_or_lookup(const struct record *record, struct event *event) {
  take_ends(record, event);
  insist(record, event->verb == VERB_LOOKUP || !vd_ref_is_null(event->to), "publishes no actor");
  event->name = take_name(record);
}

static void take_service_record(const struct record *record, struct event *event) {
  if (!insist(record, has_services(record), UNKNOWN_KIND))
    return;
  if (event->verb == VERB_RESTART)
    take_restart(record, event);
  else if (event->verb == VERB_NOTICE)
    take_notice(record, event);
  else
    take_publish_or_lookup(record, event);
}

static void take_held_emit_or_arrive(const struct record *record, struct event *event) {
  if (!insist(record, record->decoder->version >= FIRST_VERSION_WITH_ARRIVALS, UNKNOWN_KIND))
    return;
  if (event->verb == VERB_ARRIVE) {
    take_sequel(record, event, AWAITS_ARRIVAL);
    return;
  }
  event->verb = VERB_EMIT;
  event->is_held = true;
  take_emit(record, event);
}

static inline bool take_tag(struct record *record, struct event *event) {
  /* How many details each verb has. One with none is not stored in this version. */
  static const uint8_t detail_counts[1 << TAG_VERB_BITS] = {
      [VERB_CREATE] = (CREATION_NAMED | CREATION_STUB) + 1,
      [VERB_EMIT] = SEND_WAIT + 1,
      [VERB_REACT] = 1,
      [VERB_DONE] = 1,
      [VERB_REPLY] = 1,
      [VERB_DROP] = DROP_REFUSED + 1,
      [VERB_STOP] = 1,
      [VERB_RESUME] = SEND_WAIT + 1,
      [VERB_BREAK] = 1,
      [VERB_ARRIVE] = 1,
      [VERB_TICK] = 1,
      [VERB_RESTART] = 1,
      [VERB_PUBLISH] = 1,
      [VERB_LOOKUP] = 1,
      [VERB_NOTICE] = 2,
      [VERB_CUE] = (CUE_HAS_NAME | CUE_HAS_MESSAGE) + 1,
      [TAG_HELD_EMIT] = SEND_WAIT + 1,
  };
  const unsigned tag = (unsigned)cursor_at_most(record->cursor, INT8_MAX, UNKNOWN_KIND);
  event->verb = tag % COUNT_OF(detail_counts);
  record->detail = tag >> TAG_VERB_BITS;
  return insist(record, record->detail < detail_counts[event->verb], UNKNOWN_KIND);
}

static void take_record(const struct record *record, struct event *event) {
  switch ((unsigned)event->verb) { /* which is still as its tag has it */
  case VERB_CREATE:
    take_create(record, event);
    break;
  case VERB_EMIT:
    take_emit(record, event);
    break;
  case VERB_DONE:
    take_done(record, event);
    break;
  case VERB_REPLY:
    take_reply(record, event);
    break;
  case VERB_RESUME:
    take_resume(record, event);
    break;
  case VERB_STOP:
    event->to = take_actor(record);
    break;
  case VERB_TICK:
    take_tick(record, event);
    break;
  case VERB_RESTART:
  case VERB_PUBLISH:
  case VERB_LOOKUP:
  case VERB_NOTICE:
    take_service_record(record, event);
    break;
  case VERB_CUE:
    take_cue(record, event);
    break;
  case TAG_HELD_EMIT:
  case VERB_ARRIVE:
    take_held_emit_or_arrive(record, event);
    break;
  default: /* react, drop and break, of which only a drop has a detail */
    event->reason = record->detail;
    take_sequel(record, event, event->verb == VERB_BREAK ? AWAITS_ANSWER : AWAITS_TAKING);
  }
}

/* Takes a record from just after its clock. */
static bool take_event(struct record *record, uint64_t stamp, struct event *event) {
  struct decoder *decoder = record->decoder;
  event_clear(event);
  event->stamp = stamp;
  if (take_tag(record, event))
    take_record(record, event);
  if (UNLIKELY(stamp <= decoder->last_stamp))
    insist(record, event->verb == VERB_DROP && decoder->referred == decoder->last_stamp,
           "is out of order");
  if (UNLIKELY(record->cursor->problem))
    return false;
  decoder->last_stamp = stamp;
  if (LIKELY(event->verb != VERB_TICK && event->verb != VERB_CUE))
    event->number = ++decoder->event_count;
  return true;
}

/* Takes the block's records, for as long as their stamps are at most `limit`. The first's is. */
static enum halt take_run(struct decoder *decoder, struct block *block, uint64_t limit,
                          struct batch *batch) {
  enum halt halt = HALT_ENOUGH;
  struct event *event = batch->events + batch->count;
  struct cursor cursor = {.at = block->cursor.at, .end = block->cursor.end};
  do {
    struct record record = {decoder, &cursor, &block->baseline, &batch->scratch, 0};
    if (UNLIKELY(!take_event(&record, block->stamp, event)))
      break;
    event += event->verb != VERB_CUE || (decoder->keeps_cues && event->cue != CUE_REMINDER);
    if (UNLIKELY(cursor.at == cursor.end)) {
      halt = HALT_SPENT;
      break;
    }
    take_clock(block, &cursor);
  } while (!cursor.problem && block->stamp <= limit && event < batch->events + BATCH_LENGTH &&
           batch->scratch.spilled == 0);
  block->cursor = cursor;
  batch->count = (size_t)(event - batch->events);
  return cursor.problem ? HALT_PROBLEM : halt;
}

FLATTEN enum halt vd__decode(struct decoder *decoder, struct block **heap, size_t block_count,
                             uint64_t watermark, struct batch *batch) {
  const uint64_t last_stamp = stamp_make(MIN(watermark, CLOCK_MAX), LANE_LIMIT - 1);
  while (batch->count < BATCH_LENGTH && batch->scratch.spilled == 0 &&
         heap[0]->stamp <= last_stamp) {
    uint64_t limit = last_stamp;
    for (size_t child = 1; child < MIN(block_count, 3); child++)
      limit = MIN(limit, heap[child]->stamp - 1);
    const enum halt halt = take_run(decoder, heap[0], limit, batch);
    if (halt != HALT_ENOUGH)
      return halt;
    sift_down(heap, block_count);
  }
  return HALT_ENOUGH;
}
