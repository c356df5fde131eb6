/* How a check ended, for each of the forms that present it. */
#ifndef TOOLS_VIEW_CONCLUSION_H
#define TOOLS_VIEW_CONCLUSION_H

#include "monitor/check/checker.h"
#include "monitor/lang/ir.h"
#include "tools/logs/skipped.h"

struct conclusion {
  const struct unit *unit;
  const struct checker *checker; /* which has finished */
  const char *input_name;
  uint64_t event_count;
  const struct skipped *skipped; /* with only the names to show; NULL for a trace */
  bool is_cut;
  const char *doubt; /* why the input as a whole cannot pass, as a clause; or NULL */
};

enum spec_verdict { SPEC_PASSED, SPEC_VIOLATED, SPEC_INCONCLUSIVE, SPEC_UNCHECKED };

static inline vd_exit_status conclusion_verdict(const struct conclusion *conclusion) {
  const vd_exit_status verdict = vd__checker_verdict(conclusion->checker);
  return verdict == VD_EXIT_PASS && conclusion->doubt ? VD_EXIT_INCONCLUSIVE : verdict;
}

static inline enum spec_verdict conclusion_of_spec(const struct conclusion *conclusion,
                                                   size_t spec) {
  const struct tally *tally = vd__checker_tally(conclusion->checker, spec);
  if (tally->violations > 0)
    return SPEC_VIOLATED;
  if (tally->doubts > 0 || conclusion->is_cut)
    return SPEC_INCONCLUSIVE;
  const bool has_handlers = conclusion->unit->specs[spec].automaton->handlers.count > 0;
  return (has_handlers ? tally->events : tally->instances) > 0 ? SPEC_PASSED : SPEC_UNCHECKED;
}

#endif
