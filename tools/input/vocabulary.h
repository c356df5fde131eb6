/* How exports and statistics spell the details of events. */
#ifndef TOOLS_INPUT_VOCABULARY_H
#define TOOLS_INPUT_VOCABULARY_H

#include "monitor/event.h"

/* The key that sets the first line of an export apart from that of a log, and its value. */
#define EXPORT_KEY "vedette_export"
enum { EXPORT_VERSION = 1 };

/* A larger integer is written as a string, since many tools would round it. */
#define LARGEST_EXACT ((INT64_C(1) << 53) - 1)

/* Each is indexed by its enum, and ends with NULL. */
extern const char *const mode_words[];
extern const char *const drop_words[];
extern const char *const notice_words[];

enum export_ending { EXPORT_COMPLETE, EXPORT_CUT, EXPORT_FILTERED };
extern const char *const ending_words[];

/* Whether an event has a `from`, though that may be null. */
static inline bool has_origin(enum verb verb) {
  return verb != VERB_DONE && verb != VERB_STOP && verb != VERB_RESTART;
}

/* Whether it says the class of `to`. */
static inline bool has_class(enum verb verb) {
  return verb == VERB_CREATE || verb == VERB_DONE || verb == VERB_RESTART;
}

#endif
