/* Graphs in the Aldebaran format of CADP and mCRL2. */
#ifndef TOOLS_LTS_AUT_H
#define TOOLS_LTS_AUT_H

#include <stdio.h>

#include "tools/lts/lts.h"

/* Where the tools differ. All zeroes reads what either writes, and writes what both can parse.
 * Reading a file adds what it shows, so that a graph is written as it came. */
struct aut_dialect {
  const char *internal; /* "i" or "tau"; NULL writes "i" */
  bool is_strict;       /* the other of those is a visible action */
  bool keeps_quotes;    /* in a label, rather than write apostrophes for them */
};

struct aut_input {
  int descriptor;
  const char *name;
  struct text *error; /* gets the reason for a failure, unless the effort does */
};

void aut_input_refuse(struct aut_input input, int error_number);

/* The dialect notes the first name that it meets. */
bool aut_is_internal(struct aut_dialect *dialect, const char *bytes, size_t length);

/* Either way, lts_free follows. */
bool aut_read(struct aut_input input, struct lts *lts, struct alphabet *alphabet,
              struct aut_dialect *dialect, struct effort *effort);

/* After a failure it has written nothing. The caller asks the stream for its own errors, and
 * was_interrupted whether it may have stopped short. */
bool aut_write(FILE *out, const struct lts *lts, const struct alphabet *alphabet,
               struct aut_dialect dialect, struct effort *effort);

#endif
