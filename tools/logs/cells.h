/* Turns a row of CSV into a record, once its columns are known. */
#ifndef TOOLS_LOGS_CELLS_H
#define TOOLS_LOGS_CELLS_H

#include "tools/logs/columns.h"

/* Those that are recognised without being named. */
#define SEPARATORS ",;\t|"

/* Whether a later line of the row has a declared event's name and width. Two stray quotes make
 * valid CSV, of one cell that holds the records between them. */
bool cells_swallow_records(const struct columns *columns, const struct row *row);

/* Adds the row to its batch as `event`, which columns_event gave, or for NULL as one to skip.
 * False, with an error in the batch, if it is malformed. */
bool cells_decode(const struct columns *columns, const struct log_event *event,
                  const struct row *row);

#endif
