/* A run of whole lines of a log, and the records that they decode to. One thread at a time works on
 * a batch, and its memory is used again for a later one. */
#ifndef TOOLS_LOGS_BATCH_H
#define TOOLS_LOGS_BATCH_H

#include <string.h>

#include "base/arena.h"
#include "base/array.h"
#include "monitor/lang/instance/groundwork.h"

enum {
  RECORD_SIZE_LIMIT = 1 << 20,
  TEXT_SLACK = sizeof(uint64_t), /* zeroes after the text, so that it can be read by words */
};

#define NUL_FAULT                                                                              \
  "a log is UTF-8 text, but here is a NUL byte; convert it if it is UTF-16, or remove what a " \
  "crash left"

struct record {
  const struct message *message; /* NULL for an undeclared event, whose argument is its name */
  uint64_t line;
  uint32_t size;              /* with any groundwork, which follows the payload */
  uint32_t groundwork_offset; /* or 0 */
  instant time;               /* or UNTIMED */
  instant sort_time;          /* of the field that the log is sorted by, if that is a `time` */
  uint64_t payload[];         /* the struct that the event's fields describe */
};

struct batch {
  const char *log_name;
  bool has_secrets;      /* so that an error must not quote it */
  ARRAY(char) text;      /* terminated; each line ends in one \n */
  const char *first_nul; /* in `text`, or its end */
  uint64_t first_line;
  bool is_last;
  size_t unfinished; /* how much of the text's end is a record that later lines will finish */

  ARRAY(char) records; /* end to end */
  ARRAY(char) cells;   /* what the records of CSV point to */
  struct arena values; /* what those of JSON point to */
  struct text error;   /* what is wrong with the log after these records */
};

/* A part of some text, such as a line without its newline, a cell or a token. */
struct extent {
  const char *start;
  const char *end;
};

static inline size_t record_size(const struct message *message) {
  return sizeof(struct record) +
         (message ? align_up(message->parameters.size, sizeof(uint64_t)) : sizeof(const char *));
}

static inline bool batch_has_failed(const struct batch *batch) {
  return batch->error.length > 0 || batch->error.failed;
}

static inline const char *batch_end(const struct batch *batch) {
  return batch->text.items + batch->text.count;
}

/* Appends the start of what a log says to a message, escaped and in quotes. */
void quote_briefly(struct text *message, const char *text, size_t length);

/* What an error says in place of a value, in a log that has secrets. */
#define WITHHELD "something else"

/* Prints a warning about a line on standard error, and frees the message. */
void batch_warn(const struct batch *batch, uint64_t line, struct text *message);

/* Each of these ends the batch with an error, and returns false. */

/* The error points at `length` bytes of the text. Users' text in it must be escaped already. */
bool batch_fail(struct batch *batch, const char *place, size_t length, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* The same with a message that it then frees. */
bool batch_fail_with(struct batch *batch, const char *place, size_t length, struct text *message);

bool batch_fail_for_memory(struct batch *batch);

/* For a line that has a NUL byte, or is too long. */
bool batch_refuse_line(struct batch *batch, struct extent line);

/* The line of a batch at `start`, less any byte order mark, which each of several joined files may
 * have. */
static inline struct extent line_at(const char *start) {
  if (UNLIKELY(*start == '\xEF') && strncmp(start, "\xEF\xBB\xBF", 3) == 0)
    start += 3;
  return (struct extent){start, rawmemchr(start, '\n')};
}

/* The same for a log's. False, with an error, if it cannot be a record. */
static inline bool batch_line(struct batch *batch, const char *start, struct extent *line) {
  *line = line_at(start);
  return LIKELY(line->end < batch->first_nul && line->end - line->start <= RECORD_SIZE_LIMIT) ||
         batch_refuse_line(batch, *line);
}

/* Room for a record, which counts once it is kept. NULL, with an error, if memory ran out. */
static inline struct record *batch_begin_record(struct batch *batch, const struct message *message,
                                                uint64_t line) {
  if (!ARRAY_RESERVE(&batch->records, record_size(message) + GROUNDWORK_SIZE_BOUND)) {
    batch_fail_for_memory(batch);
    return NULL;
  }
  struct record *record = (void *)(batch->records.items + batch->records.count);
  *record = (struct record){
      .message = message, .line = line, .size = (uint32_t)record_size(message), .time = UNTIMED};
  return record;
}

static inline void batch_keep_record(struct batch *batch, const struct record *record) {
  batch->records.count += record->size;
}

/* Sets the parts of a VERB_LOG event that differ from one record to the next. */
static inline void record_describe(struct record *record, struct event *event) {
  event->message = record->message;
  event->arguments = record->payload;
  event->number = record->line;
  event->time = record->time;
  event->groundwork =
      record->groundwork_offset ? (void *)((char *)record + record->groundwork_offset) : NULL;
}

/* For a record that is filled in, and is yet to be kept. */
void record_lay_groundwork(struct record *record);

/* Records an undeclared event. `name` lasts as long as the batch, and is "" if there is none. */
bool batch_skip(struct batch *batch, const char *name, uint64_t line);

/* Records a header, as a skip whose name is NULL. What was skipped before it was a title. */
static inline bool batch_mark_header(struct batch *batch, uint64_t line) {
  return batch_skip(batch, NULL, line);
}

size_t count_lines(const char *start, const char *end);

/* Empties the batch, and keeps most of its memory. */
void batch_clear(struct batch *batch);
void batch_free(struct batch *batch);

#endif
