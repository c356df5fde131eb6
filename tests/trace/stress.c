/* Threads pass messages across lanes while the file is read. Whenever that is, the trace must be a
 * causally closed prefix of the run. This is a plain program, so that it runs under TSan. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <uv.h>

#include "base/spinlock.h"
#include "tests/trace/support.h"

enum { THREAD_COUNT = 4, BOX_COUNT = 3, STEPS_PER_THREAD = 100000 };

/* Holds one message at most. Its messages are numbered from 0, and its slot is its index. */
struct box {
  struct spinlock lock;
  uint64_t stamp;
  int64_t event_count;
  struct passage passage;
};

static struct box boxes[BOX_COUNT];
static struct recorder *recorder;
static atomic_uint lanes_taken;

static enum verb verb_after(int64_t event_count) {
  return event_count % 2 == 0 ? VERB_EMIT : VERB_REACT;
}

static void step(struct recorder_lane *lane, uint32_t slot) {
  struct box *box = &boxes[slot];
  spin_lock(&box->lock);
  struct event event = {.verb = verb_after(box->event_count),
                        .to = ref_make(slot, 1),
                        .message = shop_message("count"),
                        .arguments = &(int64_t){box->event_count / 2},
                        .passage = &box->passage,
                        .stamp = box->stamp};
  vd__record(lane, &event);
  box->stamp = event.stamp;
  box->event_count++;
  spin_unlock(&box->lock);
}

static void run_thread(void *unused) {
  (void)unused;
  uint64_t seed = lanes_taken++;
  struct recorder_lane *lane = vd__recorder_lane(recorder, seed);
  for (int i = 0; i < STEPS_PER_THREAD; i++) {
    step(lane, (uint32_t)(random_next(&seed) % BOX_COUNT));
    vd__recorder_pace(lane);
    if (random_next(&seed) % 1000 == 0)
      vd__recorder_barrier(lane);
    if (random_next(&seed) % 2000 == 0)
      vd__recorder_flush(recorder);
  }
}

/* Returns how many events there are so far. */
static int64_t check_trace(enum reader_status expected) {
  struct text error = {0};
  const int descriptor = open("run.vdt", O_RDONLY);
  struct reader *reader = vd__reader_open(descriptor, "run.vdt", &error);
  MUST(reader);
  int64_t counts[BOX_COUNT] = {0};
  int64_t total = 0;
  enum reader_status status;
  for (struct event event; (status = vd__reader_next(reader, &event)) == READER_EVENT; total++) {
    const int64_t count = counts[ref_slot(event.to)]++;
    MUST(event.verb == verb_after(count) && *(const int64_t *)event.arguments == count / 2);
  }
  MUST(status == expected);
  vd__reader_free(reader);
  close(descriptor);
  return total;
}

static void begin_run(void) {
  unlink("run.vdt");
  memset(boxes, 0, sizeof boxes);
  lanes_taken = 0;
  recorder = start_recording("run.vdt", THREAD_COUNT, 0, NULL);
}

static void run_and_check(void) {
  uv_thread_t threads[THREAD_COUNT];
  for (size_t i = 0; i < THREAD_COUNT; i++)
    MUST(uv_thread_create(&threads[i], run_thread, NULL) == 0);
  while (check_trace(READER_CUT) < (int64_t)THREAD_COUNT * STEPS_PER_THREAD)
    uv_sleep(1);
  for (size_t i = 0; i < THREAD_COUNT; i++)
    uv_thread_join(&threads[i]);
  vd__recorder_close(recorder);
  MUST(check_trace(READER_COMPLETE) == (int64_t)THREAD_COUNT * STEPS_PER_THREAD);
}

int main(void) {
  set_up();
  begin_run();
  run_and_check();

  /* The heavy fence is lost in the middle of one run, and so from the start of the next. */
  begin_run();
  if (!refuse_fences())
    fputs("the fences could not be refused, so the runs without them have them\n", stderr);
  run_and_check();
  begin_run();
  run_and_check();
  tear_down();
  return 0;
}
