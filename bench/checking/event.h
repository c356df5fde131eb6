/* The events that the benchmark makes up, and the ways to put them out. HAS_STRING_KEYS, which the
 * build sets, says whether a key is spelled as a string or left as an integer. */
#ifndef BENCH_EVENT_H
#define BENCH_EVENT_H

#include <stdbool.h>
#include <stdint.h>

enum event_kind {
  OPEN,
  WRITE,
  CLOSE,
  LOGIN,
  LOGOUT,
  ACCESS,
  ACQUIRE,
  RELEASE,
  BID,
  SELL,
  REQUEST,
  RESPONSE,
  START,
  FINISH,
};

enum { MOST_FIELDS = 2, LONGEST_SPELLING = 64 };

struct event {
  enum event_kind kind;
  int64_t values[MOST_FIELDS];
};

/* Writes a field as a log has it, without quotes, and returns `room`. */
const char *spell_field(const struct event *event, int field, char room[LONGEST_SPELLING]);

/* These write a line to standard output. */
void print_csv(const struct event *event);
void print_json(const struct event *event);

/* These start a runtime with one actor, send it events, and finish. A failure ends the process. */
void start_system(void);
void send_to_system(const struct event *event);
void finish_system(void);

#endif
