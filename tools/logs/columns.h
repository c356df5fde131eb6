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
  struct arena memory;
};

/* Starts with no header. False if memory ran out; it is freed either way. */
bool columns_open(struct columns *columns, const struct catalogue *catalogue);
void columns_free(struct columns *columns);

/* Whether a row that is no declared event reads as a header. */
bool columns_recognise_header(const struct columns *columns, const struct row *row);

/* Whether the cells after the first are just the names of the event's fields, in any order. */
bool columns_are_named_by(const struct message *event, const struct row *row);

/* False, with an error in the row's batch, if the header is ambiguous. */
bool columns_adopt_header(struct columns *columns, const struct row *row);

bool columns_repeat_header(const struct columns *columns, const struct row *row);

/* Whether a row after the log's start can only be a header: it has NAME_KEY first and then a
 * field's name, or the first header's titles in another order. */
bool columns_meet_new_header(const struct columns *columns, const struct row *row);

/* Whether the header gives the column to a field of some event. */
bool columns_is_field(const struct columns *columns, size_t column);

#endif
