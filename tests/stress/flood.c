/* Many senders race into one mailbox, whose order must be causal; workers park and are woken from
 * the host; and runtimes start and finish with more workers than cores.
 *
 *   flood [SCALE]
 */
#include <sched.h>
#include <time.h>

#include "flood.vd.h"
#include "stress.h"

enum { SOURCES = 16 };

struct Source {};
VD_CLASS(Source);

void Source_init(vd_ctx *cx, Source *self, Sink_ref sink, Relay_ref relay, int64_t id,
                 int64_t count) {
  uint64_t seed = (uint64_t)id;
  for (int64_t number = 0; number < count; number++) {
    CHECK(Sink_send_put(cx, sink, id, number) == 0);
    if (random_below(&seed, 100) == 0)
      CHECK(Relay_send_pass(cx, relay, id, number) == 0);
    if (random_below(&seed, 2000) == 0)
      sched_yield();
  }
}

struct Relay {
  Sink_ref sink;
};
VD_CLASS(Relay);

void Relay_init(vd_ctx *cx, Relay *self, Sink_ref sink) {
  self->sink = sink;
}

void Relay_on_pass(vd_ctx *cx, Relay *self, int64_t source, int64_t number) {
  CHECK(Sink_send_vouch(cx, self->sink, source, number) == 0);
}

struct Sink {
  int64_t expected[SOURCES];
  int64_t count;
};

static int64_t received;

static void Sink_fini(vd_ctx *cx, Sink *self) {
  received = self->count;
}

VD_CLASS(Sink, .fini = Sink_fini);

void Sink_on_put(vd_ctx *cx, Sink *self, int64_t source, int64_t number) {
  CHECK(number == self->expected[source]++);
  self->count++;
}

void Sink_on_vouch(vd_ctx *cx, Sink *self, int64_t source, int64_t number) {
  CHECK(number < self->expected[source]);
}

void Sink_on_total(vd_ctx *cx, Sink *self, Sink_total_promise promise) {
  CHECK(Sink_reply_total(cx, promise, self->count) == 0);
}

static vd_ctx *start(unsigned threads, Sink_ref *sink) {
  vd_ctx *cx;
  CHECK(vd_start(&(vd_config){.threads = threads}, &cx) == 0);
  CHECK(Sink_spawn(cx, NULL, sink) == 0);
  return cx;
}

static void flood(unsigned threads, int64_t count) {
  Sink_ref sink;
  Relay_ref relay;
  vd_ctx *cx = start(threads, &sink);
  CHECK(Relay_spawn(cx, NULL, sink, &relay) == 0);
  for (int64_t id = 0; id < SOURCES; id++)
    CHECK(Source_spawn(cx, NULL, sink, relay, id, count, NULL) == 0);
  CHECK(vd_finish(cx) == 0);
  CHECK(received == SOURCES * count);
}

static vd_duration now(void) {
  struct timespec time;
  CHECK(clock_gettime(CLOCK_MONOTONIC, &time) == 0);
  return VD_SECONDS(time.tv_sec) + time.tv_nsec;
}

static void spin_for(vd_duration duration) {
  for (const vd_duration until = now() + duration; now() < until;)
    continue;
}

/* The pauses sweep the moment at which the last worker falls asleep. A lost wake-up times out. */
static void race_parking(unsigned threads, int64_t count) {
  Sink_ref sink;
  vd_ctx *cx = start(threads, &sink);
  uint64_t seed = threads;
  for (int64_t number = 0; number < count; number++) {
    Sink_total_result total;
    spin_for((vd_duration)random_below(&seed, VD_MICROSECONDS(120)));
    CHECK(Sink_send_put(cx, sink, 0, number) == 0);
    CHECK(Sink_wait_total(cx, sink, VD_SECONDS(30), &total) == 0);
    CHECK(total.count == number + 1);
  }
  CHECK(vd_finish(cx) == 0);
}

int main(int argc, char **argv) {
  const long scale = argument(argc, argv, 1, 1);
  for (unsigned threads = 1; threads <= 8; threads *= 2) {
    flood(threads, 10000 * scale);
    race_parking(threads, 1000 * scale);
  }
  for (long i = 0; i < 200 * scale; i++)
    flood(8, i % 3);
  return 0;
}
