/* The declared events as the options have a log read them. Once open, any thread may read it. */
#ifndef TOOLS_LOGS_CATALOGUE_H
#define TOOLS_LOGS_CATALOGUE_H

#include "monitor/kinds.h"
#include "monitor/lang/unit.h"
#include "monitor/secret.h"
#include "tools/logs/batch.h"
#include "tools/logs/options.h"

enum { CATALOGUE_BUCKETS = 256 };

struct log_event {
  const struct message *message;
  size_t label_length;
  const struct field *sort_field; /* NULL if it has none, or the log is not sorted */
  bool owns_name_key;             /* a field is spelled as the catalogue's `name_key` */
  const struct log_event *next;   /* in its bucket */
};

struct catalogue {
  const struct unit *unit;
  struct log_options options;
  const char *name_key;     /* the JSON key, or the title of the column, that holds names */
  struct log_event *events; /* as unit->events */
  const struct log_event *only_event; /* with --event */
  const struct field *sort_field;     /* one of the events', which all compare alike; or NULL */
  bool has_secrets;
  struct siphash_key key; /* for those */
  const struct log_event *buckets[CATALOGUE_BUCKETS];
};

/* False, with a diagnostic, if the options do not fit the declarations. It is freed either way. */
bool catalogue_open(struct catalogue *catalogue, const struct unit *unit,
                    const struct log_options *options, struct text *error);
void catalogue_free(struct catalogue *catalogue);

/* Seals the secrets of a record that is filled in. False, with an error, if memory ran out. */
static inline bool catalogue_seal(const struct catalogue *catalogue, struct record *record,
                                  struct batch *batch) {
  const struct fields *fields = &record->message->parameters;
  return LIKELY(!fields->has_secret) ||
         vd__seal(&catalogue->key, fields, record->payload, &batch->values) ||
         batch_fail_for_memory(batch);
}

/* Whether the log can hold the event. */
static inline bool catalogue_reads(const struct catalogue *catalogue, const struct message *event) {
  return !catalogue->only_event || catalogue->only_event->message == event;
}

static inline size_t catalogue_bucket(const char *name, size_t length) {
  const unsigned char *bytes = (const unsigned char *)name;
  return length > 0 ? (length * 37 + (size_t)bytes[0] * 11 + bytes[length - 1]) % CATALOGUE_BUCKETS
                    : 0;
}

/* Names are short, and memcmp's wide loads would wait for the terminator that was just stored. */
static inline bool is_spelled(const struct log_event *event, const char *name, size_t length) {
  if (event->label_length != length)
    return false;
  const char *label = event->message->label;
  for (size_t i = 0; i < length; i++)
    if (label[i] != name[i])
      return false;
  return true;
}

/* The event that a log spells so, or NULL. */
static inline const struct log_event *catalogue_find(const struct catalogue *catalogue,
                                                     const char *name, size_t length) {
  const struct log_event *event = catalogue->buckets[catalogue_bucket(name, length)];
  while (event && !is_spelled(event, name, length))
    event = event->next;
  return event;
}

/* Whether two names are the same but for case, spaces and punctuation, as `user_id` and "User ID".
 */
bool is_spelled_like(const char *name, const char *label);

/* Each ends the batch with an error at `line`, and returns false. */
bool fail_for_sort_field(const struct catalogue *catalogue, const struct log_event *event,
                         struct batch *batch, struct extent line);
bool fail_for_other_name(const struct catalogue *catalogue, struct batch *batch,
                         struct extent line);

/* Room for a record of `event` at `line`, as from batch_begin_record. */
static inline struct record *catalogue_begin_record(const struct catalogue *catalogue,
                                                    const struct log_event *event,
                                                    struct batch *batch, struct extent line,
                                                    uint64_t number) {
  if (UNLIKELY(catalogue->sort_field) && !event->sort_field) {
    fail_for_sort_field(catalogue, event, batch, line);
    return NULL;
  }
  return batch_begin_record(batch, event->message, number);
}

#endif
