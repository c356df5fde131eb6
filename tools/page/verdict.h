/* What a page says of a check: a bounded number of its findings, each with the text of its spec. */
#ifndef TOOLS_PAGE_VERDICT_H
#define TOOLS_PAGE_VERDICT_H

#include <jansson.h>

#include "base/array.h"
#include "monitor/check/checker.h"

/* The first finding of each kind at each line is kept even past FINDINGS_KEPT. */
enum { FINDINGS_KEPT_PER_PLACE = 100, FINDINGS_KEPT = 500 };

typedef ARRAY(uint64_t) number_array;

/* All zeroes is that of a trace that was not checked. It outlives the unit and the checker. */
struct page_verdict {
  const char *name;      /* "pass" and so on; NULL with no spec */
  const char *spec_path; /* likewise */
  uint64_t event_count;
  struct text doubt; /* why the trace as a whole cannot pass, if so */
  ARRAY(struct place) places;
  json_t *findings;
  number_array faults;    /* each kept finding's event, and any that opened its obligation */
  number_array landmarks; /* the events of their histories */
  bool has_failed;        /* memory ran out */
};

/* Every finding of one check is given, while its `unit` is loaded. */
void page_verdict_add(struct page_verdict *verdict, const struct unit *unit,
                      const struct finding *finding);

/* NULL if memory ran out. */
json_t *page_verdict_to_json(const struct page_verdict *verdict);

void page_verdict_free(struct page_verdict *verdict);

#endif
