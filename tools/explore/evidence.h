/* What shows a finding to be real, and how it came about. */
#ifndef TOOLS_EXPLORE_EVIDENCE_H
#define TOOLS_EXPLORE_EVIDENCE_H

#include "tools/explore/search.h"
#include "tools/explore/story.h"

/* All zeroes is none. */
struct evidence {
  struct text trace;  /* the path of the file */
  struct text output; /* the last that the program printed */
  struct story story;
  char fleeting[LINE_SIZE]; /* the message of a finding that did not recur, for no known reason */
};

/* For a search with a discovery: shrinks it, and has the program make it once more, recorded in a
 * new file at `trace`, or if that is NULL, under a name of its own. A finding that does not recur,
 * or may be the driver's own doing, becomes the search's doubt. */
void evidence_gather(struct evidence *evidence, struct search *search, const char *trace);

void evidence_free(struct evidence *evidence);

#endif
