/* Which column of CSV holds each field. */
#include "tools/logs/columns.h"

bool is_title_of_field(const struct catalogue *catalogue, const char *title) {
  for (size_t i = 0; i < catalogue->unit->event_count; i++) {
    const struct message *event = &catalogue->unit->events[i];
    for (size_t j = 0; catalogue_reads(catalogue, event) && j < event->parameters.count; j++)
      if (is_spelled_like(title, event->parameters.items[j].label))
        return true;
  }
  return false;
}

size_t find_title(const struct row *row, const char *label) {
  for (size_t i = 0; i < row->filled_count; i++)
    if (is_spelled_like(row->cells.items[i].text, label))
      return i;
  return NO_COLUMN;
}

static size_t first_field_column(const struct columns *columns) {
  return columns->catalogue->only_event ? 0 : 1;
}

static void place_in_order(const struct columns *columns, const struct message *event) {
  struct event_columns *places = &columns->events[event->id];
  places->needed = places->allowed = first_field_column(columns) + event->parameters.count;
  for (size_t i = 0; i < event->parameters.count; i++)
    places->of_field[i] = first_field_column(columns) + i;
}

bool columns_open(struct columns *columns, const struct catalogue *catalogue) {
  const struct unit *unit = catalogue->unit;
  *columns = (struct columns){.catalogue = catalogue,
                              .name_column = catalogue->only_event ? NO_COLUMN : 0};
  columns->events =
      vd__arena_allocate(&columns->memory, unit->event_count * sizeof *columns->events);
  for (size_t i = 0; columns->events && i < unit->event_count; i++) {
    columns->events[i].of_field =
        vd__arena_allocate(&columns->memory, unit->events[i].parameters.count * sizeof(size_t));
    if (!columns->events[i].of_field)
      return false;
    place_in_order(columns, &unit->events[i]);
  }
  return columns->events != NULL;
}

void columns_free(struct columns *columns) {
  vd__arena_free(&columns->memory);
}

static size_t find_name_column(const struct columns *columns, const struct row *row) {
  const struct log_event *only_event = columns->catalogue->only_event;
  const size_t titled = find_title(row, columns->catalogue->name_key);
  if (only_event)
    return only_event->owns_name_key ? NO_COLUMN : titled;
  if (titled != NO_COLUMN)
    return titled;
  for (size_t i = 0; i < row->filled_count; i++)
    if (!is_title_of_field(columns->catalogue, row->cells.items[i].text))
      return i;
  return 0;
}

/* Finds the one column with the field's title, where the exact spelling beats a loose one. */
static bool find_column(const struct columns *columns, const struct row *row,
                        const struct field *field, size_t *column) {
  size_t best_rank = 0;
  size_t rival = NO_COLUMN;
  *column = NO_COLUMN;
  for (size_t i = 0; i < row->filled_count; i++) {
    const char *title = row->cells.items[i].text;
    const size_t rank = (size_t)is_spelled_like(title, field->label) + !strcmp(title, field->label);
    if (rank == 0 || rank < best_rank || i == columns->name_column)
      continue;
    rival = rank == best_rank ? i : NO_COLUMN;
    *column = rank == best_rank ? *column : i;
    best_rank = rank;
  }
  if (rival == NO_COLUMN)
    return true;
  struct text message = {0};
  vd__text_printf(&message, "the header has two columns for the field `%s`; rename one",
                  field->name);
  return row_fail(row, rival, &message);
}

static void warn_of_guess(const struct row *row, const struct message *event,
                          const struct field *field, size_t column) {
  const struct cell title = row->cells.items[column];
  struct text message = {0};
  vd__text_printf(&message, "no column is named `%s`, so `%s` reads it from ", field->name,
                  event->name);
  quote_briefly(&message, title.text, title.length);
  batch_warn(row->batch, row->number, &message);
}

/* Fields go by title if they all have one, and in order if no title speaks against that. */
static bool place_by_header(struct columns *columns, const struct row *row,
                            const struct message *event) {
  struct event_columns *places = &columns->events[event->id];
  const struct fields *fields = &event->parameters;
  const size_t first = first_field_column(columns);
  size_t named_count = 0;
  places->is_rearranged = columns->name_column != (first == 0 ? NO_COLUMN : 0);
  places->needed = 0;
  places->allowed = row->filled_count;
  for (size_t i = 0; i < fields->count; i++) {
    size_t *column = &places->of_field[i];
    if (!find_column(columns, row, &fields->items[i], column))
      return false;
    named_count += *column != NO_COLUMN;
    places->is_rearranged |= *column != NO_COLUMN && *column != first + i;
    places->needed = *column == NO_COLUMN ? SIZE_MAX : MAX(places->needed, *column + 1);
  }
  if (named_count == fields->count || places->is_rearranged)
    return true;
  for (size_t i = 0; named_count > 0 && i < fields->count; i++)
    if (places->of_field[i] == NO_COLUMN && first + i < row->filled_count)
      warn_of_guess(row, event, &fields->items[i], first + i);
  place_in_order(columns, event);
  return true;
}

bool columns_adopt_header(struct columns *columns, const struct row *row) {
  const struct unit *unit = columns->catalogue->unit;
  columns->titles = vd__arena_allocate(&columns->memory, row->filled_count * sizeof(const char *));
  for (size_t i = 0; i < row->filled_count; i++) {
    const struct cell cell = row->cells.items[i];
    if (!columns->titles ||
        !(columns->titles[i] = vd__arena_string(&columns->memory, cell.text, cell.length)))
      return batch_fail_for_memory(row->batch);
  }
  columns->title_count = row->filled_count;
  columns->header_width = row->cells.count;
  columns->name_column = find_name_column(columns, row);
  for (size_t i = 0; i < unit->event_count; i++)
    if (catalogue_reads(columns->catalogue, &unit->events[i]) &&
        !place_by_header(columns, row, &unit->events[i]))
      return false;
  return true;
}

bool columns_is_field(const struct columns *columns, size_t column) {
  return column < columns->title_count &&
         is_title_of_field(columns->catalogue, columns->titles[column]);
}
