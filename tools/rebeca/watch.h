/* The specs of a .vd file, run by the checker over a model's steps. Not thread-safe. */
#ifndef TOOLS_REBECA_WATCH_H
#define TOOLS_REBECA_WATCH_H

#include "monitor/check/checker.h"
#include "tools/rebeca/narrator.h"

struct model_specs {
  struct model_schema schema;
  struct unit *unit;
};

/* False, with a diagnostic, on failure. Either way, model_specs_close follows. */
bool model_specs_open(struct model_specs *specs, const struct model *model, const char *path,
                      struct text *error);

/* Takes all zeroes too. */
void model_specs_close(struct model_specs *specs);

struct watch {
  struct narrator narrator; /* what it tells is checked */
  const struct unit *unit;
  struct checker *checker;
  struct checker_lane *lane;
  uint64_t event_count;
};

/* False if memory ran out. Either way, watch_close follows. */
bool watch_open(struct watch *watch, const struct system *system, const struct model_specs *specs,
                bool words_all);
void watch_close(struct watch *watch);

/* Ends the run, so that each open obligation is a violation. */
void watch_finish(struct watch *watch);

/* The oldest violation, which the caller frees, and the index of its spec; or NULL. */
struct finding *watch_take_violation(struct watch *watch, size_t *spec);

#endif
