/* Turns a row of CSV into a record, once its columns are known. */
#include "tools/logs/cells.h"

#include "tools/logs/scalar.h"

static NOINLINE bool fail_at(const struct row *row, size_t column, const char *problem) {
  struct text message = {0};
  vd__text_add(&message, problem);
  return row_fail(row, column, &message);
}

static NOINLINE bool fail_for_missing_cell(const struct event_columns *places,
                                           const struct message *event, const struct row *row) {
  size_t i = 0;
  while (places->of_field[i] < row->cells.count)
    i++;
  const struct field *field = &event->parameters.items[i];
  struct text message = {0};
  if (places->of_field[i] != NO_COLUMN) {
    vd__text_printf(&message, "the row ends before the field `%s` of `%s`", field->name,
                    event->name);
    return row_fail(row, row->cells.count, &message);
  }
  vd__text_printf(
      &message,
      "the header has no column for the field `%s` of `%s`; rename the column, or "
      "give its title in the declaration, after `as`, or pass --no-header if that row is none",
      field->name, event->name);
  return batch_fail_with(row->batch, row->line.start, 0, &message);
}

static NOINLINE bool fail_for_surplus(const struct columns *columns, const struct message *event,
                                      const struct row *row) {
  const size_t count = event->parameters.count;
  size_t column = columns->events[event->id].allowed;
  struct text message = {0};
  if (column == columns->title_count)
    vd__text_add(&message, "the row has more cells than the header");
  else
    vd__text_printf(&message, "the row has more cells than `%s` has fields, %zu", event->name,
                    count);
  if (columns->catalogue->only_event && strcmp(row->cells.items[0].text, event->label) == 0)
    vd__text_add(&message, "; drop --event, since the row starts with the event's name");
  else
    vd__text_add(&message, "; declare a field for each cell, and quote a value that holds the "
                           "separator, as a decimal comma does");
  while (row->cells.items[column].length == 0)
    column++;
  return row_fail(row, column, &message);
}

static NOINLINE bool fail_for_misfit(const struct target *target, enum misfit misfit,
                                     const struct row *row, size_t column) {
  const struct cell cell = row->cells.items[column];
  struct text message = {0};
  vd__text_printf(&message, "the field `%s` of `%s` is ", target->field->name,
                  target->event->message->name);
  if (cell.length > 0 && !row->batch->has_secrets)
    quote_briefly(&message, cell.text, cell.length);
  else
    vd__text_add(&message, cell.length > 0 ? WITHHELD : "empty");
  misfit_explain(&message, target, misfit);
  if (target->type->kind == TYPE_LIST || target->type->kind == TYPE_RECORD)
    vd__text_add(&message, ", so its log must be JSON Lines");
  return row_fail(row, column, &message);
}

/* Under a header that fits other events, a row may still have its fields in their own order. */
static NOINLINE bool accept_arrangement(const struct columns *columns, const struct message *event,
                                        const struct row *row) {
  const struct event_columns *places = &columns->events[event->id];
  const size_t count = event->parameters.count;
  if (columns->catalogue->only_event || columns->name_column != 0 || row->filled_count != count + 1)
    return true;
  size_t stray = NO_COLUMN;
  for (size_t column = 1; column <= count; column++) {
    bool is_used = false;
    for (size_t i = 0; i < count; i++)
      is_used |= places->of_field[i] == column;
    if (!is_used && row->cells.items[column].length > 0 && columns_is_field(columns, column))
      stray = column;
  }
  return stray == NO_COLUMN ||
         fail_at(row, stray,
                 "the header gives this column to another event's field, and one of this event's "
                 "is empty; move the value, or remove the header to read fields in their order");
}

static bool decode_event(const struct columns *columns, const struct log_event *event,
                         const struct row *row) {
  const struct message *message = event->message;
  const struct event_columns *places = &columns->events[message->id];
  if (UNLIKELY(row->cells.count < places->needed))
    return fail_for_missing_cell(places, message, row);
  if (UNLIKELY(row->filled_count > places->allowed))
    return fail_for_surplus(columns, message, row);
  if (UNLIKELY(row->filled_count < places->needed) && places->is_rearranged &&
      !accept_arrangement(columns, message, row))
    return false;

  struct target target = {
      .catalogue = columns->catalogue,
      .event = event,
      .record =
          catalogue_begin_record(columns->catalogue, event, row->batch, row->line, row->number),
  };
  if (!target.record)
    return false;
  for (size_t i = 0; i < message->parameters.count; i++) {
    const struct cell *cell = &row->cells.items[places->of_field[i]];
    target_aim(&target, &message->parameters.items[i]);
    const enum misfit misfit = scalar_from_text(&target, cell->text, cell->length);
    if (UNLIKELY(misfit != FITS))
      return fail_for_misfit(&target, misfit, row, places->of_field[i]);
  }
  if (!catalogue_seal(columns->catalogue, target.record, row->batch))
    return false;
  if (deserves_groundwork(message) && !columns->catalogue->sort_field)
    record_lay_groundwork(target.record);
  batch_keep_record(row->batch, target.record);
  return true;
}

static const struct log_event *find_padded(const struct columns *columns, const char *text,
                                           size_t length) {
  static const char padding[] = " \t\"";
  const size_t before = MIN(strspn(text, padding), length);
  while (length > before && strchr(padding, text[length - 1]))
    length--;
  return catalogue_find(columns->catalogue, text + before, length - before);
}

static bool line_reads_as_record(const struct columns *columns, const char *line, char separator) {
  const char ends[] = {separator, '\n', '\0'};
  const struct log_event *event = columns->catalogue->only_event;
  struct row shape = {0};
  for (bool is_going = true; is_going; shape.cells.count++) {
    const size_t length = strcspn(line, ends);
    if (shape.cells.count == columns->name_column)
      event = find_padded(columns, line, length);
    if (length > 0)
      shape.filled_count = shape.cells.count + 1;
    is_going = line[length] == separator;
    line += length + 1;
  }
  return event && shape.filled_count > 0 && columns_fit(columns, event, &shape);
}

bool cells_swallow_records(const struct columns *columns, const struct row *row) {
  for (const char *at = row->line.end + 1; at < row->next; at = strchr(at, '\n') + 1)
    if (line_reads_as_record(columns, at, row->separator))
      return true;
  return false;
}

/* Whether a declared name is in the cell, were that split at any of the usual separators. */
static bool holds_name(const struct columns *columns, const char *text) {
  for (;; text++) {
    const size_t length = strcspn(text, SEPARATORS);
    if (find_padded(columns, text, length))
      return true;
    text += length;
    if (!*text)
      return false;
  }
}

/* Cells that are lost before the name move it left, and surplus ones move it right. */
static size_t find_moved_name(const struct columns *columns, const struct row *row) {
  const size_t count = row->cells.count;
  if (columns->name_column == 0 || count == columns->header_width)
    return NO_COLUMN;
  const bool is_short = count < columns->header_width;
  const size_t last = columns->name_column + (is_short ? 0 : count - columns->header_width);
  for (size_t i = is_short ? 0 : columns->name_column; i <= last && i < count; i++)
    if (holds_name(columns, row->cells.items[i].text))
      return i;
  return NO_COLUMN;
}

static NOINLINE bool skip(const struct columns *columns, const struct row *row) {
  const bool has_name = columns->name_column < row->cells.count;
  const char *name = has_name ? row->cells.items[columns->name_column].text : "";
  const size_t length = strcspn(name, SEPARATORS);
  if (name[length] && find_padded(columns, name, length))
    return fail_at(row, columns->name_column,
                   "a declared event's name is followed by another separator than the log's; use "
                   "one throughout, and put no quotes around a whole row");
  const size_t moved = find_moved_name(columns, row);
  if (moved != NO_COLUMN)
    return fail_at(row, moved,
                   "a declared event's name is out of its column, since the row is not as wide as "
                   "the header; use one separator throughout, and quote a value that holds it");
  return batch_skip(row->batch, name, row->number);
}

static bool accept_as_only_event(const struct columns *columns, const struct row *row) {
  const struct log_event *event = columns->catalogue->only_event;
  if (columns->name_column < row->filled_count &&
      strcmp(row->cells.items[columns->name_column].text, event->message->label) != 0)
    return fail_for_other_name(columns->catalogue, row->batch, row->line);
  return true;
}

bool cells_decode(const struct columns *columns, const struct log_event *event,
                  const struct row *row) {
  if (!event)
    return skip(columns, row);
  return (!columns->catalogue->only_event || accept_as_only_event(columns, row)) &&
         decode_event(columns, event, row);
}
