/* Gives the lines of a file or a stream but blanks and comments, whatever their length. */
#ifndef TOOLS_SHOW_LINE_SOURCE_H
#define TOOLS_SHOW_LINE_SOURCE_H

#include "tools/logs/batch.h"

/* It starts as zeroes, with a descriptor. Its owner frees `bytes.items`. */
struct line_source {
  int descriptor;
  ARRAY(char) bytes;
  size_t next;     /* where in those the next line starts */
  uint64_t size;   /* of all that has been read */
  uint64_t number; /* of the last line given, from 1 */
  bool is_spent;   /* there is no more to read, so the last line given lacks its newline */
  bool is_peeking; /* so `bytes` keeps all, and it gives up past the longest first line */
  bool is_after_return;
  int error; /* an errno, or 0 */
};

/* The line lacks its ending and any byte order mark, and lasts until the next call. A newline, a
 * return or a zero byte follows it. False at the end, or with `error` set. */
bool line_source_next(struct line_source *source, struct extent *line);

#endif
