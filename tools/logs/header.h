/* Tells a header of CSV from a record, at the start of a log and later. */
#ifndef TOOLS_LOGS_HEADER_H
#define TOOLS_LOGS_HEADER_H

#include <limits.h>

#include "tools/logs/columns.h"

enum likeness {
  UNLIKE_HEADER,
  LIKE_HEADER,      /* it names a field, as a value may by chance */
  HEADER_OR_RECORD, /* only an option can say which */
  SURELY_HEADER,
};

/* Judges a row that precedes every declared event. */
enum likeness header_judge(const struct columns *columns, const struct row *row, bool is_first_row);

/* Whether its cells alone show it to be a header, whatever the options say. */
bool header_is_recognised(const struct columns *columns, const struct row *row);

/* Whether a line that starts with # and precedes every declared event is the header. */
bool header_is_in_comment(const struct columns *columns, const struct row *row);

/* Looks out for a second header, at little cost to records. Any thread may read it. */
struct header_watch {
  bool covers_events; /* a header could decode as a record, with no error */
  uint8_t
      edges[UCHAR_MAX + 1]; /* as bits, the bytes that start and end one of any header's cells */
};

enum { STARTS_TITLE = 1, ENDS_TITLE = 2 };

/* It is set again once the columns have a header. */
void header_watch_set(struct header_watch *watch, const struct columns *columns);

/* False only if header_is_another would be. */
static inline bool header_watch_suspects(const struct header_watch *watch, const struct row *row) {
  for (size_t i = 0; i < row->filled_count; i++) {
    const struct cell cell = row->cells.items[i];
    if ((watch->edges[(uint8_t)cell.text[0]] & STARTS_TITLE) &&
        (watch->edges[(uint8_t)cell.text[cell.length - 1]] & ENDS_TITLE))
      return true;
  }
  return false;
}

/* Whether a row after the log's start is the same header again, or any header. */
bool header_is_repeated(const struct columns *columns, const struct row *row);
bool header_is_another(const struct columns *columns, const struct row *row);

#endif
