/* Decodes CSV, and works out from its first lines how it is laid out. */
#include "tools/logs/csv_decoder.h"

#include "tools/logs/cells.h"
#include "tools/logs/scalar.h"

enum { TITLE_LINES_LIMIT = 10 };

static const struct log_options *options_of(const struct csv_decoder *csv) {
  return &csv->columns.catalogue->options;
}

static bool is_settled(const struct csv_decoder *csv) {
  return csv->has_begun && csv->separator;
}

static bool is_header(const struct csv_decoder *csv, const struct row *row) {
  if (csv->has_begun || options_of(csv)->header == HEADER_ABSENT)
    return false;
  const struct log_event *event = cells_event(&csv->columns, row);
  if (options_of(csv)->header == HEADER_PRESENT)
    return true;
  if (event && !options_of(csv)->event)
    return columns_are_named_by(event->message, row) &&
           strcasecmp(event->message->label, NAME_KEY) == 0;
  return columns_recognise_header(&csv->columns, row);
}

/* Whether the row, as it was last split, shows that separator to be the log's. */
static bool shows_separator(const struct csv_decoder *csv, const struct row *row) {
  const struct log_event *event = cells_event(&csv->columns, row);
  if (row->cells.count < 2 || row->filled_count == 0)
    return false;
  if (is_header(csv, row))
    return true;
  if (!options_of(csv)->event)
    return event != NULL;
  const size_t count = event->message->parameters.count;
  return row->cells.count >= count && row->filled_count <= count;
}

static enum split refuse_separators(struct row *row) {
  row->fault = "more than one separator fits this line; name the log's with --separator";
  row->fault_place = row->line.start;
  return SPLIT_MALFORMED;
}

/* Splits a row by the separator that makes sense of it, which is then the log's. If none does, it
 * uses the first in the line. */
static enum split split_by_any(struct csv_decoder *csv, struct row *row) {
  const size_t length = (size_t)(row->line.end - row->line.start);
  char shown = 0;
  bool is_unfinished = false;
  for (const char *each = SEPARATORS; *each; each++) {
    if (!memchr(row->line.start, *each, length))
      continue;
    const enum split split = row_split(row, *each);
    is_unfinished |= split == SPLIT_UNFINISHED;
    if (split != SPLIT_DONE || !shows_separator(csv, row))
      continue;
    if (shown)
      return refuse_separators(row);
    shown = *each;
  }
  csv->separator = shown;
  if (shown)
    return row_split(row, shown);
  if (is_unfinished)
    return SPLIT_UNFINISHED;
  const size_t before_first = strcspn(row->line.start, SEPARATORS "\n");
  const bool is_one_value =
      options_of(csv)->event && csv->columns.catalogue->only_event->message->parameters.count < 2;
  if (before_first < length && !is_one_value)
    return row_split(row, row->line.start[before_first]);
  return row_split(row, ',');
}

/* Excel's own way to name the separator. */
static bool take_separator_line(struct csv_decoder *csv, struct line line) {
  const bool is_quoted = *line.start == '"';
  const char *text = line.start + is_quoted;
  if (csv->has_begun || line.end - text < 5 + is_quoted || strncasecmp(text, "sep=", 4) != 0 ||
      text + 5 + strspn(text + 5, SEPARATORS "\" ") != line.end)
    return false;
  if (!options_of(csv)->separator)
    csv->separator = csv->named_separator = text[4];
  return true;
}

static bool adopt_header(struct csv_decoder *csv, const struct row *row) {
  vd__text_free(&csv->doubt);
  row->batch->records.count = 0;
  row->batch->has_header = true;
  csv->has_begun = true;
  if (!columns_adopt_header(&csv->columns, row))
    return false;
  csv->allows_comments = cells_allow_comments(&csv->columns);
  return true;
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

/* With --event, a line that is no record is a title if a header soon follows. */
static bool decode_first_of_only_event(struct csv_decoder *csv, struct row *row) {
  struct batch *batch = row->batch;
  csv->has_begun = cells_decode(&csv->columns, row);
  if (csv->has_begun) {
    csv->separator = row->separator;
    return csv->title_lines == 0 || raise_doubt(csv, batch);
  }
  if (options_of(csv)->header == HEADER_ABSENT)
    return false;
  if (csv->title_lines++ == 0)
    vd__text_add(&csv->doubt, vd__text_string(&batch->error));
  vd__text_clear(&batch->error);
  csv->separator = csv->named_separator;
  return csv->title_lines <= TITLE_LINES_LIMIT || raise_doubt(csv, batch);
}

static bool has_only_text(const struct message *event) {
  for (size_t i = 0; i < event->parameters.count; i++)
    if (!is_text(event->parameters.items[i].type))
      return false;
  return true;
}

static bool decode_first(struct csv_decoder *csv, struct row *row) {
  if (is_header(csv, row))
    return adopt_header(csv, row);
  if (options_of(csv)->event)
    return decode_first_of_only_event(csv, row);
  const struct log_event *event = cells_event(&csv->columns, row);
  if (event && options_of(csv)->header != HEADER_ABSENT &&
      columns_are_named_by(event->message, row)) {
    if (!has_only_text(event->message))
      return adopt_header(csv, row);
    return batch_fail(row->batch, row->line.start, (size_t)(row->line.end - row->line.start),
                      "this may be a header or a record of `%s`; pass --header or --no-header",
                      event->message->name);
  }
  csv->has_begun = event != NULL;
  return cells_decode(&csv->columns, row);
}

/* Some tools start their header with #. */
static bool take_header_in_comment(struct csv_decoder *csv, struct row *row) {
  const char separator = csv->separator;
  const enum split split = separator ? row_split(row, separator) : split_by_any(csv, row);
  if (split == SPLIT_DONE && row->line_count == 1 && row->filled_count > 1 &&
      options_of(csv)->header != HEADER_ABSENT && columns_recognise_header(&csv->columns, row))
    return adopt_header(csv, row);
  csv->separator = separator;
  return true;
}

/* Leaves `row->next` and `row->line_count` set, and returns false if the batch ends here. */
static ALWAYS_INLINE bool decode_row(struct csv_decoder *csv, struct row *row) {
  const bool is_comment = UNLIKELY(*row->line.start == '#') && csv->allows_comments;
  if (is_comment || (UNLIKELY(!csv->has_begun) && take_separator_line(csv, row->line))) {
    const bool is_sound = !is_comment || csv->has_begun || take_header_in_comment(csv, row);
    row->next = row->line.end + 1;
    row->line_count = 1;
    return is_sound;
  }
  if (UNLIKELY(!csv->has_begun) && strncmp(row->line.start, "{\"", 2) == 0)
    return batch_fail(row->batch, row->line.start, 0, "this is JSON; pass --format jsonl");
  const enum split split =
      LIKELY(csv->separator) ? row_split(row, csv->separator) : split_by_any(csv, row);
  if (UNLIKELY(split == SPLIT_MALFORMED))
    return batch_fail(row->batch, row->fault_place, 0, "%s", row->fault);
  if (UNLIKELY(split == SPLIT_UNFINISHED)) {
    row->batch->unfinished = (size_t)(batch_end(row->batch) - row->line.start);
    return false;
  }
  if (row->filled_count == 0)
    return true;
  return LIKELY(csv->has_begun) ? cells_decode(&csv->columns, row) : decode_first(csv, row);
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
static bool is_independent(const struct decoder *decoder, const struct batch *batch) {
  const struct csv_decoder *csv = (const struct csv_decoder *)decoder;
  return is_settled(csv) && !memchr(batch->text.items, '"', batch->text.count);
}

bool csv_decoder_open(struct csv_decoder *csv, const struct catalogue *catalogue) {
  *csv = (struct csv_decoder){.decoder = {is_independent, decode},
                              .separator = catalogue->options.separator};
  if (!csv->separator && catalogue->options.format == LOG_TSV)
    csv->separator = '\t';
  csv->named_separator = csv->separator;
  if (!columns_open(&csv->columns, catalogue))
    return false;
  csv->allows_comments = cells_allow_comments(&csv->columns);
  return true;
}

void csv_decoder_free(struct csv_decoder *csv) {
  columns_free(&csv->columns);
  vd__text_free(&csv->doubt);
}
