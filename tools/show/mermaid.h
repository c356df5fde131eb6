/* The view of a trace as a Mermaid sequence diagram. */
#ifndef TOOLS_SHOW_MERMAID_H
#define TOOLS_SHOW_MERMAID_H

#include "tools/show/view.h"

/* NULL if memory ran out. */
struct show_view *mermaid_view(void);

#endif
