/* Counts a log's undeclared events, by name, in bounded memory. */
#ifndef TOOLS_LOGS_SKIPPED_H
#define TOOLS_LOGS_SKIPPED_H

#include "base/array.h"
#include "base/table.h"

enum { SKIPPED_NAME_SIZE = 88 };

struct skipped_name {
  uint64_t count;
  uint64_t first_line;
  uint64_t hash;
  char text[SKIPPED_NAME_SIZE]; /* its start; "" for records with no name */
};

/* All zeroes is a count of none. */
struct skipped {
  uint64_t count;
  bool has_forgotten; /* rare names, so a name's count is only the least that it can be */
  ARRAY(struct skipped_name) names;
  struct table places; /* in `names`, by hash */
};

/* Counts `name`, which reports are to give as `shown`. True if it is new. */
bool skipped_add(struct skipped *skipped, const char *name, const char *shown, uint64_t line);

/* Puts the most frequent names first, and keeps at most `count`. */
void skipped_keep_most_frequent(struct skipped *skipped, size_t count);

/* Leaves a count of none. */
void skipped_free(struct skipped *skipped);

#endif
