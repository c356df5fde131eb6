/* The view of a trace as counts of its selected events. */
#ifndef TOOLS_SHOW_STATISTICS_H
#define TOOLS_SHOW_STATISTICS_H

#include "tools/show/view.h"

/* NULL if memory ran out. */
struct show_view *statistics_view(bool is_json);

#endif
