/* Which column of CSV holds each field: its place in the declaration, or what a header says. */
#ifndef TOOLS_LOGS_COLUMNS_H
#define TOOLS_LOGS_COLUMNS_H

#include "tools/logs/catalogue.h"
#include "tools/logs/row.h"

#define NO_COLUMN SIZE_MAX

struct event_columns {
  size_t *of_field;   /* NO_COLUMN for one that the header leaves no place for */
  size_t needed;      /* how many cells a row must have */
  size_t allowed;     /* how many may be filled */
  bool is_rearranged; /* some field is not where it would be with no header */
};

struct columns {
  const struct catalogue *catalogue;
  struct event_columns *events; /* as unit->events */
  size_t name_column;           /* NO_COLUMN with --event, unless the header has one */
  const char **titles;          /* of the header */
  size_t title_count;           /* 0 with no header */
  size_t header_width;          /* with the empty cells at its end */
  struct arena memory;
};

/* Starts with no header. False if memory ran out; it is freed either way. */
bool columns_open(struct columns *columns, const struct catalogue *catalogue);
void columns_free(struct columns *columns);

/* Whether the title names a field of an event that the log can hold. */
bool is_title_of_field(const struct catalogue *catalogue, const char *title);

/* The row's first column that has the title, or NO_COLUMN. */
size_t find_title(const struct row *row, const char *label);

/* The declared event that the row is, or NULL. */
static inline const struct log_event *columns_event(const struct columns *columns,
                                                    const struct row *row) {
  if (columns->catalogue->only_event)
    return columns->catalogue->only_event;
  if (columns->name_column >= row->cells.count)
    return NULL;
  const struct cell name = row->cells.items[columns->name_column];
  return catalogue_find(columns->catalogue, name.text, name.length);
}

/* Whether the row has as many cells as a record of the event may. */
static inline bool columns_fit(const struct columns *columns, const struct log_event *event,
                               const struct row *row) {
  const struct event_columns *places = &columns->events[event->message->id];
  return row->cells.count >= places->needed && row->filled_count <= places->allowed;
}

/* False, with an error in the row's batch, if the header is ambiguous. */
bool columns_adopt_header(struct columns *columns, const struct row *row);

/* Whether the header gives the column to a field of some event. */
bool columns_is_field(const struct columns *columns, size_t column);

#endif
