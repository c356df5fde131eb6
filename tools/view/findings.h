/* Presents a check's findings and verdict on standard output: as text while they are found, with
 * repeats folded, or in full as one JSON object at the end. */
#ifndef TOOLS_VIEW_FINDINGS_H
#define TOOLS_VIEW_FINDINGS_H

#include "monitor/check/checker.h"
#include "monitor/reporter.h"
#include "tools/view/json.h"

struct findings {
  bool is_json;
  bool is_out_of_memory;
  uint64_t violation_count;
  struct reporter *reporter; /* for text */
  json_t *violations;        /* for JSON; NULL while empty */
  json_t *reasons;           /* the same, for what was inconclusive */
};

struct conclusion {
  vd_exit_status verdict;
  uint64_t event_count;
  size_t spec_count;
  const char *why_cut; /* NULL if the trace is complete */
};

/* False if memory ran out. Either way, findings_free follows. */
bool findings_open(struct findings *findings, bool is_json);

/* Takes ownership of `finding`. */
void findings_add(struct findings *findings, struct finding *finding);

/* Says how many findings were folded away. None may be added afterwards. */
void findings_end(struct findings *findings);

/* Ends the findings with the summary line, or the JSON object. False if memory ever ran out. */
bool findings_conclude(struct findings *findings, const struct conclusion *conclusion);

void findings_free(struct findings *findings);

#endif
