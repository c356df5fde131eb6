/* Prints the events of a recorded run and checks them, whichever reader gives them. */
#ifndef TESTS_FUZZ_RUN_H
#define TESTS_FUZZ_RUN_H

#include "base/ref.h"
#include "monitor/check/checker.h"
#include "monitor/print.h"
#include "monitor/trace/reader.h"
#include "tests/fuzz/files.h"

struct run {
  void *reader;
  enum reader_status (*next)(void *reader, struct event *event, vd_duration *longest);
  const struct unit *declarations;
  bool has_beginning;
};

/* Those of the program that the trace seems to be from, if they fit it; or NULL. */
static inline struct unit *load_specs(const struct schema *program) {
  const char *path = vd__schema_protocol(program, "Bank")     ? SOURCES "/specs/bank/bank.vd"
                     : vd__schema_protocol(program, "Server") ? SOURCES "/specs/server/server.vd"
                                                              : SOURCES "/tests/fuzz/shop.vd";
  struct text error = {0};
  struct unit *unit = vd__unit_load(path, program, &error);
  require_reason(!unit, &error);
  return unit;
}

static inline void print_slot(struct namer *namer, struct text *out, vd_ref actor) {
  vd__text_printf(out, "%u", ref_slot(actor));
}

static inline bool check_events(struct run run, struct checker_lane *lane) {
  struct text line = {0};
  struct run_end end = {0};
  enum reader_status status;
  for (struct event event; (status = run.next(run.reader, &event, &end.longest)) == READER_EVENT;) {
    if (event.verb == VERB_TICK) {
      (void)vd__check_tick(lane, event.time, end.last_event);
      continue;
    }
    vd__text_clear(&line);
    vd__print_event(&line, &event, &(struct namer){print_slot});
    require_plain(&line);
    if (event.verb == VERB_CUE)
      continue;
    end.last_event = event.number;
    (void)vd__check_event(lane, &event);
  }
  vd__text_free(&line);
  end.is_complete = status == READER_COMPLETE;
  if (status != READER_FAILED)
    vd__check_finish(lane, end);
  for (struct finding *finding; (finding = vd__checker_take_finding(lane));)
    free(finding);
  return status != READER_FAILED;
}

/* False if the reader failed. */
static inline bool check_run(struct run run) {
  struct unit *specs = load_specs(run.declarations->schema);
  struct checker *checker = vd__checker_create(
      specs ?: run.declarations, (struct checker_options){.lane_count = 1,
                                                          .lacks_beginning = !run.has_beginning,
                                                          .worded_repeats = 2});
  REQUIRE(checker);
  const bool is_read = check_events(run, vd__checker_lane(checker, 0));
  vd__checker_free(checker);
  vd__unit_free(specs);
  return is_read;
}

#endif
