/* `vedette show --html`: checks a trace, chooses what a page has room for, and writes the page. */
#ifndef TOOLS_CLI_SHOW_PAGE_H
#define TOOLS_CLI_SHOW_PAGE_H

#include "tools/show/pass.h"

struct page_request {
  char *spec_path;   /* or NULL */
  char *most_events; /* as it was typed, or NULL */
};

/* `path` can be read more than once. It fails as show_pass does. */
bool show_page(const char *path, const struct page_request *request, struct selection *selection,
               FILE *out, struct text *error);

#endif
