/* Splits a record of CSV into cells, through libcsv. It is given one line at a time, since it has
 * no notion of where it is. */
#include "tools/logs/row.h"

#include <stdlib.h>

/* Without strictness, text after a closing quote would open the cell again, and it would swallow
 * the lines that follow. */
enum { LENIENT = CSV_REPALL_NL, STRICT = CSV_REPALL_NL | CSV_STRICT };

/* The batch's cells start as a copy of its text, and a record's cells take its place there: none is
 * longer than its text, and its terminator stands for its separator. So a cell with no quotes or
 * padding in its row is in place already. */
static void add_cell_in_place(void *text, size_t length, void *context) {
  (void)text;
  struct row *row = context;
  char *place = row->stored;
  row->stored += length + 1;
  row->cells.items[row->cells.count++] = (struct cell){place, length};
  place[length] = '\0';
}

static void add_cell(void *text, size_t length, void *context) {
  memcpy(((struct row *)context)->stored, text, length);
  add_cell_in_place(text, length, context);
}

static void end_row(int terminator, void *context) {
  (void)terminator;
  ((struct row *)context)->has_ended = true;
}

bool row_open(struct row *row, struct batch *batch) {
  enum { BUFFER_STEP = 16 * 1024 };
  *row = (struct row){.batch = batch};
  csv_init(&row->parser, STRICT);
  csv_set_blk_size(&row->parser, BUFFER_STEP);
  if (!ARRAY_RESERVE(&batch->cells, batch->text.count))
    return batch_fail_for_memory(batch);
  if (batch->text.count > 0)
    memcpy(batch->cells.items, batch->text.items, batch->text.count);
  return true;
}

void row_close(struct row *row) {
  csv_free(&row->parser);
  free(row->cells.items);
}

/* Returns where it had to stop, which is `end` if all is well. A quote inside an unquoted cell, as
 * in 5" disk, can only be text, so strictness is lifted for it. */
static ALWAYS_INLINE const char *feed(struct csv_parser *parser, const char *at, const char *end,
                                      void (*on_cell)(void *, size_t, void *),
                                      void (*on_row)(int, void *), void *context) {
  for (;; at++) {
    at += csv_parse(parser, at, (size_t)(end - at), on_cell, on_row, context);
    if (LIKELY(at == end) || parser->quoted || csv_error(parser) != CSV_EPARSE)
      return at;
    csv_set_opts(parser, LENIENT);
    csv_parse(parser, at, 1, on_cell, on_row, context);
    csv_set_opts(parser, STRICT);
  }
}

static void count_cell(void *text, size_t length, void *count) {
  (void)text;
  (void)length;
  ++*(size_t *)count;
}

/* Where a cell is written, without its padding. It is found by splitting the record again. */
static struct line locate(const struct row *row, size_t column) {
  struct csv_parser parser;
  csv_init(&parser, STRICT);
  csv_set_delim(&parser, (unsigned char)row->separator);
  struct line cell = {row->line.start, row->line.start};
  size_t count = 0;
  for (const char *at = cell.start; at < row->next && count <= column; at++) {
    const size_t before = count;
    feed(&parser, at, at + 1, count_cell, NULL, &count);
    cell.end = at;
    if (count > before && count <= column)
      cell.start = at + 1 < row->next ? at + 1 : at;
  }
  csv_free(&parser);
  while (cell.start < cell.end && (*cell.start == ' ' || *cell.start == '\t'))
    cell.start++;
  return cell;
}

static enum split give_up(struct row *row, const char *place, const char *fault) {
  csv_fini(&row->parser, NULL, NULL, NULL);
  row->fault = fault;
  row->fault_place = place;
  return fault ? SPLIT_MALFORMED : SPLIT_UNFINISHED;
}

static enum split give_up_on_open_cell(struct row *row, const char *fault) {
  return give_up(row, locate(row, row->cells.count).start, fault);
}

static enum split split_further_lines(struct row *row) {
  const struct batch *batch = row->batch;
  for (; !row->has_ended; row->line_count++) {
    const char *start = row->next;
    if (start == batch_end(batch) && !batch->is_last)
      return give_up(row, NULL, NULL);
    if (start == batch_end(batch))
      return give_up_on_open_cell(row, "this quote is never closed");
    const char *end = (const char *)rawmemchr(start, '\n') + 1;
    if (end > batch->first_nul)
      return give_up(row, batch->first_nul, "a log is UTF-8 text, but here is a NUL byte");
    if (end - row->line.start > RECORD_SIZE_LIMIT + 1)
      return give_up_on_open_cell(row, "this quote is not closed within a record's limit, 1 MiB");
    if (!ARRAY_RESERVE(&row->cells, (size_t)(end - start)))
      return give_up(row, start, "out of memory");
    if (feed(&row->parser, start, end, add_cell, end_row, row) != end)
      return give_up_on_open_cell(row, "this quote is not closed on its line, and the next quote "
                                       "does not end a cell");
    row->next = end;
  }
  return SPLIT_DONE;
}

static ALWAYS_INLINE char *place_of(const struct row *row, const char *text) {
  return row->batch->cells.items + (text - row->batch->text.items);
}

static ALWAYS_INLINE const char *split_first_line(struct row *row,
                                                  void (*on_cell)(void *, size_t, void *)) {
  row->cells.count = 0;
  row->stored = place_of(row, row->line.start);
  row->has_ended = false;
  return feed(&row->parser, row->line.start, row->next, on_cell, end_row, row);
}

static NOINLINE enum split split_by_copying(struct row *row) {
  const char *stop = split_first_line(row, add_cell);
  if (stop == row->next)
    return split_further_lines(row);
  return give_up(row, stop,
                 csv_error(&row->parser) == CSV_EPARSE
                     ? "the cell goes on after its closing quote; inside quotes, write \" as \"\""
                     : "out of memory");
}

/* If the cells add up to the line, libcsv took nothing out of it. Where it did, it will again. */
static ALWAYS_INLINE bool split_in_place(struct row *row) {
  split_first_line(row, add_cell_in_place);
  if (LIKELY(row->stored == place_of(row, row->next)) || (row->has_ended && !row->cells.count))
    return true;
  csv_fini(&row->parser, NULL, NULL, NULL);
  row->copies_cells = true;
  return false;
}

enum split row_split(struct row *row, char separator) {
  if (UNLIKELY(row->separator != separator)) {
    csv_set_delim(&row->parser, (unsigned char)separator);
    row->copies_cells |= row->separator != 0; /* the last try left its terminators */
    row->separator = separator;
  }
  row->line_count = 1;
  row->next = row->line.end + 1;
  if (!ARRAY_RESERVE(&row->cells, (size_t)(row->next - row->line.start)))
    return give_up(row, row->line.start, "out of memory");
  const enum split split =
      !row->copies_cells && split_in_place(row) ? SPLIT_DONE : split_by_copying(row);
  size_t filled_count = row->cells.count;
  while (filled_count > 0 && row->cells.items[filled_count - 1].length == 0)
    filled_count--;
  row->filled_count = filled_count;
  return split;
}

bool row_fail(const struct row *row, size_t column, struct text *message) {
  const struct line cell = locate(row, column);
  return batch_fail_with(row->batch, cell.start, (size_t)(cell.end - cell.start), message);
}
