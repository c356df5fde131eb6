/* Turns a row of CSV into a record, once its columns are known. */
#include "tools/logs/cells.h"

#include "tools/logs/scalar.h"

bool cells_allow_comments(const struct columns *columns) {
  const struct catalogue *catalogue = columns->catalogue;
  bool is_first_column_strict = columns->name_column == 0;
  for (size_t i = 0; i < catalogue->unit->event_count; i++) {
    const struct message *event = &catalogue->unit->events[i];
    if (catalogue->only_event && catalogue->only_event->message != event)
      continue;
    if (columns->name_column == 0 && event->label[0] == '#')
      return false;
    for (size_t j = 0; j < event->parameters.count; j++) {
      if (columns->events[i].of_field[j] != 0)
        continue;
      if (is_text(event->parameters.items[j].type))
        return false;
      is_first_column_strict = true;
    }
  }
  return is_first_column_strict;
}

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
  vd__text_printf(&message,
                  "the header has no column for the field `%s` of `%s`; rename the column, or "
                  "give its title in the declaration, after `as`",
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
  if (cell.length > 0)
    print_start(&message, cell.text, cell.length, true);
  else
    vd__text_add(&message, "empty");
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
  batch_keep_record(row->batch, target.record);
  return true;
}

static bool is_declared(const struct columns *columns, const char *text, size_t length) {
  return catalogue_find(columns->catalogue, text, length) != NULL;
}

static size_t count_separators(const struct row *row, const char *line) {
  size_t count = 0;
  for (; *line != '\n'; line++)
    count += *line == row->separator;
  return count;
}

/* Two stray quotes make valid CSV, of one cell that holds the records between them. */
static NOINLINE bool swallows_records(const struct columns *columns, const struct row *row) {
  const char ends[] = {row->separator, '\n', '"', '\0'};
  const size_t width = count_separators(row, row->line.start);
  bool are_all_rows = width > 0 && width + 1 >= row->filled_count;
  for (const char *at = row->line.end + 1; at < row->next; at = strchr(at, '\n') + 1) {
    if (columns->name_column == 0 && is_declared(columns, at, strcspn(at, ends)))
      return true;
    are_all_rows &= *at == '\n' || count_separators(row, at) == width;
  }
  return are_all_rows && columns->name_column != 0;
}

static NOINLINE bool fail_for_swallowing(const struct row *row) {
  size_t column = 0;
  while (!strchr(row->cells.items[column].text, '\n'))
    column++;
  return fail_at(row, column,
                 "this quote takes in later lines that read as records; if it is part of the "
                 "value, quote the cell and write it as \"\"");
}

static NOINLINE bool skip(const struct columns *columns, const struct row *row) {
  const bool has_name = columns->name_column < row->cells.count;
  const char *name = has_name ? row->cells.items[columns->name_column].text : "";
  const size_t length = strcspn(name, SEPARATORS);
  if (name[length] && is_declared(columns, name, length))
    return fail_at(row, columns->name_column,
                   "a declared event's name is followed by another separator than the log's; use "
                   "one throughout, and put no quotes around a whole row");
  if (columns->catalogue->options.header != HEADER_ABSENT && columns_meet_new_header(columns, row))
    return fail_at(row, 0, "this header differs from how the log began; check each part apart");
  return batch_skip(row->batch, name, row->number);
}

static bool accept_as_only_event(const struct columns *columns, const struct row *row) {
  const struct log_event *event = columns->catalogue->only_event;
  if (columns->name_column < row->filled_count &&
      strcmp(row->cells.items[columns->name_column].text, event->message->label) != 0)
    return fail_for_other_name(columns->catalogue, row->batch, row->line);
  return true;
}

bool cells_decode(const struct columns *columns, struct row *row) {
  if (UNLIKELY(row->line_count > 1) && swallows_records(columns, row))
    return fail_for_swallowing(row);
  if (columns->title_count > 0 && row->cells.items[0].text[0] == columns->titles[0][0] &&
      columns_repeat_header(columns, row))
    return true;
  const struct log_event *event = cells_event(columns, row);
  if (!event)
    return skip(columns, row);
  return (!columns->catalogue->only_event || accept_as_only_event(columns, row)) &&
         decode_event(columns, event, row);
}
