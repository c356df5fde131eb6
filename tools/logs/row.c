/* Splits a record of CSV into cells. All that has a quote goes through libcsv, one line at a time,
 * since that has no notion of where it is. It spends 50 instructions on a byte, which is more than
 * the whole check may, so a line with no quote is simply cut at its separators. */
#include "tools/logs/row.h"

#include <endian.h>
#include <stdlib.h>

/* Without strictness, text after a closing quote would open the cell again, and it would swallow
 * the lines that follow. */
enum { LENIENT = CSV_REPALL_NL, STRICT = CSV_REPALL_NL | CSV_STRICT };

#define MEMORY_FAULT "the record does not fit in memory"

/* A record's cells go where its text would in a copy of the batch: none is longer
 * than its text, and its terminator stands for its separator. */
static void add_cell(void *text, size_t length, void *context) {
  struct row *row = context;
  char *place = memcpy(row->stored, text, length);
  place[length] = '\0';
  row->stored += length + 1;
  row->cells.items[row->cells.count++] = (struct cell){place, length};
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
  row->next_quote = strchrnul(batch->text.items, '"');
  return ARRAY_RESERVE(&batch->cells, batch->text.count + TEXT_SLACK) ||
         batch_fail_for_memory(batch);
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

static inline bool is_padding(char character) {
  return character == ' ' || character == '\t';
}

static void count_cell(void *text, size_t length, void *count) {
  (void)text;
  (void)length;
  ++*(size_t *)count;
}

/* Where a cell is written, without its padding. It is found by splitting the record again. */
static struct extent locate(const struct row *row, size_t column) {
  struct csv_parser parser;
  csv_init(&parser, STRICT);
  csv_set_delim(&parser, (unsigned char)row->separator);
  struct extent cell = {row->line.start, row->line.start};
  size_t count = 0;
  for (const char *at = cell.start; at < row->next && count <= column; at++) {
    const size_t before = count;
    feed(&parser, at, at + 1, count_cell, NULL, &count);
    cell.end = at;
    if (count > before && count <= column)
      cell.start = at + 1 < row->next ? at + 1 : at;
  }
  csv_free(&parser);
  while (cell.start < cell.end && is_padding(*cell.start))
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
      return give_up(row, batch->first_nul, NUL_FAULT);
    if (end - row->line.start > RECORD_SIZE_LIMIT + 1)
      return give_up_on_open_cell(row, "this quote is not closed within a record's limit, 1 MiB");
    if (!ARRAY_RESERVE(&row->cells, (size_t)(end - start)))
      return give_up(row, start, MEMORY_FAULT);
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

static NOINLINE enum split split_quoted(struct row *row) {
  row->cells.count = 0;
  row->stored = place_of(row, row->line.start);
  row->has_ended = false;
  const char *stop = feed(&row->parser, row->line.start, row->next, add_cell, end_row, row);
  if (stop == row->next)
    return split_further_lines(row);
  return give_up(row, stop,
                 csv_error(&row->parser) == CSV_EPARSE
                     ? "the cell goes on after its closing quote; inside quotes, write \" as \"\""
                     : MEMORY_FAULT);
}

/* The top bit of each byte that is zero. */
static inline uint64_t zero_bytes(uint64_t word) {
  const uint64_t low_bits = UINT64_C(0x7F7F7F7F7F7F7F7F);
  return ~(((word & low_bits) + low_bits) | word | low_bits);
}

/* The cell is read in `text`, since a load from its copy would wait for the store. */
static ALWAYS_INLINE struct cell cut_cell(const char *text, char *copy, size_t start, size_t end) {
  if (UNLIKELY((unsigned char)text[start] <= ' ' || (unsigned char)text[end - (end > 0)] <= ' ')) {
    while (start < end && is_padding(text[start]))
      start++;
    while (start < end && is_padding(text[end - 1]))
      end--;
  }
  copy[end] = '\0';
  return (struct cell){copy + start, end - start};
}

/* Copies the line a word at a time, and finds the separators in each word at once. */
static ALWAYS_INLINE void split_unquoted(struct row *row) {
  const char *const text = row->line.start;
  char *const copy = place_of(row, text);
  const size_t length = (size_t)(row->line.end - text);
  const uint64_t separators = (unsigned char)row->separator * (UINT64_MAX / UINT8_MAX);
  struct cell *cell = row->cells.items;
  size_t start = 0;
  for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
    uint64_t word;
    memcpy(&word, text + at, sizeof word);
    memcpy(copy + at, &word, sizeof word);
    for (uint64_t found = zero_bytes(le64toh(word) ^ separators); found; found &= found - 1) {
      const size_t end = at + (size_t)__builtin_ctzll(found) / 8;
      if (end >= length)
        break;
      *cell++ = cut_cell(text, copy, start, end);
      start = end + 1;
    }
  }
  *cell++ = cut_cell(text, copy, start, length);
  row->cells.count = (size_t)(cell - row->cells.items);
}

static inline bool has_quote(struct row *row) {
  if (UNLIKELY(row->next_quote < row->line.start))
    row->next_quote = strchrnul(row->line.start, '"');
  return row->next_quote < row->line.end;
}

enum split row_split(struct row *row, char separator) {
  row->line_count = 1;
  row->next = row->line.end + 1;
  const size_t size = (size_t)(row->next - row->line.start);
  if (UNLIKELY(row->separator != separator)) {
    csv_set_delim(&row->parser, (unsigned char)separator);
    row->separator = separator;
  }
  if (!ARRAY_RESERVE(&row->cells, size))
    return give_up(row, row->line.start, MEMORY_FAULT);
  enum split split = SPLIT_DONE;
  if (has_quote(row))
    split = split_quoted(row);
  else
    split_unquoted(row);
  size_t filled_count = row->cells.count;
  while (filled_count > 0 && row->cells.items[filled_count - 1].length == 0)
    filled_count--;
  row->filled_count = filled_count;
  return split;
}

bool row_fail(const struct row *row, size_t column, struct text *message) {
  const struct extent cell = locate(row, column);
  return batch_fail_with(row->batch, cell.start, (size_t)(cell.end - cell.start), message);
}
