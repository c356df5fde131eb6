/* Reads a trace once, and hands the selected events to a view. */
#ifndef TOOLS_CLI_SHOW_PASS_H
#define TOOLS_CLI_SHOW_PASS_H

#include "tools/cli/trace_file.h"
#include "tools/show/selection.h"
#include "tools/show/view.h"

/* Each of these returns false if it fails. It has then said why, or appended that to `error`, or
 * else `out` could not be written. */

/* `selection` is NULL for every event. */
bool show_pass(const char *path, struct selection *selection, struct show_view *view, FILE *out,
               struct text *error);

/* Opens the trace at its start, for a pass that is no view's. */
bool open_for_pass(struct trace_file *trace, const char *path);

/* Prepares for more than one pass. An input that is no regular file is copied to a temporary one,
 * which becomes standard input. */
bool make_rereadable(const char **path, struct text *error);

#endif
