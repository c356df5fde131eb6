/* Splits a record of CSV into cells. */
#ifndef TOOLS_LOGS_ROW_H
#define TOOLS_LOGS_ROW_H

#include <csv.h>

#include "tools/logs/batch.h"

/* Unquoted and unpadded. The text is terminated, and lasts as long as the batch. */
struct cell {
  const char *text;
  size_t length;
};

struct row {
  struct batch *batch;
  struct extent line; /* the record's first, which the caller sets */
  uint64_t number;    /* of that line, likewise */
  char separator;
  ARRAY(struct cell) cells;
  size_t filled_count; /* of cells, up to the last that is not empty */
  const char *next;    /* where the next record starts */
  size_t line_count;
  const char *fault; /* after SPLIT_MALFORMED, with the place that it is about */
  const char *fault_place;

  struct csv_parser parser;
  char *stored; /* where the next cell goes */
  bool has_ended;
  const char *next_quote; /* in the batch, from some earlier line on; or where its text stops */
};

enum split {
  SPLIT_DONE,
  SPLIT_UNFINISHED, /* a quoted cell goes on in the next batch */
  SPLIT_MALFORMED,
};

/* False, with an error in the batch, if memory ran out. It is closed either way. */
bool row_open(struct row *row, struct batch *batch);
void row_close(struct row *row);

/* Splits the record at `row->line`. That may be tried again with another separator. */
enum split row_split(struct row *row, char separator);

/* Ends the batch with an error that points at a cell, or after the last if there is no such cell.
 * Frees the message, and returns false. */
bool row_fail(const struct row *row, size_t column, struct text *message);

#endif
