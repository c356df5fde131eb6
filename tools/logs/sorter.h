/* Holds all of a log's records, to give them back in the order of one field. */
#ifndef TOOLS_LOGS_SORTER_H
#define TOOLS_LOGS_SORTER_H

#include "tools/logs/catalogue.h"

struct sort_entry {
  union {
    int64_t integer;
    double real;
    const char *string;
  };
  struct record *record;
};

/* It starts as zeroes, with a catalogue. */
struct sorter {
  const struct catalogue *catalogue;
  ARRAY(struct sort_entry) entries;
  struct arena records;
};

/* Copies a record of a declared event. False if memory ran out. */
bool sorter_add(struct sorter *sorter, const struct record *record);

/* Equal values stay in the order of their lines. */
void sorter_sort(struct sorter *sorter);

void sorter_free(struct sorter *sorter);

#endif
