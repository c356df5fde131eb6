/* Gives the lines of JSON Lines one by one, but for blanks and comments. */
#ifndef TOOLS_INPUT_LINE_SOURCE_H
#define TOOLS_INPUT_LINE_SOURCE_H

#include "tools/logs/lines.h"

/* It starts as zeroes, with the descriptor and the name of `lines`. */
struct line_source {
  struct lines lines;
  struct batch batch; /* that has the line, and any error */
  struct extent line; /* without its ending or any byte order mark */
  uint64_t number;    /* of that line, from 1 */
  size_t next;        /* where in the batch the next starts */
};

/* Moves on to the next line. False at the end, or with an error in the batch, as for a line of more
 * than `longest` bytes. */
bool line_source_next(struct line_source *source, size_t longest);

/* Leaves `lines` at the line in hand, for a log to read. */
void line_source_rewind(struct line_source *source);

/* Leaves the descriptor open. */
void line_source_free(struct line_source *source);

#endif
