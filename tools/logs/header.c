/* Tells a header of CSV from a record, at the start of a log and later. */
#include "tools/logs/header.h"

#include <ctype.h>

static bool names_all_fields(const struct row *row, const struct message *event) {
  for (size_t i = 0; i < event->parameters.count; i++)
    if (find_title(row, event->parameters.items[i].label) == NO_COLUMN)
      return false;
  return event->parameters.count > 0;
}

/* Whether it names all the fields of some event that has at least `least`. */
static bool names_an_event(const struct catalogue *catalogue, const struct row *row, size_t least) {
  for (size_t i = 0; i < catalogue->unit->event_count; i++) {
    const struct message *event = &catalogue->unit->events[i];
    if (catalogue_reads(catalogue, event) && event->parameters.count >= least &&
        names_all_fields(row, event))
      return true;
  }
  return false;
}

static bool names_a_field(const struct catalogue *catalogue, const struct row *row) {
  for (size_t i = 0; i < row->filled_count; i++)
    if (is_title_of_field(catalogue, row->cells.items[i].text))
      return true;
  return false;
}

static bool has_column_of_names(const struct catalogue *catalogue, const struct row *row) {
  const size_t column = find_title(row, catalogue->name_key);
  return column != NO_COLUMN &&
         (column == 0 || catalogue->options.name_from || names_a_field(catalogue, row));
}

static bool has_only_text(const struct message *event) {
  for (size_t i = 0; i < event->parameters.count; i++)
    if (!is_text(event->parameters.items[i].type))
      return false;
  return true;
}

/* For a row that starts with the event's name. */
static enum likeness judge_named_row(const struct catalogue *catalogue, const struct row *row,
                                     const struct message *event) {
  struct row rest = {.cells.items = row->cells.items + 1, .filled_count = row->filled_count - 1};
  if (rest.filled_count != event->parameters.count || !names_all_fields(&rest, event))
    return UNLIKE_HEADER;
  return has_only_text(event) && strcasecmp(event->label, catalogue->name_key) != 0
             ? HEADER_OR_RECORD
             : SURELY_HEADER;
}

/* One value may happen to be spelled like a field, so below a first row that proves nothing. */
static bool reads_as_header(const struct catalogue *catalogue, const struct row *row,
                            bool is_first_row) {
  if (catalogue->only_event)
    return names_all_fields(row, catalogue->only_event->message);
  return has_column_of_names(catalogue, row) ||
         (!catalogue->options.name_from && row->filled_count > 1 &&
          names_an_event(catalogue, row, is_first_row ? 1 : 2));
}

enum likeness header_judge(const struct columns *columns, const struct row *row,
                           bool is_first_row) {
  const struct catalogue *catalogue = columns->catalogue;
  if (catalogue->options.header != HEADER_IF_RECOGNISED)
    return catalogue->options.header == HEADER_PRESENT ? SURELY_HEADER : UNLIKE_HEADER;
  const struct log_event *event = columns_event(columns, row);
  if (event && !catalogue->only_event && !catalogue->options.name_from)
    return judge_named_row(catalogue, row, event->message);
  if (reads_as_header(catalogue, row, is_first_row))
    return SURELY_HEADER;
  return row->filled_count > 1 && names_a_field(catalogue, row) ? LIKE_HEADER : UNLIKE_HEADER;
}

bool header_is_recognised(const struct columns *columns, const struct row *row) {
  return (columns->catalogue->only_event || !columns_event(columns, row)) &&
         reads_as_header(columns->catalogue, row, false);
}

/* As in `# open, file, mode`, which describes one event. */
static bool starts_like_an_event(const struct catalogue *catalogue, const struct row *row) {
  for (size_t i = 0; i < catalogue->unit->event_count; i++)
    if (is_spelled_like(row->cells.items[0].text, catalogue->unit->events[i].label))
      return true;
  return false;
}

bool header_is_in_comment(const struct columns *columns, const struct row *row) {
  const struct catalogue *catalogue = columns->catalogue;
  if (catalogue->options.header == HEADER_ABSENT || row->line_count > 1)
    return false;
  if (catalogue->only_event)
    return names_all_fields(row, catalogue->only_event->message);
  return row->filled_count > 1 &&
         (has_column_of_names(catalogue, row) ||
          (!starts_like_an_event(catalogue, row) && reads_as_header(catalogue, row, false)));
}

static void watch_edge(struct header_watch *watch, char edge, uint8_t bit) {
  watch->edges[tolower((unsigned char)edge)] |= bit;
  watch->edges[toupper((unsigned char)edge)] |= bit;
}

static bool counts_in_title(int character) {
  return !ispunct(character) && !isspace(character);
}

static void watch_title(struct header_watch *watch, const char *title) {
  const char *last = NULL;
  for (; *title; title++) {
    if (!counts_in_title((unsigned char)*title))
      continue;
    if (!last)
      watch_edge(watch, *title, STARTS_TITLE);
    last = title;
  }
  if (last)
    watch_edge(watch, *last, ENDS_TITLE);
}

void header_watch_set(struct header_watch *watch, const struct columns *columns) {
  const struct catalogue *catalogue = columns->catalogue;
  *watch = (struct header_watch){0};
  if (catalogue->options.header == HEADER_ABSENT)
    return;
  watch->covers_events = catalogue->only_event && has_only_text(catalogue->only_event->message);
  for (int i = 1; i <= UCHAR_MAX; i++)
    watch->edges[i] = counts_in_title(i) ? 0 : STARTS_TITLE | ENDS_TITLE;
  if (columns->title_count > 0)
    watch_title(watch, columns->titles[columns->title_count - 1]);
  watch_title(watch, catalogue->name_key);
  for (size_t i = 0; i < catalogue->unit->event_count; i++) {
    const struct message *event = &catalogue->unit->events[i];
    if (catalogue_reads(catalogue, event) && event->parameters.count > 0)
      watch_title(watch, event->parameters.items[0].label);
  }
}

bool header_is_repeated(const struct columns *columns, const struct row *row) {
  if (row->filled_count != columns->title_count)
    return false;
  for (size_t i = 0; i < row->filled_count; i++)
    if (strcmp(row->cells.items[i].text, columns->titles[i]) != 0)
      return false;
  return true;
}

static bool has_all_titles(const struct columns *columns, const struct row *row) {
  for (size_t i = 0; i < columns->title_count; i++)
    if (find_title(row, columns->titles[i]) == NO_COLUMN)
      return false;
  return columns->title_count > 1;
}

/* Among many records, one title proves nothing, so each of these takes two. */
bool header_is_another(const struct columns *columns, const struct row *row) {
  const struct catalogue *catalogue = columns->catalogue;
  return has_all_titles(columns, row) || names_an_event(catalogue, row, 2) ||
         (!catalogue->only_event && find_title(row, catalogue->name_key) != NO_COLUMN &&
          row->filled_count > 1 && names_a_field(catalogue, row));
}
