/* Reads the JSON Lines that `vedette show` exports, as monitor/trace/reader.h reads a trace.
 *
 * Events are numbered, and the last line counts them and the ticks. An export is cut where the
 * first is missing, so one that has been filtered or shortened gives a true prefix of the run. */
#ifndef TOOLS_INPUT_IMPORT_H
#define TOOLS_INPUT_IMPORT_H

#include "monitor/trace/reader.h"
#include "tools/input/line_source.h"

struct import;

/* Whether a first line is that of an export, rather than of a log. */
bool is_export_header(struct extent line);

/* `source` is at that line. The arguments must outlive the import: now, with NULL, or later, a
 * failure appends a diagnostic to `error`. */
struct import *import_open(struct line_source *source, struct text *error);

/* These are as for a reader, but that the clause lasts only as long as the import. */
const struct unit *import_declarations(const struct import *import);
enum reader_status import_next(struct import *import, struct event *event);
bool import_has_beginning(const struct import *import);
const char *import_why_cut(const struct import *import);
vd_duration import_longest(const struct import *import);
void import_free(struct import *import);

#endif
