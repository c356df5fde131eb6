/* Presents a check's findings and verdict on standard output: as text while they are found, with
 * repeats folded, or in full as one JSON object at the end. */
#ifndef TOOLS_VIEW_FINDINGS_H
#define TOOLS_VIEW_FINDINGS_H

#include "base/array.h"
#include "monitor/check/checker.h"
#include "tools/view/json.h"

/* Findings of one kind, from one line of one spec. */
struct fold {
  struct finding *first;
  uint64_t count;
};

/* All zeroes but for `is_json` is an empty list. */
struct findings {
  bool is_json;
  bool is_out_of_memory;
  uint64_t violation_count;
  ARRAY(struct fold) folds; /* for text */
  json_t *violations;       /* for JSON; NULL while empty */
  json_t *reasons;          /* the same, for what was inconclusive */
};

struct conclusion {
  vd_exit_status verdict;
  uint64_t event_count;
  size_t spec_count;
  const char *why_cut; /* NULL if the trace is complete */
};

/* Takes ownership of `finding`. */
void findings_add(struct findings *findings, struct finding *finding);

/* Says how many findings were folded away. */
void findings_print_folds(const struct findings *findings);

/* Prints the summary line, or the JSON object. False if memory ran out at any point. */
bool findings_conclude(struct findings *findings, const struct conclusion *conclusion);

void findings_free(struct findings *findings);

#endif
