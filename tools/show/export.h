/* The views of a trace as JSON. Each is NULL if memory ran out. */
#ifndef TOOLS_SHOW_EXPORT_H
#define TOOLS_SHOW_EXPORT_H

#include "tools/show/view.h"

/* JSON Lines, which import.h reads back: a header, a line for each event and tick, and an end. */
struct show_view *export_view(void);

/* One object, with the events in an array. */
struct show_view *json_listing_view(bool shows_ticks);

/* One object, with the declarations in a string. */
struct show_view *json_declarations_view(void);

#endif
