/* Decodes CSV, and works out from its first lines how it is laid out. */
#include "tools/logs/csv_decoder.h"

#include "tools/logs/cells.h"

enum { TITLE_LINES_LIMIT = 10 };

static const struct log_options *options_of(const struct csv_decoder *csv) {
  return &csv->columns.catalogue->options;
}

static bool is_settled(const struct csv_decoder *csv) {
  return csv->has_begun && csv->separator && !csv->has_header_in_comment;
}

static enum likeness judge(const struct csv_decoder *csv, const struct row *row) {
  return csv->has_begun ? UNLIKE_HEADER : header_judge(&csv->columns, row, csv->title_lines == 0);
}

/* Whether the row, as it was last split, shows that separator to be the log's. */
static bool shows_separator(const struct csv_decoder *csv, const struct row *row) {
  const struct log_event *event = columns_event(&csv->columns, row);
  if (row->cells.count < 2 || row->filled_count == 0)
    return false;
  return judge(csv, row) == SURELY_HEADER ||
         (event && (!options_of(csv)->event || columns_fit(&csv->columns, event, row)));
}

static enum split refuse_separators(struct row *row) {
  row->fault = "more than one separator fits this line; name the log's with --separator";
  row->fault_place = row->line.start;
  return SPLIT_MALFORMED;
}

/* Splits a row by the separator that makes sense of it, which is then the log's. If none does, it
 * uses the first in the line that can split it. Nothing is decided until each has read the whole
 * record, or the choice would depend on how much of the log has arrived. */
static enum split split_by_any(struct csv_decoder *csv, struct row *row) {
  const size_t length = (size_t)(row->line.end - row->line.start);
  const char *first_to_split = row->line.end;
  char shown = 0;
  for (const char *each = SEPARATORS; *each; each++) {
    const char *place = memchr(row->line.start, *each, length);
    const enum split split = place ? row_split(row, *each) : SPLIT_MALFORMED;
    if (split == SPLIT_UNFINISHED)
      return split;
    if (split == SPLIT_MALFORMED)
      continue;
    first_to_split = MIN(first_to_split, place);
    if (!shows_separator(csv, row))
      continue;
    if (shown)
      return refuse_separators(row);
    shown = *each;
  }
  csv->separator = shown;
  if (shown)
    return row_split(row, shown);
  const char *first = first_to_split < row->line.end
                          ? first_to_split
                          : row->line.start + strcspn(row->line.start, SEPARATORS "\n");
  const bool is_one_value =
      options_of(csv)->event && csv->columns.catalogue->only_event->message->parameters.count < 2;
  if (first < row->line.end && !is_one_value)
    return row_split(row, *first);
  return row_split(row, ',');
}

/* Excel's own way to name the separator. */
static bool take_separator_line(struct csv_decoder *csv, struct extent line) {
  const bool is_quoted = *line.start == '"';
  const char *text = line.start + is_quoted;
  if (csv->has_begun || line.end - text < 5 + is_quoted || strncasecmp(text, "sep=", 4) != 0 ||
      text + 5 + strspn(text + 5, SEPARATORS "\" ") != line.end)
    return false;
  if (!options_of(csv)->separator)
    csv->separator = csv->named_separator = text[4];
  return true;
}

static bool fail_at_row(const struct row *row, const char *problem) {
  return batch_fail(row->batch, row->line.start, (size_t)(row->line.end - row->line.start), "%s",
                    problem);
}

static void warn(const struct batch *batch, uint64_t line, const char *problem) {
  struct text message = {0};
  vd__text_add(&message, problem);
  batch_warn(batch, line, &message);
}

/* The log's first header or declared event is at `row`. */
static bool accept_name_column(const struct csv_decoder *csv, const struct row *row,
                               bool is_header) {
  const char *title = options_of(csv)->name_from;
  return !title || (is_header && find_title(row, title) != NO_COLUMN) ||
         fail_at_row(row, "no header up to here has the column that --name-from names");
}

static bool adopt_header(struct csv_decoder *csv, const struct row *row) {
  vd__text_free(&csv->doubt);
  csv->has_begun = true;
  if (!accept_name_column(csv, row, true) || !columns_adopt_header(&csv->columns, row))
    return false;
  header_watch_set(&csv->watch, &csv->columns);
  return batch_mark_header(row->batch, row->number);
}

static bool raise_doubt(struct csv_decoder *csv, struct batch *batch) {
  batch->records.count = 0;
  vd__text_free(&batch->error);
  batch->error = csv->doubt;
  csv->doubt = (struct text){0};
  vd__text_add(&batch->error, "note: if that line is a header, name its columns as the fields or "
                              "pass --header; if it is a title, remove it\n");
  return false;
}

static NOINLINE void warn_if_swallowing(struct csv_decoder *csv, const struct row *row) {
  if (csv->has_warned_of_quote || !cells_swallow_records(&csv->columns, row))
    return;
  csv->has_warned_of_quote = true;
  warn(row->batch, row->number,
       "a quoted cell takes in later lines that look like records, and they are not checked as "
       "such; if its quote is part of a value, quote the cell and write it as \"\"");
}

static NOINLINE bool fail_for_second_header(const struct row *row) {
  return fail_at_row(row, "this header differs from how the log began; check each part apart, or "
                          "pass --no-header if every row is a record");
}

static ALWAYS_INLINE bool decode_record(struct csv_decoder *csv, const struct row *row) {
  const struct columns *columns = &csv->columns;
  if (UNLIKELY(row->line_count > 1))
    warn_if_swallowing(csv, row);
  if (columns->title_count > 0 && row->cells.items[0].text[0] == columns->titles[0][0] &&
      header_is_repeated(columns, row))
    return true;
  const struct log_event *event = columns_event(columns, row);
  if (UNLIKELY(!event || csv->watch.covers_events) && csv->has_begun &&
      header_watch_suspects(&csv->watch, row) && header_is_another(columns, row))
    return fail_for_second_header(row);
  return cells_decode(columns, event, row);
}

static bool begin_without_header(struct csv_decoder *csv, const struct row *row) {
  csv->has_begun = true;
  if (csv->line_like_header > 0)
    warn(row->batch, csv->line_like_header,
         "this row names a field, but too few to be taken for a header; pass --no-header if it is "
         "none, and else --header or --name-from");
  return accept_name_column(csv, row, false);
}

/* With --event, a row that is no record is a header if it is like one, and else a title if a header
 * soon follows. */
static bool decode_first_of_only_event(struct csv_decoder *csv, const struct row *row) {
  struct batch *batch = row->batch;
  if (decode_record(csv, row)) {
    csv->separator = row->separator;
    return csv->title_lines == 0 ? begin_without_header(csv, row) : raise_doubt(csv, batch);
  }
  if (options_of(csv)->header == HEADER_ABSENT)
    return false;
  if (csv->title_lines++ == 0)
    vd__text_add(&csv->doubt, vd__text_string(&batch->error));
  vd__text_clear(&batch->error);
  if (csv->line_like_header == row->number && csv->separator)
    return adopt_header(csv, row);
  csv->separator = csv->named_separator;
  return csv->title_lines <= TITLE_LINES_LIMIT || raise_doubt(csv, batch);
}

/* Whether the row that --header would take may be the first record. */
static bool may_follow_its_header(struct csv_decoder *csv, const struct row *row) {
  if (options_of(csv)->header != HEADER_PRESENT || !csv->has_comment_of_cells ||
      header_is_recognised(&csv->columns, row))
    return false;
  const struct log_event *event = columns_event(&csv->columns, row);
  const size_t kept = row->batch->records.count;
  const bool is_record = event && cells_decode(&csv->columns, event, row);
  row->batch->records.count = kept;
  vd__text_clear(&row->batch->error);
  return is_record;
}

/* A comment may only have described the header that follows it. */
static NOINLINE bool decode_after_header_in_comment(struct csv_decoder *csv,
                                                    const struct row *row) {
  csv->has_header_in_comment = false;
  if (!header_is_recognised(&csv->columns, row))
    return decode_record(csv, row);
  const struct catalogue *catalogue = csv->columns.catalogue;
  columns_free(&csv->columns);
  return columns_open(&csv->columns, catalogue) ? adopt_header(csv, row)
                                                : batch_fail_for_memory(row->batch);
}

static NOINLINE bool decode_first(struct csv_decoder *csv, const struct row *row) {
  const enum likeness likeness = judge(csv, row);
  if (likeness == SURELY_HEADER && may_follow_its_header(csv, row))
    return fail_at_row(row, "--header may mean this row or the line with # above it; remove that "
                            "line, or its #");
  if (likeness == SURELY_HEADER)
    return adopt_header(csv, row);
  if (likeness == HEADER_OR_RECORD)
    return fail_at_row(row, "this may be a header or a record; pass --header or --no-header");
  if (likeness == LIKE_HEADER)
    csv->line_like_header = row->number;
  if (options_of(csv)->event)
    return decode_first_of_only_event(csv, row);
  if (!columns_event(&csv->columns, row))
    csv->title_lines++;
  else if (!begin_without_header(csv, row))
    return false;
  return decode_record(csv, row);
}

static bool is_prose(const struct row *row) {
  return row->line.start[1] == ' ';
}

/* Whether no record starts with #. */
static bool is_hash_free(const struct columns *columns) {
  const struct unit *unit = columns->catalogue->unit;
  for (size_t i = 0; i < unit->event_count; i++)
    if (unit->events[i].label[0] == '#')
      return false;
  return columns->name_column == 0;
}

/* For a line that starts with #, as a value such as #N/A may too. */
static bool is_comment(const struct csv_decoder *csv, const struct row *row, enum split split) {
  const struct columns *columns = &csv->columns;
  if (split != SPLIT_DONE || row->line_count > 1)
    return is_prose(row) || is_hash_free(columns) || !csv->has_begun;
  const struct log_event *event = columns_event(columns, row);
  if (columns->name_column == 0)
    return !event && (columns->title_count == 0 || !header_is_in_comment(columns, row));
  if (!event || !columns_fit(columns, event, row))
    return is_prose(row) || row->cells.count == 1 || !csv->has_begun;
  return is_prose(row) && !csv->has_begun;
}

static bool pass_over_line(struct row *row) {
  row->next = row->line.end + 1;
  row->line_count = 1;
  return true;
}

static ALWAYS_INLINE enum split split_row(struct csv_decoder *csv, struct row *row) {
  return LIKELY(csv->separator) ? row_split(row, csv->separator) : split_by_any(csv, row);
}

static ALWAYS_INLINE bool decode_split(struct csv_decoder *csv, struct row *row, enum split split) {
  if (UNLIKELY(split == SPLIT_MALFORMED))
    return batch_fail(row->batch, row->fault_place, 0, "%s", row->fault);
  if (UNLIKELY(split == SPLIT_UNFINISHED)) {
    row->batch->unfinished = (size_t)(batch_end(row->batch) - row->line.start);
    return false;
  }
  if (row->filled_count == 0)
    return true;
  if (UNLIKELY(csv->has_header_in_comment))
    return decode_after_header_in_comment(csv, row);
  return LIKELY(csv->has_begun) ? decode_record(csv, row) : decode_first(csv, row);
}

static NOINLINE bool decode_after_hash(struct csv_decoder *csv, struct row *row) {
  const bool had_separator = csv->separator;
  const enum split split = split_row(csv, row);
  if (split == SPLIT_DONE && !csv->has_begun && header_is_in_comment(&csv->columns, row)) {
    csv->has_header_in_comment = true;
    return adopt_header(csv, row);
  }
  if (!is_comment(csv, row, split))
    return decode_split(csv, row, split);
  if (!csv->has_begun && split == SPLIT_DONE && row->filled_count > 1)
    csv->has_comment_of_cells = true;
  if (!had_separator)
    csv->separator = 0;
  return pass_over_line(row);
}

/* Leaves `row->next` and `row->line_count` set, and returns false if the batch ends here. */
static ALWAYS_INLINE bool decode_row(struct csv_decoder *csv, struct row *row) {
  if (UNLIKELY(*row->line.start == '#'))
    return decode_after_hash(csv, row);
  if (UNLIKELY(!csv->has_begun) && take_separator_line(csv, row->line))
    return pass_over_line(row);
  if (UNLIKELY(!csv->has_begun) && strncmp(row->line.start, "{\"", 2) == 0)
    return batch_fail(row->batch, row->line.start, 0, "this is JSON; pass --format jsonl");
  return decode_split(csv, row, split_row(csv, row));
}

static void decode(struct decoder *decoder, struct batch *batch) {
  struct csv_decoder *csv = CONTAINER_OF(decoder, struct csv_decoder, decoder);
  struct row row;
  if (row_open(&row, batch)) {
    row.number = batch->first_line;
    row.next = batch->text.items;
    while (row.next < batch_end(batch) && batch_line(batch, row.next, &row.line) &&
           decode_row(csv, &row))
      row.number += row.line_count;
  }
  row_close(&row);
  if (csv->doubt.length > 0 && (batch->is_last || batch_has_failed(batch)))
    raise_doubt(csv, batch);
}

/* Only a quote can carry a record over the end of a line. */
static bool is_independent(struct decoder *decoder, const struct batch *batch) {
  const struct csv_decoder *csv = CONTAINER_OF(decoder, struct csv_decoder, decoder);
  return is_settled(csv) && !memchr(batch->text.items, '"', batch->text.count);
}

bool csv_decoder_open(struct csv_decoder *csv, const struct catalogue *catalogue) {
  *csv = (struct csv_decoder){.decoder = {.is_independent = is_independent, .decode = decode},
                              .separator = catalogue->options.separator};
  if (!csv->separator && catalogue->options.format == LOG_TSV)
    csv->separator = '\t';
  csv->named_separator = csv->separator;
  if (!columns_open(&csv->columns, catalogue))
    return false;
  header_watch_set(&csv->watch, &csv->columns);
  return true;
}

void csv_decoder_free(struct csv_decoder *csv) {
  columns_free(&csv->columns);
  vd__text_free(&csv->doubt);
}
