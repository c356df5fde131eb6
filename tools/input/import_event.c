/* Turns a line of an export back into an event. */
#include "tools/input/import_event.h"

#include <stdlib.h>

#include "base/ref.h"
#include "monitor/payload.h"
#include "monitor/trace/flights.h"
#include "tools/input/vocabulary.h"
#include "vedette/error.h"

struct letter {
  struct passage passage;
  vd_ref from;
  vd_ref to;
  const struct message *message;
  enum send_mode mode;
  enum flight_stage stage;
};

static bool take_verb(struct extraction *from, struct event *event) {
  static const enum verb verbs[] = {
      VERB_EMIT, VERB_REACT, VERB_DONE,   VERB_REPLY,  VERB_RESUME,  VERB_CREATE,  VERB_STOP,
      VERB_DROP, VERB_BREAK, VERB_NOTICE, VERB_LOOKUP, VERB_PUBLISH, VERB_RESTART, VERB_ARRIVE};
  const char *words[COUNT_OF(verbs) + 1] = {0};
  for (size_t i = 0; i < COUNT_OF(verbs); i++)
    words[i] = vd__verb_name(verbs[i]);
  unsigned index;
  if (!take_word(from, "verb", words, &index))
    return false;
  event->verb = verbs[index];
  return true;
}

/* NULL on failure. */
static const struct protocol *take_class(const struct schema *schema, struct extraction *from) {
  const char *name;
  if (!take_string(from, "class", &name))
    return NULL;
  const struct protocol *protocol = vd__schema_protocol(schema, name);
  if (!protocol)
    extraction_fail(from, "the export's first line declares no such class");
  return protocol;
}

static bool take_route(const struct schema *schema, struct extraction *from, struct event *event) {
  const struct protocol *protocol = take_class(schema, from);
  const char *name;
  unsigned mode;
  if (!protocol || !take_word(from, "mode", mode_words, &mode) ||
      !take_string(from, "message", &name))
    return false;
  event->mode = mode;
  event->message = vd__protocol_message(protocol, name);
  return event->message || extraction_fail(from, "`%s` declares no such message", protocol->name);
}

static bool take_creation(struct extraction *from, struct event *event) {
  if (ref_slot(event->to) >= REF_SLOT_LIMIT || ref_generation(event->to) == 0) {
    from->key = "to_id";
    return extraction_fail(from, "no actor can have this id");
  }
  if (!take_flag(from, "stub", &event->is_stub))
    return false;
  if (event->protocol->is_interface && !event->is_stub)
    return extraction_fail(from, "only a stub's class may be an interface");
  return has_member(from, "ordinal") ? take_count(from, "ordinal", &event->ordinal)
                                     : take_string(from, "name", &event->name);
}

static bool take_status(struct extraction *from, struct event *event) {
  const char *name;
  if (!take_string(from, "status", &name))
    return false;
  for (event->status = 0; event->status >= -INT8_MAX; event->status--)
    if (strcmp(name, vd_error_name(event->status)) == 0)
      return true;
  return extraction_fail(from, "`status` should be \"OK\" or an error, such as \"VD_EDEAD\"");
}

static bool take_details(struct extraction *from, struct event *event) {
  unsigned index = 0;
  bool is_taken = true;
  if (event->verb == VERB_CREATE) {
    is_taken = take_creation(from, event);
  } else if (event->verb == VERB_EMIT) {
    is_taken = take_flag(from, "held", &event->is_held);
  } else if (event->verb == VERB_RESUME) {
    is_taken = take_status(from, event);
  } else if (event->verb == VERB_DROP) {
    is_taken = take_word(from, "reason", drop_words, &index);
    event->reason = index;
  } else if (event->verb == VERB_NOTICE) {
    is_taken = take_word(from, "kind", notice_words, &index);
    event->status = (int)index;
  } else if (event->verb == VERB_PUBLISH && vd_ref_is_null(event->to)) {
    is_taken = extraction_fail(from, "this publishes no actor");
  } else if (is_directory_verb(event->verb)) {
    is_taken = take_string(from, "name", &event->name);
  }
  return is_taken;
}

static bool take_payloads(struct extraction *from, struct event *event) {
  if (event->verb == VERB_DONE)
    return event->protocol->probes.count == 0 ||
           take_payload(from, "probes", &event->protocol->probes, &event->results);
  const struct fields *arguments =
      is_directory_verb(event->verb) ? NULL : event_argument_fields(event);
  const struct fields *results = event_result_fields(event);
  return (!arguments || take_payload(from, "arguments", arguments, &event->arguments)) &&
         (!results || take_payload(from, "results", results, &event->results));
}

static bool post(struct event_importer *importer, struct extraction *from, uint64_t id,
                 struct event *event) {
  if (id == 0 || table_find(&importer->letters, id))
    return extraction_fail(from, "this id is 0, or that of another message in flight");
  struct letter *letter = malloc(sizeof *letter);
  if (!letter || !vd__table_put(&importer->letters, id, letter)) {
    free(letter);
    return extraction_fail(from, "out of memory");
  }
  *letter = (struct letter){.passage.stamp = id,
                            .from = event->from,
                            .to = event->to,
                            .message = event->message,
                            .mode = event->mode,
                            .stage = stage_after(event)};
  event->passage = &letter->passage;
  return true;
}

/* `letter` may be NULL. */
static bool fail_as_untimely(struct extraction *from, const struct letter *letter, enum verb verb) {
  if (letter && letter->stage == AWAITS_ARRIVAL)
    return extraction_fail(from, "the message with this id has not arrived");
  return extraction_fail(from, "no message with this id awaits %s %s",
                         verb == VERB_ARRIVE ? "an" : "a", vd__verb_name(verb));
}

static bool follow(struct event_importer *importer, struct extraction *from, uint64_t id,
                   struct event *event) {
  const enum flight_stage stage = stage_awaiting(event->verb);
  const bool lacks_emit = importer->lacks_beginning && !table_find(&importer->letters, id);
  if (lacks_emit && !post(importer, from, id, event))
    return false;
  struct letter *letter = table_get(&importer->letters, id);
  if (lacks_emit)
    letter->stage = stage;
  if (!letter || letter->stage != stage)
    return fail_as_untimely(from, letter, event->verb);
  if (!vd_ref_equal(letter->from, event->from) || !vd_ref_equal(letter->to, event->to) ||
      letter->message != event->message || letter->mode != event->mode)
    return extraction_fail(from, "its emit has another sender, target, message or mode");
  event->passage = &letter->passage;
  letter->stage = stage_after(event);
  if (letter->stage == AWAITS_NOTHING)
    importer->spent = vd__table_remove(&importer->letters, id);
  return true;
}

static bool take_passage(struct event_importer *importer, struct extraction *from,
                         struct event *event) {
  int64_t id;
  if (!take_integer(from, "message_id", &id))
    return false;
  return event->verb == VERB_EMIT ? post(importer, from, (uint64_t)id, event)
                                  : follow(importer, from, (uint64_t)id, event);
}

bool import_event(struct event_importer *importer, struct extraction *from, struct event *event) {
  free(importer->spent);
  importer->spent = NULL;
  event_clear(event);
  if (!take_verb(from, event) ||
      (has_origin(event->verb) && !take_id(from, "from_id", &event->from)) ||
      !take_id(from, "to_id", &event->to))
    return false;
  if (has_class(event->verb) && !(event->protocol = take_class(importer->schema, from)))
    return false;
  if (has_message(event->verb) && !take_route(importer->schema, from, event))
    return false;
  const bool is_of_letter = has_message(event->verb) && event->verb != VERB_RESUME;
  return take_details(from, event) && take_payloads(from, event) &&
         (!is_of_letter || take_passage(importer, from, event));
}

void event_importer_free(struct event_importer *importer) {
  TABLE_FOR_EACH (entry, &importer->letters)
    free(entry->value);
  vd__table_free(&importer->letters);
  free(importer->spent);
}
