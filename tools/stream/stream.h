/* What the command does with a stream of traces. Where it is built without libnats, each function
 * fails and says so. All are for the main thread, and no message holds a password. */
#ifndef TOOLS_STREAM_STREAM_H
#define TOOLS_STREAM_STREAM_H

#include "tools/merge/supply.h"

#define USUAL_PATIENCE VD_SECONDS(30)

struct stream_reading {
  const char *url;
  bool follows;
  bool keeps_parts;  /* after an interruption, it still supplies what it has of each run */
  vd_duration since; /* only what was stored so long ago or later is read; or VD_FOREVER */

  /* How long a run that is followed may be silent. Without `follows`, how long the server may be
   * away once it has been reached. */
  vd_duration patience;

  void (*tell)(const char *line);
};

/* Supplies each run, under the name STREAM/RUN. It returns once it has all that the stream holds,
 * or is interrupted. NULL with a line in `error`. Only one may be open at a time. */
struct supply *stream_supply_open(const struct stream_reading *reading, struct text *error);

void stream_supply_close(struct supply *supply);

/* Sends what the stream lacks of a spool whose program has ended. False with a line in `error`. */
bool stream_ship(const char *url, const char *path, struct text *error);

#endif
