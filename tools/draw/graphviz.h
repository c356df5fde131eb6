/* Turns DOT into a picture, by running Graphviz's `dot`. */
#ifndef TOOLS_DRAW_GRAPHVIZ_H
#define TOOLS_DRAW_GRAPHVIZ_H

#include "base/text.h"

enum picture_format { PICTURE_UNKNOWN, PICTURE_DOT, PICTURE_SVG, PICTURE_PNG, PICTURE_PDF };

#define PICTURE_EXTENSIONS ".dot, .svg, .png or .pdf"

/* By its extension, in either case. */
enum picture_format picture_format_of(const char *path);

/* Replaces the file at `path` with `graph` in a known format. Only PICTURE_DOT needs no Graphviz.
 * False, with a diagnostic, on failure; `dot` says its own piece on standard error. */
bool picture_write(const char *path, enum picture_format format, const struct text *graph,
                   struct text *error);

#endif
