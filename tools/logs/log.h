/* Reads a CSV or JSON Lines log as the events that a unit declares. For one thread.
 *
 * It makes one pass, in memory that does not depend on the log's length unless it has to sort. It
 * never waits for input while it has an event to give. */
#ifndef TOOLS_LOGS_LOG_H
#define TOOLS_LOGS_LOG_H

#include "monitor/lang/unit.h"
#include "tools/logs/lines.h"
#include "tools/logs/options.h"
#include "tools/logs/skipped.h"

struct log;

enum log_status {
  LOG_EVENT,
  LOG_ENDED,
  LOG_FAILED, /* after the events so far */
};

/* The arguments must outlive the log. Now, with NULL, or later, a failure appends to `error` a
 * diagnostic. */
struct log *log_open(struct lines *lines, const struct unit *unit,
                     const struct log_options *options, struct text *error);

/* Sets the message, arguments, number and time of a VERB_LOG event. What it points to lasts until
 * the next call, and there is none after any other status than LOG_EVENT. */
enum log_status log_next(struct log *log, struct event *event);

/* Gives each event that is soon to come, once, and as log_next will: the next such that is at most
 * `distance` events ahead and has been read. False if there is none. */
bool log_peek(struct log *log, size_t distance, struct event *event);

/* Appends where the names of events were looked for, as `the key "event"`. After LOG_ENDED. */
void log_print_place_of_names(const struct log *log, struct text *out);

/* The undeclared events so far. They belong to the log. */
struct skipped *log_skipped(struct log *log);

void log_close(struct log *log);

#endif
