/* How a log is to be read. */
#ifndef TOOLS_LOGS_OPTIONS_H
#define TOOLS_LOGS_OPTIONS_H

#include <stdbool.h>

enum log_format { LOG_CSV, LOG_TSV, LOG_JSON_LINES };

enum header_choice { HEADER_IF_RECOGNISED, HEADER_PRESENT, HEADER_ABSENT };

struct log_options {
  const char *event;     /* that every record is, or NULL if the log names each */
  const char *name_from; /* the key or the column that names each, or NULL for `event` */
  const char *sort_by;   /* a field, or NULL */
  enum log_format format;

  /* Only for CSV and TSV. */
  enum header_choice header;
  char separator; /* 0 to tell it from the log */
  bool has_decimal_comma;
};

#endif
