/* The views of a trace as JSON. */
#include "tools/show/export.h"

#include <stdlib.h>

#include "tools/input/vocabulary.h"
#include "tools/show/to_json.h"

struct export {
  struct show_view view;
  struct json_writer writer;
  bool shows_ticks;
  uint64_t event_count;
  uint64_t tick_count;
};

static struct export *export_of(struct show_view *view) {
  return CONTAINER_OF(view, struct export, view);
}

static bool write_line(struct show_view *view, const struct showing *showing, json_t *line) {
  return json_write(&export_of(view)->writer, showing, "", line, "\n");
}

static json_t *declarations_to_json(const struct showing *showing) {
  struct text text = {0};
  vd__schema_print(&text, showing->declarations->schema, NULL);
  json_t *string = text.failed ? NULL : json_string(vd__text_string(&text));
  vd__text_free(&text);
  return string;
}

static bool write_between(struct export *export, const struct showing *showing, const char *before,
                          const struct event *event, const char *after) {
  if (event->verb == VERB_TICK)
    export->tick_count++;
  else
    export->event_count++;
  struct json_row row;
  event_to_row(&export->writer, showing, event, &row);
  return json_write_row(&export->writer, showing, before, &row, after);
}

static bool write_header(struct show_view *view, const struct showing *showing) {
  json_t *line = json_pack("{s:i, s:o}", EXPORT_KEY, EXPORT_VERSION, "declarations",
                           declarations_to_json(showing));
  if (!vd__reader_has_beginning(showing->reader))
    json_add(&line, "lacks_beginning", json_true());
  return write_line(view, showing, line);
}

static bool write_event(struct show_view *view, const struct showing *showing,
                        struct event *event) {
  return write_between(export_of(view), showing, "", event, "\n");
}

static bool write_end(struct show_view *view, const struct showing *showing) {
  const struct export *export = export_of(view);
  const enum export_ending ending = showing->is_filtered ? EXPORT_FILTERED
                                    : showing->why_cut   ? EXPORT_CUT
                                                         : EXPORT_COMPLETE;
  json_t *line =
      json_pack("{s:s, s:I, s:I}", "end", ending_words[ending], "events",
                (json_int_t) export->event_count, "ticks", (json_int_t) export->tick_count);
  if (showing->why_cut)
    json_add(&line, "reason", json_string(showing->why_cut));
  if (ending != EXPORT_FILTERED)
    json_add(&line, "longest",
             integer_to_json(showing->is_interrupted ? VD_FOREVER
                                                     : vd__reader_longest(showing->reader)));
  return write_line(view, showing, line);
}

/* A trace may not fit in memory, so the object around its events is written piece by piece. */
static bool open_array(struct show_view *view, const struct showing *showing) {
  struct text *output = &export_of(view)->writer.output;
  vd__text_add(output, "{\"trace\":[");
  return showing_write(showing, output);
}

static bool write_item(struct show_view *view, const struct showing *showing, struct event *event) {
  struct export *export = export_of(view);
  if (event->verb == VERB_TICK && !export->shows_ticks)
    return true;
  const char *separator = export->event_count + export->tick_count > 0 ? "," : "";
  return write_between(export, showing, separator, event, "");
}

static bool close_array(struct show_view *view, const struct showing *showing) {
  struct export *export = export_of(view);
  json_t *summary = summary_to_json(showing, export->event_count);
  export->writer.is_embedding = true;
  return json_write(&export->writer, showing, "],", summary, "}\n");
}

static bool write_declarations(struct show_view *view, const struct showing *showing) {
  view->has_enough = true;
  return write_line(
      view, showing,
      json_pack("{s:s, s:o}", "verdict", "pass", "declarations", declarations_to_json(showing)));
}

static void free_export(struct show_view *view) {
  json_writer_free(&export_of(view)->writer);
  free(export_of(view));
}

static struct show_view *create(struct show_view view, bool shows_ticks) {
  struct export *export = malloc(sizeof *export);
  if (!export)
    return NULL;
  *export = (struct export){.view = view, .shows_ticks = shows_ticks};
  export->view.free = free_export;
  return &export->view;
}

struct show_view *export_view(void) {
  return create((struct show_view){.begin = write_header, .event = write_event, .end = write_end},
                true);
}

struct show_view *json_listing_view(bool shows_ticks) {
  return create((struct show_view){.begin = open_array, .event = write_item, .end = close_array},
                shows_ticks);
}

struct show_view *json_declarations_view(void) {
  return create((struct show_view){.begin = write_declarations}, false);
}
