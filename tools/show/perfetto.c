/* The view of a trace in the JSON trace event format.
 *
 * A top-level component is a process, and an actor a thread. A turn is a slice that is written when
 * it ends, and any other event is a short one. A flow joins two slices that share a `bind_id`. */
#include "tools/show/perfetto.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/out_of_memory.h"
#include "tools/show/timeline.h"
#include "tools/show/to_json.h"

/* A role's mark is the id of its process, once its track has been named. */
enum { STRANGERS_PROCESS = 1 << 30 };

/* What a flow carries. With a key, this makes its id. */
enum flow_kind { FLOW_MESSAGE, FLOW_ANSWER, FLOW_BIRTH, FLOW_KINDS };

/* That of a turn is short until the turn is known to end. */
struct slice {
  const char *category;
  json_t *name;
  uint64_t process;
  uint64_t thread;
  uint64_t start;
  uint64_t length;
  const char *flow_direction; /* or NULL */
  uint64_t flow_id;
  int precision; /* that the floats in it need */
  size_t event_count;
  enum verb verbs[2]; /* a turn has its first event and its `done` */
  struct json_row events[2];
};

struct perfetto {
  struct show_view view;
  struct json_writer writer;
  struct timeline timeline;
  struct table turns;             /* the slices of the open ones, by actor */
  struct table flows[FLOW_KINDS]; /* that have begun and not ended: from a key to an id */
  struct table strangers;         /* the actors with no role whose tracks have been named */
  uint64_t latest;                /* the time of the last event */
  bool has_items;
};

/* One event, while it is being written. */
struct step {
  struct perfetto *perfetto;
  const struct showing *showing;
  const struct event *event;
  vd_ref actor;
  uint64_t process;
  uint64_t thread;
  uint64_t time;
  uint64_t length; /* of a short slice */
};

static struct perfetto *perfetto_of(struct show_view *view) {
  return CONTAINER_OF(view, struct perfetto, view);
}

static const char *next_separator(struct perfetto *perfetto) {
  const char *separator = perfetto->has_items ? ",\n" : "\n";
  perfetto->has_items = true;
  return separator;
}

static bool write_item(struct perfetto *perfetto, const struct showing *showing, json_t *item) {
  return json_write(&perfetto->writer, showing, next_separator(perfetto), item, "");
}

static bool write_name(const struct step *step, const char *kind, uint64_t thread, json_t *name) {
  return write_item(step->perfetto, step->showing,
                    json_pack("{s:s, s:s, s:I, s:I, s:{s:o}}", "ph", "M", "name", kind, "pid",
                              (json_int_t)step->process, "tid", (json_int_t)thread, "args", "name",
                              name));
}

static bool name_thread(const struct step *step, uint64_t thread, vd_ref actor) {
  return write_name(step, "thread_name", thread,
                    path_to_json(&step->perfetto->writer, step->showing->cast, actor));
}

static bool find_stranger_track(struct step *step) {
  struct table *strangers = &step->perfetto->strangers;
  const struct table_entry *known = table_find(strangers, step->actor.id);
  step->process = STRANGERS_PROCESS;
  step->thread = known ? known->number : STRANGERS_PROCESS + 1 + strangers->count;
  if (known || vd_ref_is_null(step->actor))
    return true;
  if (!vd__table_put_number(strangers, step->actor.id, step->thread))
    return fail_for_memory(step->showing->error);
  return (strangers->count > 1 ||
          write_name(step, "process_name", step->process, json_string("actors with no path"))) &&
         name_thread(step, step->thread, step->actor);
}

static bool name_process(const struct step *step, struct role *top) {
  json_t *name = role_to_json(&step->perfetto->writer, top);
  top->mark = step->process;
  json_incref(name);
  const bool is_process_named = write_name(step, "process_name", step->process, name);
  return write_name(step, "thread_name", step->process, name) && is_process_named;
}

static bool find_track(struct step *step) {
  struct role *role = cast_find(step->showing->cast, step->actor);
  if (!role)
    return find_stranger_track(step);
  step->process = role->top->serial + 1;
  step->thread = role->serial + 1;
  if (!role->top->mark && !name_process(step, role->top))
    return false;
  if (role->mark)
    return true;
  role->mark = step->process;
  return name_thread(step, step->thread, step->actor);
}

static json_t *microseconds(uint64_t nanoseconds) {
  return json_real((double)nanoseconds / 1000);
}

/* It takes over `name`. */
static void begin_slice(const struct step *step, struct slice *slice, const char *category,
                        json_t *name) {
  slice->category = category;
  slice->name = name;
  slice->process = step->process;
  slice->thread = step->thread;
  slice->start = step->time;
  slice->length = step->length;
  slice->flow_direction = NULL;
  slice->precision = step->perfetto->writer.precision;
  slice->event_count = 0;
}

static void add_event(const struct step *step, struct slice *slice) {
  struct json_writer *writer = &step->perfetto->writer;
  slice->verbs[slice->event_count] = step->event->verb;
  event_to_row(writer, step->showing, step->event, &slice->events[slice->event_count++]);
  slice->precision = MAX(slice->precision, writer->precision);
}

static void clear_slice(struct slice *slice) {
  json_decref(slice->name);
  for (size_t i = 0; i < slice->event_count; i++)
    json_row_clear(&slice->events[i]);
}

/* An event goes under its verb, since a viewer merges the arguments at the two ends of a flow. */
static bool write_slice(struct perfetto *perfetto, const struct showing *showing,
                        const struct slice *slice) {
  struct json_writer *writer = &perfetto->writer;
  struct json_row arguments;
  struct json_row row;
  arguments.count = row.count = 0;
  for (size_t i = 0; i < slice->event_count; i++)
    json_row_add_row(&arguments, vd__verb_name(slice->verbs[i]), &slice->events[i]);
  json_row_add_repeated(&row, "ph", name_to_json(writer, "X"));
  json_row_add_repeated(&row, "cat", name_to_json(writer, slice->category));
  json_row_add(&row, "name", json_incref(slice->name));
  json_row_add_integer(&row, "pid", (int64_t)slice->process);
  json_row_add_integer(&row, "tid", (int64_t)slice->thread);
  json_row_add(&row, "ts", microseconds(slice->start));
  json_row_add(&row, "dur", microseconds(slice->length));
  json_row_add_row(&row, "args", &arguments);
  if (slice->flow_direction) {
    json_row_add(&row, "bind_id", json_sprintf("0x%" PRIx64, slice->flow_id));
    json_row_add_repeated(&row, slice->flow_direction, json_true());
  }
  writer->precision = MAX(writer->precision, slice->precision);
  return json_write_row(writer, showing, next_separator(perfetto), &row, "");
}

static json_t *name_of(const struct event *event) {
  const char *verb = vd__verb_name(event->verb);
  if (event->verb == VERB_REACT)
    return json_string(event->message->name);
  if (event->message)
    return json_sprintf("%s %s", verb, event->message->name);
  return event->verb == VERB_CREATE ? json_sprintf("%s %s", verb, event->protocol->name)
                                    : json_string(verb);
}

static bool begin_flow(const struct step *step, struct slice *slice, enum flow_kind kind,
                       uint64_t key) {
  slice->flow_direction = "flow_out";
  slice->flow_id = step->event->number;
  return vd__table_put_number(&step->perfetto->flows[kind], key, slice->flow_id) ||
         fail_for_memory(step->showing->error);
}

/* A flow whose beginning was not selected is left out. */
static void end_flow(const struct step *step, struct slice *slice, enum flow_kind kind,
                     uint64_t key) {
  struct table *flows = &step->perfetto->flows[kind];
  const struct table_entry *flow = table_find(flows, key);
  if (!flow)
    return;
  slice->flow_direction = "flow_in";
  slice->flow_id = flow->number;
  vd__table_remove(flows, key);
}

/* Either way, clear_slice follows. */
static bool slice_event(const struct step *step, struct slice *slice, const char *category) {
  const struct event *event = step->event;
  begin_slice(step, slice, category, name_of(event));
  add_event(step, slice);
  const bool is_answer = event->verb == VERB_REPLY || event->verb == VERB_BREAK;
  if (event->verb == VERB_EMIT)
    return begin_flow(step, slice, FLOW_MESSAGE, event->passage->stamp);
  if (is_answer && event->mode != SEND_PLAIN)
    return begin_flow(step, slice, FLOW_ANSWER, event->passage->stamp);
  if (event->verb == VERB_CREATE && !creates_for_host(event))
    return begin_flow(step, slice, FLOW_BIRTH, event->to.id);
  if (event->verb == VERB_REACT || event->verb == VERB_DROP)
    end_flow(step, slice, FLOW_MESSAGE, event->passage->stamp);
  else if (event->verb == VERB_RESUME)
    end_flow(step, slice, FLOW_ANSWER, event->origin);
  return true;
}

static bool write_short_slice(const struct step *step) {
  struct slice slice;
  const bool is_written =
      slice_event(step, &slice, "event") && write_slice(step->perfetto, step->showing, &slice);
  clear_slice(&slice);
  return is_written;
}

static void free_turn(struct slice *turn) {
  if (turn)
    clear_slice(turn);
  free(turn);
}

/* Frees it too. Takes NULL. */
static bool write_turn(struct perfetto *perfetto, const struct showing *showing,
                       struct slice *turn) {
  const bool is_written = !turn || write_slice(perfetto, showing, turn);
  free_turn(turn);
  return is_written;
}

static struct slice *take_turn(const struct step *step) {
  return vd__table_remove(&step->perfetto->turns, step->actor.id);
}

/* It takes over the turn. */
static bool keep_turn(const struct step *step, struct slice *turn) {
  struct slice *unfinished = take_turn(step);
  if (vd__table_put(&step->perfetto->turns, step->actor.id, turn))
    return write_turn(step->perfetto, step->showing, unfinished);
  free_turn(turn);
  free_turn(unfinished);
  return fail_for_memory(step->showing->error);
}

static bool begin_turn(const struct step *step) {
  struct slice *turn = malloc(sizeof *turn);
  if (!turn)
    return fail_for_memory(step->showing->error);
  const bool is_made = slice_event(step, turn, "turn");
  return keep_turn(step, turn) && is_made;
}

/* No event marks the start of `init`, so it begins just before the first that is in it. */
static bool begin_init(const struct step *step) {
  struct slice *turn = malloc(sizeof *turn);
  if (!turn)
    return fail_for_memory(step->showing->error);
  begin_slice(step, turn, "turn", json_string("init"));
  turn->start--;
  turn->length = 1;
  end_flow(step, turn, FLOW_BIRTH, step->actor.id);
  return keep_turn(step, turn);
}

static bool end_turn(const struct step *step, struct slice *turn) {
  turn->length = step->time + step->length - turn->start;
  add_event(step, turn);
  return write_turn(step->perfetto, step->showing, turn);
}

static bool begins_turn(const struct step *step) {
  if (!opens_turn(step->event->verb) || ref_slot(step->actor) == ref_slot(REF_HOST))
    return false;
  const struct role *role = cast_find(step->showing->cast, step->actor);
  return !role || !role->is_proxy;
}

static bool write_step(const struct step *step) {
  struct perfetto *perfetto = step->perfetto;
  const enum verb verb = step->event->verb;
  if (begins_turn(step)) /* so `init` is over, though its end may not have been shown */
    vd__table_remove(&perfetto->flows[FLOW_BIRTH], step->actor.id);
  const bool is_newborn = table_find(&perfetto->flows[FLOW_BIRTH], step->actor.id) != NULL;
  if (is_newborn && verb != VERB_DROP && !begin_init(step))
    return false;
  if (begins_turn(step))
    return begin_turn(step);
  struct slice *turn = verb == VERB_DONE || verb == VERB_STOP ? take_turn(step) : NULL;
  if (turn && verb == VERB_DONE)
    return end_turn(step, turn);
  return write_turn(perfetto, step->showing, turn) && write_short_slice(step);
}

static bool write_event(struct show_view *view, const struct showing *showing,
                        struct event *event) {
  if (event->verb == VERB_TICK || event->verb == VERB_ARRIVE)
    return true;
  struct perfetto *perfetto = perfetto_of(view);
  struct step step = {perfetto, showing, event, .actor = event_actor(event)};
  if (!timeline_place(&perfetto->timeline, event->number, &step.time, showing->error))
    return false;
  step.length = perfetto->timeline.stretch.step / 2;
  perfetto->latest = step.time;
  return find_track(&step) && write_step(&step);
}

/* An event that is not shown still ends its turn or its flow, which would otherwise be kept. */
static bool skip_event(struct show_view *view, const struct showing *showing,
                       const struct event *event) {
  struct perfetto *perfetto = perfetto_of(view);
  if (event->verb == VERB_REACT || event->verb == VERB_DROP)
    vd__table_remove(&perfetto->flows[FLOW_MESSAGE], event->passage->stamp);
  else if (event->verb == VERB_RESUME && event->origin != 0)
    vd__table_remove(&perfetto->flows[FLOW_ANSWER], event->origin);
  if (event->verb != VERB_DONE && event->verb != VERB_STOP)
    return true;
  vd__table_remove(&perfetto->flows[FLOW_BIRTH], event->to.id);
  return write_turn(perfetto, showing, vd__table_remove(&perfetto->turns, event->to.id));
}

/* A trace may not fit in memory, so the object around its items is written piece by piece. */
static bool begin(struct show_view *view, const struct showing *showing) {
  struct text *output = &perfetto_of(view)->writer.output;
  vd__text_add(output, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
  return showing_write(showing, output);
}

/* An instant of global scope is drawn across all tracks. */
static bool mark_cut(struct perfetto *perfetto, const struct showing *showing) {
  return write_item(perfetto, showing,
                    json_pack("{s:s, s:s, s:s+, s:o}", "ph", "i", "s", "g", "name",
                              "the trace is cut: ", showing->why_cut, "ts",
                              microseconds(perfetto->latest)));
}

static bool end(struct show_view *view, const struct showing *showing) {
  struct perfetto *perfetto = perfetto_of(view);
  TABLE_FOR_EACH (entry, &perfetto->turns)
    if (!write_slice(perfetto, showing, entry->value))
      return false;
  if (showing->why_cut && !mark_cut(perfetto, showing))
    return false;
  vd__text_add(&perfetto->writer.output, "\n]}\n");
  return showing_write(showing, &perfetto->writer.output);
}

static void free_perfetto(struct show_view *view) {
  struct perfetto *perfetto = perfetto_of(view);
  TABLE_FOR_EACH (entry, &perfetto->turns)
    free_turn(entry->value);
  vd__table_free(&perfetto->turns);
  for (size_t i = 0; i < FLOW_KINDS; i++)
    vd__table_free(&perfetto->flows[i]);
  vd__table_free(&perfetto->strangers);
  timeline_free(&perfetto->timeline);
  json_writer_free(&perfetto->writer);
  free(perfetto);
}

struct show_view *perfetto_view(uint64_t last_wanted) {
  struct perfetto *perfetto = calloc(1, sizeof *perfetto);
  if (!perfetto)
    return NULL;
  timeline_init(&perfetto->timeline, last_wanted);
  perfetto->view = (struct show_view){.survey = &perfetto->timeline.survey,
                                      .begin = begin,
                                      .event = write_event,
                                      .skip = skip_event,
                                      .end = end,
                                      .free = free_perfetto};
  return &perfetto->view;
}
