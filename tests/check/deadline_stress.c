/* Desks on several threads meet deadlines just in time, or just miss them. None may fire early, and
 * the trace must give the live violations. This is a plain program, so that it runs under TSan.
 *
 *   deadline_stress [ROUNDS]
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/check/desk.h"

enum { DESK_COUNT = 6, SERVICE_COUNT = 600, DEADLINE = VD_MILLISECONDS(2) };

static const char specs[] =
    "spec Own for Desk {\n"
    "  var owed: set<int>\n"
    "  on emit d.open(id) { owed += id }\n"
    "  on emit d.close(id) { owed -= id }\n"
    "  eventually empty owed within 2ms\n"
    "}\n"
    "spec Run each (id: int) {\n"
    "  state Idle { on emit (d: Desk).open(id) -> Open }\n"
    "  state Open pending within 2ms { on emit (d: Desk).close(id) -> Idle }\n"
    "}\n";

/* Ids are written with five digits, as no other number in a report is. */
enum { FIRST_ID = 10000 };

static long id_in(const char *line) {
  for (char *rest; (line = strpbrk(line, "0123456789")); line = rest) {
    const long number = strtol(line, &rest, 10);
    if (number >= FIRST_ID)
      return number;
  }
  give_up("a report names its id", __FILE__, __LINE__);
}

static vd_duration any_span(uint64_t *seed) {
  const uint64_t kind = random_next(seed) % 20;
  const vd_duration margin = (vd_duration)(random_next(seed) % VD_MICROSECONDS(200));
  return kind == 0 ? 4 * (vd_duration)DEADLINE : kind < 6 ? DEADLINE - margin : margin;
}

/* Returns how many deadlines fired. */
static size_t serve_all(unsigned threads, uint64_t seed) {
  Desk_ref desks[DESK_COUNT];
  vd_ctx *cx =
      start_desk((vd_config){.threads = threads, .spec = "spec.vd", .trace = "run.vdt"}, &desks[0]);
  for (size_t i = 1; i < DESK_COUNT; i++)
    MUST(Desk_spawn(cx, NULL, &desks[i]) == 0);
  for (int id = FIRST_ID; id < FIRST_ID + SERVICE_COUNT; id++) {
    const Desk_ref desk = desks[random_next(&seed) % DESK_COUNT];
    MUST(Desk_send_serve(cx, desk, id, any_span(&seed)) == 0);
    if (random_next(&seed) % 30 == 0) { /* so that the ticker falls asleep, and is raced */
      MUST(Desk_wait_stall(cx, desk, VD_FOREVER) == 0);
      uv_sleep((unsigned)(random_next(&seed) % 5));
    }
  }
  finish_and_compare(cx);
  for (const char *line = vd__text_string(&live.lines); *line; line = strchr(line, '\n') + 1)
    MUST(service_times[id_in(line)] >= DEADLINE);
  return live.count;
}

/* Deadlines fail their desks while the run is finishing. Every desk must stop all the same. */
static void race_finish(unsigned threads, uint64_t seed) {
  const vd_config config = {.threads = threads,
                            .spec = "spec.vd",
                            .trace = "run.vdt",
                            .on_violation = VD_ON_VIOLATION_FAIL};
  Desk_ref desk;
  vd_ctx *cx = start_desk(config, &desk);
  for (int id = 0; id < DESK_COUNT; id++)
    MUST(Desk_spawn(cx, NULL, &desk) == 0 && Desk_send_open(cx, desk, id) == 0);
  const instant end = real_time() + (vd_duration)(random_next(&seed) % (3 * (uint64_t)DEADLINE));
  while (real_time() < end)
    continue;
  finish_and_compare(cx);
  MUST(live.count == DESK_COUNT);
}

int main(int argc, char **argv) {
  const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  set_up();
  size_t fired = 0;
  write_specs(specs);
  for (long round = 0; round < rounds; round++)
    for (unsigned threads = 1; threads <= 4; threads *= 2)
      fired += serve_all(threads, (uint64_t)round * 4 + threads);
  MUST(fired > 0);

  write_specs("spec Own for Desk {\n  var owed: set<int>\n  on react open(id) { owed += id }\n"
              "  eventually empty owed within 1ms\n}");
  for (long round = 0; round < 100 * rounds; round++)
    race_finish(2, (uint64_t)round);

  write_specs(specs);
  if (refuse_fences()) /* the ticker then does without */
    fired += serve_all(2, 0);
  printf("%zu deadlines fired, none of them early\n", fired);
  tear_down();
  return 0;
}
