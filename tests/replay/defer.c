/* Copies a trace as if a driver had held its messages.
 *
 *   defer TRACE COPY
 *
 * Each that is not dropped at once gets an arrival: every other one just after its emit, and the
 * rest just before they are taken or dropped.
 */
#include <fcntl.h>
#include <unistd.h>

#include "base/table.h"
#include "monitor/trace/format.h"
#include "monitor/trace/reader.h"
#include "monitor/trace/recorder.h"
#include "tests/stress/stress.h"

enum { LANE_COUNT = 64 };

struct copy {
  struct recorder *recorder;
  uint64_t stamp;     /* of its last record, which the next follows */
  struct table emits; /* from their stamps in the trace to those in the copy */
};

static void write_record(struct copy *copy, struct event event) {
  CHECK(stamp_lane(event.stamp) < LANE_COUNT);
  struct recorder_lane *lane = vd__recorder_lane(copy->recorder, stamp_lane(event.stamp));
  event.stamp = copy->stamp;
  vd__record(lane, &event);
  copy->stamp = event.stamp;
}

static void write_arrival(struct copy *copy, struct event event) {
  event.verb = VERB_ARRIVE;
  event.is_held = false;
  event.passage->is_buffered = true;
  write_record(copy, event);
}

static void copy_emit(struct copy *copy, struct event emit, const struct event *next) {
  emit.is_dropped = next->stamp == emit.stamp;
  emit.is_held = !emit.is_dropped;
  emit.reason = next->reason;
  write_record(copy, emit);
  CHECK(vd__table_put_number(&copy->emits, emit.stamp, copy->stamp));
  if (emit.is_held && copy->emits.count % 2 == 0)
    write_arrival(copy, emit);
}

static void copy_other(struct copy *copy, struct event event) {
  if ((event.verb == VERB_REACT || event.verb == VERB_DROP) && !event.passage->is_buffered)
    write_arrival(copy, event);
  const struct table_entry *call =
      event.verb == VERB_RESUME ? table_find(&copy->emits, event.origin) : NULL;
  if (call)
    event.origin = call->number;
  write_record(copy, event);
}

static void copy_all(struct copy *copy, struct reader *reader, struct reader *ahead) {
  struct event event;
  struct event next;
  CHECK(vd__reader_next(ahead, &next) == READER_EVENT);
  for (uint64_t last = 0; vd__reader_next(reader, &event) == READER_EVENT; last = event.stamp) {
    if (vd__reader_next(ahead, &next) != READER_EVENT)
      next.stamp = 0;
    if (event.verb == VERB_EMIT)
      copy_emit(copy, event, &next);
    else if (event.stamp != last)
      copy_other(copy, event);
  }
  CHECK(vd__reader_next(reader, &event) == READER_COMPLETE);
}

int main(int argc, char **argv) {
  CHECK(argc == 3);
  struct text error = {0};
  int descriptors[2];
  struct reader *readers[2];
  for (size_t i = 0; i < COUNT_OF(readers); i++) {
    descriptors[i] = open(argv[1], O_RDONLY | O_CLOEXEC);
    readers[i] = vd__reader_open_with(descriptors[i], argv[1],
                                      (struct reader_options){.wants_cues = true}, &error);
    CHECK(readers[i]);
  }
  const struct recorder_options options = {.path = argv[2],
                                           .schema = vd__reader_declarations(readers[0])->schema,
                                           .lane_count = LANE_COUNT};
  struct copy copy = {.recorder = vd__recorder_open(&options, &error)};
  CHECK(copy.recorder);
  copy_all(&copy, readers[0], readers[1]);
  vd__recorder_close(copy.recorder);
  vd__table_free(&copy.emits);
  for (size_t i = 0; i < COUNT_OF(readers); i++) {
    vd__reader_free(readers[i]);
    close(descriptors[i]);
  }
  return 0;
}
