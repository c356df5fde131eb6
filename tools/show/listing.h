/* The views of a trace as plain text. Each is NULL if memory ran out. */
#ifndef TOOLS_SHOW_LISTING_H
#define TOOLS_SHOW_LISTING_H

#include "tools/show/view.h"

/* A line for each event. */
struct show_view *listing_view(bool shows_ticks);

/* The declarations, as a .vd file. */
struct show_view *declarations_view(void);

#endif
