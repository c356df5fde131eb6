/* Reads the dates and times of ISO 8601 and RFC 3339. */
#ifndef TOOLS_LOGS_CALENDAR_H
#define TOOLS_LOGS_CALENDAR_H

#include <stdbool.h>
#include <stdint.h>

/* Since 1970 began in UTC. */
struct calendar_time {
  int64_t seconds;
  int64_t nanoseconds; /* within that second */
};

/* False unless all of `text` is a real date, perhaps with a time and a zone. No zone means UTC. */
bool calendar_read(const char *text, struct calendar_time *time);

#endif
