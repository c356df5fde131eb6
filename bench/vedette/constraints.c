/* The workloads in which traffic passes 10,000 disabled messages. Each stroke of a pump raises a
 * dam's level, and the boats that wait there can pass only after the last. */
#include "workload.h"

enum { BOATS = 10000 };

struct Dam {
  Tally_ref tally;
  int64_t level;
  int64_t passed;
  int64_t checksum;
};
VD_CLASS(Dam);

void Dam_init(vd_ctx *cx, Dam *self, Tally_ref tally) {
  self->tally = tally;
}

void Dam_on_fill(vd_ctx *cx, Dam *self, Pump_ref pump) {
  must(Pump_send_filled(cx, pump, ++self->level));
}

bool Dam_pass_disabled(const Dam *self, int64_t draft) {
  return self->level < draft;
}

/* A boat that passed too early would add a lower level. */
void Dam_on_pass(vd_ctx *cx, Dam *self, int64_t draft) {
  self->checksum += self->level;
  if (++self->passed == BOATS)
    must(Tally_send_add(cx, self->tally, self->checksum));
}

bool Dam_queue_disabled(const Dam *self, int64_t draft) {
  return Dam_pass_disabled(self, draft);
}

void Dam_on_queue(vd_ctx *cx, Dam *self, int64_t draft) {
  Dam_on_pass(cx, self, draft);
}

struct Pump {
  Dam_ref dam;
  int64_t strokes;
};
VD_CLASS(Pump);

void Pump_init(vd_ctx *cx, Pump *self, Dam_ref dam, int64_t strokes, bool is_in_order) {
  *self = (Pump){.dam = dam, .strokes = strokes};
  for (int i = 0; i < BOATS; i++)
    must(is_in_order ? Dam_send_queue(cx, dam, strokes) : Dam_send_pass(cx, dam, strokes));
  must(Dam_send_fill(cx, dam, Pump_self(cx)));
}

void Pump_on_filled(vd_ctx *cx, Pump *self, int64_t level) {
  if (level < self->strokes)
    must(Dam_send_fill(cx, self->dam, Pump_self(cx)));
}

static struct plan plan_dam(int64_t strokes) {
  return (struct plan){.units = strokes, .reports = 1, .checksum = BOATS * strokes};
}

static void start_dam(vd_ctx *cx, Tally_ref tally, int64_t strokes, bool is_in_order) {
  Dam_ref dam;
  must(Dam_spawn(cx, "dam", tally, &dam));
  must(Pump_spawn(cx, "pump", dam, strokes, is_in_order, NULL));
}

static void start_disabled(vd_ctx *cx, Tally_ref tally, int64_t strokes) {
  start_dam(cx, tally, strokes, false);
}

const struct workload disabled = {"disabled", "round trip", 1000, .plan = plan_dam,
                                  .start = start_disabled};

static void start_disabled_in_order(vd_ctx *cx, Tally_ref tally, int64_t strokes) {
  start_dam(cx, tally, strokes, true);
}

const struct workload disabled_in_order = {"disabled-in-order", "round trip", 1000000,
                                           .plan = plan_dam, .start = start_disabled_in_order};
