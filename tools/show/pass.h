/* Reads a trace once, and hands the selected events to a view. */
#ifndef TOOLS_SHOW_PASS_H
#define TOOLS_SHOW_PASS_H

#include "tools/show/selection.h"
#include "tools/show/view.h"

/* Each of these returns false if it fails. It has then said why, or appended that to `error`, or
 * else `out` could not be written, or an interruption came before the trace's declarations. */

/* `selection` is NULL for every event. */
bool show_pass(const char *path, struct selection *selection, struct show_view *view, FILE *out,
               struct text *error);

/* The same for a new view, which is NULL if memory ran out. */
bool show_pass_and_free(const char *path, struct selection *selection, struct show_view *view,
                        FILE *out, struct text *error);

#endif
