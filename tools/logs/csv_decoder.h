/* Decodes CSV, and works out from its first lines how it is laid out. */
#ifndef TOOLS_LOGS_CSV_DECODER_H
#define TOOLS_LOGS_CSV_DECODER_H

#include "tools/logs/header.h"
#include "tools/logs/pipeline.h"

/* Once it has begun and has a separator, only a batch with a quote changes it. */
struct csv_decoder {
  struct decoder decoder;
  struct columns columns;
  char named_separator;       /* by an option, the format or a `sep=` line, or 0 */
  char separator;             /* 0 until a line shows it */
  bool has_begun;             /* a header or a declared event was read, so no header can follow */
  bool has_header_in_comment; /* and no row since, which could be the real one */
  bool has_comment_of_cells;  /* before it began, which could have been the header */
  struct header_watch watch;
  bool has_warned_of_quote;
  uint64_t line_like_header; /* the latest before it began, or 0 */
  struct text doubt;         /* the error in a first line, unless a header shows it to be a title */
  size_t title_lines;
};

/* False if memory ran out. It is freed either way. */
bool csv_decoder_open(struct csv_decoder *csv, const struct catalogue *catalogue);
void csv_decoder_free(struct csv_decoder *csv);

#endif
