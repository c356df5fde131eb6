/* How a log is to be read. */
#ifndef TOOLS_LOGS_OPTIONS_H
#define TOOLS_LOGS_OPTIONS_H

#include "vedette/types.h"

enum log_format { LOG_CSV, LOG_TSV, LOG_JSON_LINES };

enum header_choice { HEADER_IF_RECOGNISED, HEADER_PRESENT, HEADER_ABSENT };

struct log_options {
  enum log_format format;
  const char *event;     /* that every record is, or NULL if the log names each */
  const char *name_from; /* the key or the column that names each, or NULL for `event` */
  const char *sort_by;   /* a field, or NULL */
  vd_bytes start;        /* what has already been read from the descriptor */

  /* Only for CSV and TSV. */
  char separator; /* 0 to tell it from the log */
  enum header_choice header;
  bool has_decimal_comma;
};

#endif
