/* Turns a line of an export back into an event, and follows each message from its emit to its end.
 * It holds a line to all that the reader of traces holds a record to. */
#ifndef TOOLS_INPUT_IMPORT_EVENT_H
#define TOOLS_INPUT_IMPORT_EVENT_H

#include "base/table.h"
#include "tools/input/from_json.h"

/* All zeroes but for the schema is a new one. */
struct event_importer {
  const struct schema *schema;
  bool lacks_beginning; /* so that a message may first appear after its emit */
  struct table letters; /* the messages in flight, by id */
  struct letter *spent; /* by the last event, which points into it */
};

/* Fills in all but the event's number. What it points to lasts until the next call. */
bool import_event(struct event_importer *importer, struct extraction *from, struct event *event);

void event_importer_free(struct event_importer *importer);

#endif
