/* The view of a trace as counts. They are gathered into JSON, which the text is a rendering of. */
#include "tools/show/statistics.h"

#include <stdlib.h>

#include "tools/input/vocabulary.h"
#include "tools/out_of_memory.h"
#include "tools/show/statistics_text.h"
#include "tools/show/to_json.h"

enum { BUSIEST_SHOWN = 10, DROP_REASONS = DROP_REFUSED + 1 };

struct message_counts {
  uint64_t events;
  uint64_t sent;
  uint64_t dropped;
};

struct class_counts {
  uint64_t events;
  uint64_t actors;
};

/* A role's mark is its number of events. */
struct statistics {
  struct show_view view;
  bool is_json;
  struct json_writer writer;
  uint64_t events;
  uint64_t verbs[VERB_COUNT];
  uint64_t drops[DROP_REASONS];
  struct message_counts *messages;
  struct class_counts *classes;
  struct role *busiest[BUSIEST_SHOWN]; /* held, and in order */
  uint64_t in_flight;
  uint64_t most_in_flight;
  uint64_t most_in_flight_at;
  instant first_tick;
  instant last_tick;
};

static struct statistics *statistics_of(struct show_view *view) {
  return CONTAINER_OF(view, struct statistics, view);
}

static bool begin(struct show_view *view, const struct showing *showing) {
  struct statistics *statistics = statistics_of(view);
  const struct schema *schema = showing->declarations->schema;
  statistics->messages = calloc(schema->message_count + 1, sizeof *statistics->messages);
  statistics->classes = calloc(schema->protocol_count + 1, sizeof *statistics->classes);
  return (statistics->messages && statistics->classes) || fail_for_memory(showing->error);
}

/* Counts only rise, one at a time, so the few that are kept are the highest of all. */
static void rank(struct role **busiest, struct role *role) {
  size_t place = BUSIEST_SHOWN - 1;
  if (busiest[place] && busiest[place] != role && busiest[place]->mark >= role->mark)
    return;
  for (place = 0; place < BUSIEST_SHOWN - 1 && busiest[place] && busiest[place] != role;)
    place++;
  if (busiest[place] != role) {
    role_release(busiest[place]);
    role_hold(role);
  }
  for (; place > 0 && busiest[place - 1]->mark < role->mark; place--)
    busiest[place] = busiest[place - 1];
  busiest[place] = role;
}

static void count_message(struct statistics *statistics, const struct event *event) {
  struct message_counts *counts = &statistics->messages[event->message->id];
  counts->events++;
  if (event->verb == VERB_EMIT) {
    counts->sent++;
    event->passage->is_buffered = true;
    if (++statistics->in_flight > statistics->most_in_flight) {
      statistics->most_in_flight = statistics->in_flight;
      statistics->most_in_flight_at = event->number;
    }
  } else if (event->verb == VERB_REACT || event->verb == VERB_DROP) {
    statistics->in_flight -= event->passage->is_buffered; /* unless its emit was not selected */
  }
  if (event->verb == VERB_DROP) {
    counts->dropped++;
    statistics->drops[event->reason]++;
  }
}

static bool count(struct show_view *view, const struct showing *showing, struct event *event) {
  struct statistics *statistics = statistics_of(view);
  if (event->verb == VERB_TICK) {
    if (statistics->first_tick == UNTIMED)
      statistics->first_tick = event->time;
    statistics->last_tick = event->time;
    return true;
  }
  statistics->events++;
  statistics->verbs[event->verb]++;
  if (event->message)
    count_message(statistics, event);
  if (event->verb == VERB_CREATE)
    statistics->classes[event->protocol->id].actors++;
  struct role *role = cast_find(showing->cast, event_actor(event));
  if (!role)
    return true;
  role->mark++;
  rank(statistics->busiest, role);
  if (role->protocol)
    statistics->classes[role->protocol->id].events++;
  return true;
}

static json_t *count_to_json(uint64_t count) {
  return json_integer((json_int_t)count);
}

static json_t *verbs_to_json(const struct statistics *statistics) {
  json_t *object = json_object();
  for (enum verb verb = 0; verb < VERB_COUNT; verb++)
    if (statistics->verbs[verb] > 0)
      json_add(&object, vd__verb_name(verb), count_to_json(statistics->verbs[verb]));
  return object;
}

static json_t *drops_to_json(const struct statistics *statistics) {
  json_t *object = json_object();
  for (size_t i = 0; i < DROP_REASONS; i++)
    json_add(&object, drop_words[i], count_to_json(statistics->drops[i]));
  return object;
}

static json_int_t events_of(const json_t *row) {
  return json_integer_value(json_object_get(row, "events"));
}

/* Keeps the rows in order of their events. On failure releases them, and makes them NULL. */
static void add_row(json_t **rows, json_t *row) {
  size_t place = json_array_size(*rows);
  while (place > 0 && events_of(json_array_get(*rows, place - 1)) < events_of(row))
    place--;
  if (json_array_insert_new(*rows, place, row) == 0)
    return;
  json_decref(*rows);
  *rows = NULL;
}

static json_t *messages_to_json(const struct statistics *statistics, const struct schema *schema) {
  json_t *rows = json_array();
  for (size_t i = 0; i < schema->message_count; i++) {
    const struct message *message = schema->messages[i];
    const struct message_counts *counts = &statistics->messages[i];
    if (counts->events > 0)
      add_row(&rows, json_pack("{s:s++, s:I, s:I, s:I}", "message", message->protocol->name, ".",
                               message->name, "events", (json_int_t)counts->events, "sent",
                               (json_int_t)counts->sent, "dropped", (json_int_t)counts->dropped));
  }
  return rows;
}

static json_t *classes_to_json(const struct statistics *statistics, const struct schema *schema) {
  json_t *rows = json_array();
  for (size_t i = 0; i < schema->protocol_count; i++) {
    const struct class_counts *counts = &statistics->classes[i];
    if (counts->events + counts->actors > 0)
      add_row(&rows, json_pack("{s:s, s:I, s:I}", "class", schema->protocols[i]->name, "events",
                               (json_int_t)counts->events, "created", (json_int_t)counts->actors));
  }
  return rows;
}

static json_t *busiest_to_json(struct statistics *statistics) {
  json_t *rows = json_array();
  for (size_t i = 0; i < BUSIEST_SHOWN && statistics->busiest[i]; i++) {
    const struct role *role = statistics->busiest[i];
    add_row(&rows, json_pack("{s:o, s:I}", "actor", role_to_json(&statistics->writer, role),
                             "events", (json_int_t)role->mark));
  }
  return rows;
}

/* The size of the file says nothing of a part of it. */
static void add_size(json_t **object, const struct statistics *statistics,
                     const struct showing *showing) {
  if (showing->is_filtered || showing->is_interrupted)
    return;
  const uint64_t size = vd__reader_size(showing->reader);
  json_add(object, "bytes", count_to_json(size));
  if (statistics->events > 0) {
    const uint64_t hundredths = (100 * size + statistics->events / 2) / statistics->events;
    json_add(object, "bytes_per_event", json_real((double)hundredths / 100));
  }
}

static json_t *statistics_to_json(struct statistics *statistics, const struct showing *showing) {
  const struct schema *schema = showing->declarations->schema;
  json_t *object = summary_to_json(showing, statistics->events);
  if (statistics->first_tick != UNTIMED)
    json_add(&object, "seconds",
             json_real((double)(statistics->last_tick - statistics->first_tick) / VD_SECONDS(1)));
  add_size(&object, statistics, showing);
  json_add(&object, "most_in_flight", count_to_json(statistics->most_in_flight));
  if (statistics->most_in_flight > 0)
    json_add(&object, "most_in_flight_at", count_to_json(statistics->most_in_flight_at));
  json_add(&object, "drops", drops_to_json(statistics));
  json_add(&object, "verbs", verbs_to_json(statistics));
  json_add(&object, "messages", messages_to_json(statistics, schema));
  json_add(&object, "classes", classes_to_json(statistics, schema));
  json_add(&object, "actors", busiest_to_json(statistics));
  return object;
}

static bool end(struct show_view *view, const struct showing *showing) {
  struct statistics *statistics = statistics_of(view);
  json_t *object = statistics_to_json(statistics, showing);
  if (statistics->is_json || !object)
    return json_write(&statistics->writer, showing, "", object, "\n");
  print_statistics(&statistics->writer.output, object);
  json_decref(object);
  return showing_write(showing, &statistics->writer.output);
}

static void free_statistics(struct show_view *view) {
  struct statistics *statistics = statistics_of(view);
  for (size_t i = 0; i < BUSIEST_SHOWN; i++)
    role_release(statistics->busiest[i]);
  json_writer_free(&statistics->writer);
  free(statistics->messages);
  free(statistics->classes);
  free(statistics);
}

struct show_view *statistics_view(bool is_json) {
  struct statistics *statistics = malloc(sizeof *statistics);
  if (!statistics)
    return NULL;
  *statistics = (struct statistics){
      .view = {.begin = begin, .event = count, .end = end, .free = free_statistics},
      .is_json = is_json,
      .first_tick = UNTIMED,
  };
  return &statistics->view;
}
