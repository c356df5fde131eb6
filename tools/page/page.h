/* The view of a trace as one HTML page: page.html with its style and scripts, and then the data
 * that trace.js describes. */
#ifndef TOOLS_PAGE_PAGE_H
#define TOOLS_PAGE_PAGE_H

#include "tools/page/essentials.h"
#include "tools/show/view.h"

enum { PAGE_EVENTS_BY_DEFAULT = 100000, PAGE_EVENTS_AT_MOST = 500000 };

/* The page gets the essentials, and as many other events from the start as there is room for. Both
 * arguments must outlive the view, which sets `*omitted_count`. NULL if memory ran out. */
struct show_view *page_view(const struct page_verdict *verdict, const struct essentials *essentials,
                            uint64_t *omitted_count);

#endif
