/* Chooses the events that a page keeps first, when a trace has more than it may hold. */
#ifndef TOOLS_PAGE_ESSENTIALS_H
#define TOOLS_PAGE_ESSENTIALS_H

#include "tools/page/verdict.h"
#include "tools/show/past.h"
#include "tools/show/view.h"

/* Its owner frees `set.words`. */
struct essentials {
  struct event_set set;
  uint64_t count;
  uint64_t most;
};

/* A view that shows nothing. It takes `set.last` and `most` as given, and at its end chooses among
 * the selected events in order of need: those that the findings name, the chain of direct causes of
 * each fault, the events around it, its other latest causes, and the last ones. It leaves some of
 * `most` for the start. NULL if memory ran out. */
struct show_view *essentials_view(const struct page_verdict *verdict,
                                  struct essentials *essentials);

#endif
