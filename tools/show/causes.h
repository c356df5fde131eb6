/* A view that shows nothing, and finds the causal past of one event. */
#ifndef TOOLS_SHOW_CAUSES_H
#define TOOLS_SHOW_CAUSES_H

#include "tools/show/past.h"
#include "tools/show/view.h"

/* It needs every event up to `number`, and fills `found` at its end. NULL if memory ran out. */
struct show_view *causes_view(uint64_t number, struct event_set *found);

#endif
