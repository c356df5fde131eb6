/* Values and events as people read them, in listings and reports alike. */
#ifndef MONITOR_PRINT_H
#define MONITOR_PRINT_H

#include "monitor/event.h"

/* Turns references into paths. Its owner embeds it. */
struct namer {
  void (*print)(struct namer *namer, struct text *out, vd_ref actor);
};

/* Appends the C value at `value`, which has a payload type. */
void vd__print_value(struct text *out, const struct type *type, const void *value,
                     struct namer *namer);

/* Appends one line, with no number and no newline: `emit /client -> /server.reqSess(client: …)`. */
void vd__print_event(struct text *out, const struct event *event, struct namer *namer);

#endif
