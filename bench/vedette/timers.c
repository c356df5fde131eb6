/* The workload that measures a timer: in one turn an actor sets them all, with random delays that
 * are short beside the whole run. */
#include "workload.h"

enum { LONGEST_DELAY_MS = 20 };

struct Sleeper {
  Tally_ref tally;
  int64_t left;
  int64_t checksum;
};
VD_CLASS(Sleeper);

void Sleeper_init(vd_ctx *cx, Sleeper *self, Tally_ref tally, int64_t count) {
  *self = (Sleeper){.tally = tally, .left = count};
  const Sleeper_ref own = Sleeper_self(cx);
  uint64_t seed = 1;
  for (int64_t value = 1; value <= count; value++) {
    const vd_duration delay = VD_MILLISECONDS(1 + random_below(&seed, LONGEST_DELAY_MS));
    must(Sleeper_after_ring(cx, own, value, delay, NULL));
  }
}

void Sleeper_on_ring(vd_ctx *cx, Sleeper *self, int64_t value) {
  self->checksum += value;
  if (--self->left == 0)
    must(Tally_send_add(cx, self->tally, self->checksum));
}

static struct plan plan_timers(int64_t count) {
  return (struct plan){.units = count, .reports = 1, .checksum = sum_to(count)};
}

static void start_timers(vd_ctx *cx, Tally_ref tally, int64_t count) {
  must(Sleeper_spawn(cx, "sleeper", tally, count, NULL));
}

const struct workload timers = {"timers", "timer", 1000000, .plan = plan_timers,
                                .start = start_timers};
