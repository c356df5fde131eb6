/* Reads a CSV or JSON Lines log as the events that a unit declares. */
#include "tools/logs/log.h"

#include <stdalign.h>
#include <stdlib.h>

#include "tools/logs/csv_decoder.h"
#include "tools/logs/json_decoder.h"
#include "tools/logs/sorter.h"
#include "tools/out_of_memory.h"

struct log {
  struct catalogue catalogue;
  struct csv_decoder csv;
  struct json_decoder json;

  /* The second thread reads what is above for each record, and none of what changes here. */
  struct {
    alignas(CACHE_LINE) struct pipeline *pipeline;
    const struct batch *batch;
    char *next; /* in the batch's records */
    char *end;
    char *next_peeked; /* likewise, while there have been more peeks than events */
    uint64_t given_count;
    uint64_t peeked_count; /* counting those that were given without a peek */
    struct skipped skipped;
    size_t warning_count;
    struct sorter sorter;
    bool is_sorted;
    size_t next_sorted;
    struct text *error;
  };
};

static bool start(struct log *log, struct lines *lines) {
  const bool is_json = log->catalogue.options.format == LOG_JSON_LINES;
  struct decoder *decoder = is_json ? &log->json.decoder : &log->csv.decoder;
  if (is_json)
    json_decoder_open(&log->json, &log->catalogue);
  else if (!csv_decoder_open(&log->csv, &log->catalogue))
    return fail_for_memory(log->error);
  decoder->has_secrets = log->catalogue.has_secrets;
  log->pipeline = pipeline_open(lines, decoder);
  return log->pipeline || fail_for_memory(log->error);
}

struct log *log_open(struct lines *lines, const struct unit *unit,
                     const struct log_options *options, struct text *error) {
  struct log *log = aligned_alloc(alignof(struct log), sizeof *log);
  if (!log) {
    fail_for_memory(error);
    return NULL;
  }
  *log = (struct log){.sorter.catalogue = &log->catalogue, .error = error};
  if (catalogue_open(&log->catalogue, unit, options, error) && start(log, lines))
    return log;
  log_close(log);
  return NULL;
}

static NOINLINE enum log_status take_batch(struct log *log) {
  if (log->batch && batch_has_failed(log->batch)) {
    vd__text_add(log->error, vd__text_string(&log->batch->error));
    return LOG_FAILED;
  }
  if (log->batch && log->batch->is_last)
    return LOG_ENDED;
  log->batch = pipeline_next(log->pipeline);
  log->next = log->batch->records.items;
  log->end = log->next ? log->next + log->batch->records.count : NULL;
  return LOG_EVENT;
}

static void warn_if_misspelt(struct log *log, const char *name, uint64_t line) {
  enum { WARNINGS_LIMIT = 5 };
  const struct unit *unit = log->catalogue.unit;
  for (size_t i = 0; i < unit->event_count && log->warning_count < WARNINGS_LIMIT; i++) {
    if (!is_spelled_like(name, unit->events[i].label))
      continue;
    struct text message = {0};
    quote_briefly(&message, name, strlen(name));
    vd__text_printf(&message, " is skipped, since it is not spelled exactly as the event `%s` is",
                    unit->events[i].name);
    batch_warn(log->batch, line, &message);
    log->warning_count++;
  }
}

/* What stands in the place of a name may be a whole row, or a cell of the wrong column. */
static const char *show_skipped(const struct log *log, const char *name) {
  return log->catalogue.has_secrets && *name ? "…" : name;
}

/* Records are often in the other core's cache. */
static ALWAYS_INLINE void fetch_ahead(const struct log *log) {
  enum { DISTANCE = 64 * CACHE_LINE, SPAN = 3 * CACHE_LINE };
  if (log->end - log->next > DISTANCE + SPAN)
    for (size_t at = 0; at < SPAN; at += CACHE_LINE)
      __builtin_prefetch(log->next + DISTANCE + at);
}

static ALWAYS_INLINE enum log_status take_in_order(struct log *log, struct record **taken) {
  for (;;) {
    while (UNLIKELY(log->next == log->end)) {
      const enum log_status status = take_batch(log);
      if (status != LOG_EVENT)
        return status;
    }
    struct record *record = *taken = (void *)log->next;
    log->next += record->size;
    fetch_ahead(log);
    if (LIKELY(record->message))
      return LOG_EVENT;
    const char *name;
    memcpy(&name, record->payload, sizeof name);
    if (!name)
      skipped_free(&log->skipped);
    else if (skipped_add(&log->skipped, name, show_skipped(log, name), record->line))
      warn_if_misspelt(log, name, record->line);
  }
}

static enum log_status sort(struct log *log) {
  enum log_status status;
  for (struct record *record; (status = take_in_order(log, &record)) == LOG_EVENT;) {
    if (!sorter_add(&log->sorter, record)) {
      fail_for_memory(log->error);
      vd__text_add(log->error, ", since --sort-by holds the whole log");
      return LOG_FAILED;
    }
  }
  if (status == LOG_ENDED)
    sorter_sort(&log->sorter);
  log->is_sorted = true;
  return status;
}

static NOINLINE enum log_status take_sorted(struct log *log, struct record **taken) {
  if (!log->is_sorted && sort(log) == LOG_FAILED)
    return LOG_FAILED;
  if (log->next_sorted == log->sorter.entries.count)
    return LOG_ENDED;
  *taken = log->sorter.entries.items[log->next_sorted++].record;
  return LOG_EVENT;
}

enum log_status log_next(struct log *log, struct event *event) {
  struct record *record;
  const enum log_status status =
      log->catalogue.sort_field ? take_sorted(log, &record) : take_in_order(log, &record);
  if (status == LOG_EVENT) {
    record_describe(record, event);
    log->given_count++;
  }
  return status;
}

bool log_peek(struct log *log, size_t distance, struct event *event) {
  if (log->peeked_count <= log->given_count) {
    log->peeked_count = log->given_count;
    log->next_peeked = log->next;
  }
  while (log->peeked_count - log->given_count < distance && log->next_peeked != log->end) {
    struct record *record = (void *)log->next_peeked;
    log->next_peeked += record->size;
    if (record->message) {
      record_describe(record, event);
      log->peeked_count++;
      return true;
    }
  }
  return false;
}

void log_print_place_of_names(const struct log *log, struct text *out) {
  const struct columns *columns = &log->csv.columns;
  const bool is_json = log->catalogue.options.format == LOG_JSON_LINES;
  const char *title = is_json ? log->catalogue.name_key : log->catalogue.options.name_from;
  if (columns->name_column < columns->title_count)
    title = columns->titles[columns->name_column];
  vd__text_add(out, is_json ? "the key " : title ? "the column " : "the first column");
  if (title)
    quote_briefly(out, title, strlen(title));
}

struct skipped *log_skipped(struct log *log) {
  return &log->skipped;
}

void log_close(struct log *log) {
  pipeline_close(log->pipeline);
  sorter_free(&log->sorter);
  skipped_free(&log->skipped);
  csv_decoder_free(&log->csv);
  catalogue_free(&log->catalogue);
  free(log);
}
