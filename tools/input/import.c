/* Reads the JSON Lines that `vedette show` exports. */
#include "tools/input/import.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/input/import_event.h"
#include "tools/input/vocabulary.h"
#include "tools/logs/json_line.h"
#include "tools/out_of_memory.h"
#include "tools/progress.h"

/* jansson counts the place of an error in an int. */
enum { LONGEST_LINE = 1 << 30, PROGRESS_STRIDE = 4096 };

struct import {
  struct line_source *source;
  struct text *error;
  struct unit *declarations;
  struct event_importer events;

  struct json_line line;
  struct extraction from;

  enum reader_status status;
  uint64_t event_count;
  uint64_t tick_count;
  instant time;
  vd_duration longest;
  struct text why_cut;
};

bool is_export_header(struct extent line) {
  static const char key[] = "\"" EXPORT_KEY "\"";
  const size_t length = (size_t)(line.end - line.start);
  if (!memmem(line.start, length, key, strlen(key)))
    return false;
  /* One that is damaged is still reported as what it is. */
  json_t *object = json_loadb(line.start, length, JSON_ALLOW_NUL, NULL);
  const bool is_header = object ? json_object_get(object, EXPORT_KEY) != NULL
                                : strncmp(line.start + 1, key, strlen(key)) == 0;
  json_decref(object);
  return is_header;
}

static bool parse_line(struct import *import) {
  json_decref(import->line.object);
  vd__arena_free(&import->from.values);
  import->line = (struct json_line){.batch = &import->source->batch, .line = import->source->line};
  if (!json_line_parse(&import->line))
    return false;
  import->from.object = import->line.object;
  import->from.key = NULL;
  return !import->line.is_mended ||
         extraction_fail(&import->from, "this line repeats a key, or has a number or an escape "
                                        "that no export has");
}

static void fail(struct import *import) {
  if (!batch_has_failed(&import->source->batch))
    json_line_fail(&import->line, import->from.key, &import->from.problem);
  vd__text_add(import->error, vd__text_string(&import->source->batch.error));
}

static bool take_header(struct import *import) {
  struct extraction *from = &import->from;
  uint64_t version;
  const char *text;
  if (!take_count(from, EXPORT_KEY, &version))
    return false;
  if (version != EXPORT_VERSION)
    return extraction_fail(from, "this release reads exports of version %d", EXPORT_VERSION);
  if (!take_flag(from, "lacks_beginning", &import->events.lacks_beginning) ||
      !take_string(from, "declarations", &text))
    return false;
  struct text diagnostic = {0};
  import->declarations = vd__unit_parse("(declarations)", text, strlen(text), NULL, &diagnostic);
  if (!import->declarations)
    extraction_fail(from, "the declarations cannot be loaded: %.*s",
                    (int)strcspn(vd__text_string(&diagnostic), "\n"), vd__text_string(&diagnostic));
  vd__text_free(&diagnostic);
  if (!import->declarations)
    return false;
  import->events.schema = import->declarations->schema;
  return import->declarations->spec_count == 0 ||
         extraction_fail(from, "the declarations include a spec");
}

struct import *import_open(struct line_source *source, struct text *error) {
  struct import *import = malloc(sizeof *import);
  if (!import) {
    fail_for_memory(error);
    return NULL;
  }
  *import = (struct import){
      .source = source, .error = error, .status = READER_EVENT, .longest = VD_FOREVER};
  if (parse_line(import) && take_header(import))
    return import;
  fail(import);
  import_free(import);
  return NULL;
}

static enum reader_status cut_at_gap(struct import *import) {
  vd__text_printf(&import->why_cut,
                  "the export lacks event %" PRIu64 ", so nothing from line %" PRIu64
                  " on is checked",
                  import->event_count + 1, import->source->number);
  return READER_CUT;
}

static enum reader_status cut(struct import *import, const char *clause) {
  vd__text_escape(&import->why_cut, clause, strlen(clause));
  return READER_CUT;
}

/* `count` is how many events a line says come before it. */
static enum reader_status take_place(struct import *import, uint64_t count) {
  if (count >= import->event_count)
    return count == import->event_count ? READER_EVENT : cut_at_gap(import);
  extraction_fail(&import->from, "this line is out of order, since it follows event %" PRIu64,
                  import->event_count);
  return READER_FAILED;
}

static enum reader_status take_event(struct import *import, struct event *event) {
  uint64_t number;
  if (!take_count(&import->from, "event", &number))
    return READER_FAILED;
  if (number == 0) {
    extraction_fail(&import->from, "events are numbered from 1");
    return READER_FAILED;
  }
  const enum reader_status status = take_place(import, number - 1);
  if (status != READER_EVENT)
    return status;
  if (!import_event(&import->events, &import->from, event))
    return READER_FAILED;
  event->number = ++import->event_count;
  if (number % PROGRESS_STRIDE == 0)
    progress_advance(import->source->lines.size, number);
  return READER_EVENT;
}

static enum reader_status take_tick(struct import *import, struct event *tick) {
  struct extraction *from = &import->from;
  uint64_t after;
  event_begin(tick, VERB_TICK, (vd_ref){0});
  if (!take_integer(from, "time", &tick->time))
    return READER_FAILED;
  if (tick->time < import->time || tick->time == NEVER) {
    extraction_fail(from, "this time is out of range, or before that of an earlier tick");
    return READER_FAILED;
  }
  import->time = tick->time;
  import->tick_count++;
  return take_count(from, "after", &after) ? take_place(import, after) : READER_FAILED;
}

/* Where ticks are missing, a deadline may have passed unseen. */
static enum reader_status take_end(struct import *import) {
  struct extraction *from = &import->from;
  unsigned ending;
  uint64_t events;
  uint64_t ticks;
  const char *reason;
  if (!take_word(from, "end", ending_words, &ending))
    return READER_FAILED;
  if (ending == EXPORT_FILTERED)
    return cut(import, "it was exported through a filter");
  if (!take_integer(from, "longest", &import->longest) || !take_count(from, "ticks", &ticks) ||
      !take_count(from, "events", &events))
    return READER_FAILED;
  const enum reader_status status = take_place(import, events);
  if (status != READER_EVENT)
    return status;
  if (ticks != import->tick_count)
    return cut(import, "the export does not have as many ticks as its last line says");
  if (ending == EXPORT_COMPLETE)
    return READER_COMPLETE;
  return take_string(from, "reason", &reason) ? cut(import, reason) : READER_FAILED;
}

static enum reader_status take_last_line(struct import *import) {
  struct line_source *source = import->source;
  const enum reader_status status = take_end(import);
  if (status != READER_FAILED && line_source_next(source, LONGEST_LINE))
    batch_fail(&source->batch, source->line.start, 0, "the export goes on after its end");
  return batch_has_failed(&source->batch) ? READER_FAILED : status;
}

/* Of an export's lines, only one that lacks its newline comes in the last batch. */
static enum reader_status take_line(struct import *import, struct event *event) {
  const struct batch *batch = &import->source->batch;
  if (!line_source_next(import->source, LONGEST_LINE))
    return batch_has_failed(batch)
               ? READER_FAILED
               : cut(import,
                     "the export has no last line, so it was shortened or is still being written");
  if (!parse_line(import))
    return batch->is_last && !import->line.object
               ? cut(import, "the export ends in the middle of a line")
               : READER_FAILED;
  if (has_member(&import->from, "end"))
    return take_last_line(import);
  const char *verb = json_string_value(json_object_get(import->line.object, "verb"));
  const bool is_tick = verb && strcmp(verb, vd__verb_name(VERB_TICK)) == 0;
  return is_tick ? take_tick(import, event) : take_event(import, event);
}

enum reader_status import_next(struct import *import, struct event *event) {
  if (import->status != READER_EVENT)
    return import->status;
  import->status = take_line(import, event);
  if (import->status == READER_FAILED)
    fail(import);
  return import->status;
}

const struct unit *import_declarations(const struct import *import) {
  return import->declarations;
}

bool import_has_beginning(const struct import *import) {
  return !import->events.lacks_beginning;
}

const char *import_why_cut(const struct import *import) {
  return vd__text_string(&import->why_cut);
}

vd_duration import_longest(const struct import *import) {
  return import->longest;
}

void import_free(struct import *import) {
  if (!import)
    return;
  json_decref(import->line.object);
  vd__arena_free(&import->from.values);
  vd__text_free(&import->from.problem);
  vd__text_free(&import->why_cut);
  event_importer_free(&import->events);
  vd__unit_free(import->declarations);
  free(import);
}
