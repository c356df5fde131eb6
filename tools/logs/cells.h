/* Turns a row of CSV into a record, once its columns are known. */
#ifndef TOOLS_LOGS_CELLS_H
#define TOOLS_LOGS_CELLS_H

#include "tools/logs/columns.h"

/* Those that are recognised without being named. */
#define SEPARATORS ",;\t|"

/* The declared event that the row is, or NULL. */
static inline const struct log_event *cells_event(const struct columns *columns,
                                                  const struct row *row) {
  if (columns->catalogue->only_event)
    return columns->catalogue->only_event;
  if (columns->name_column >= row->cells.count)
    return NULL;
  const struct cell name = row->cells.items[columns->name_column];
  return catalogue_find(columns->catalogue, name.text, name.length);
}

/* Whether a line that starts with # cannot be a record. */
bool cells_allow_comments(const struct columns *columns);

/* Adds the row to its batch, as an event or as one to skip. False, with an error in the batch, if
 * it is malformed. */
bool cells_decode(const struct columns *columns, struct row *row);

#endif
