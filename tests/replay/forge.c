/* Writes traces of hosts.c that are well-formed, but that no run of it could leave.
 *
 *   forge DECLARATIONS TRACE WORD...
 *
 * There is a word for each record: a letter for its kind, and digits for its actor and, in a
 * create, for the parent. The host is 0. Each actor's turns have a lane of their own.
 */
#include <string.h>

#include "base/ref.h"
#include "monitor/lang/unit.h"
#include "monitor/trace/recorder.h"
#include "tests/stress/stress.h"

enum { HOST_LANE = 9 };

static vd_ref ref_of(char digit) {
  return digit == '0' ? REF_HOST : ref_make((uint32_t)(digit - '0'), 1);
}

static struct event event_of(const struct schema *schema, const char *word) {
  const vd_ref actor = ref_of(word[1]);
  const struct protocol *protocol = vd__schema_protocol(schema, *word == 'g' ? "Ghost" : "Worker");
  switch (*word) {
  case 'c':
  case 'g':
    return (struct event){.verb = VERB_CREATE,
                          .from = ref_of(word[2]),
                          .to = actor,
                          .protocol = protocol,
                          .ordinal = 1};
  case 'i':
    return (struct event){.verb = VERB_CUE, .cue = CUE_INIT, .from = actor};
  case 'n':
    return (struct event){.verb = VERB_CUE, .cue = CUE_NOW, .from = actor};
  case 'd':
    return (struct event){.verb = VERB_DONE, .to = actor, .protocol = protocol};
  default:
    return (struct event){.verb = VERB_STOP, .to = actor};
  }
}

int main(int argc, char **argv) {
  struct text error = {0};
  struct unit *unit = vd__unit_load(argv[1], NULL, &error);
  CHECK(unit);
  const struct recorder_options options = {
      .path = argv[2], .schema = unit->schema, .lane_count = HOST_LANE + 1};
  struct recorder *recorder = vd__recorder_open(&options, &error);
  CHECK(recorder);
  struct event event = {.verb = VERB_CUE, .cue = CUE_START, .from = REF_HOST};
  vd__record(vd__recorder_lane(recorder, HOST_LANE), &event);
  for (int i = 3; i < argc; i++) {
    const uint64_t stamp = event.stamp;
    event = event_of(unit->schema, argv[i]);
    event.stamp = stamp;
    const bool is_in_turn = strchr("ind", *argv[i]);
    vd__record(vd__recorder_lane(recorder, is_in_turn ? (size_t)(argv[i][1] - '0') : 0), &event);
  }
  vd__recorder_close(recorder);
  vd__unit_free(unit);
  return 0;
}
