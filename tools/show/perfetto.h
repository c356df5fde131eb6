/* The view of a trace in the JSON trace event format, which Perfetto and chrome://tracing open. */
#ifndef TOOLS_SHOW_PERFETTO_H
#define TOOLS_SHOW_PERFETTO_H

#include "tools/show/view.h"

/* No event past `last_wanted` will be selected. NULL if memory ran out. */
struct show_view *perfetto_view(uint64_t last_wanted);

#endif
