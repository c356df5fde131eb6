/* Supervision, timers and stubs under the specs of depot.vd, live and from the trace. */
#include <string.h>

#include "depot.vd.h"
#include "rehearsal.h"

#define SECOND VD_SECONDS(1)

enum { UNLUCKY = 13, BAD = -1 };

struct Clerk {
  Carrier_ref carrier;
  int64_t packed;
};
VD_CLASS(Clerk);

void Clerk_init(vd_ctx *cx, Clerk *self, Carrier_ref carrier, vd_buffer licence, int64_t grade) {
  record("clerk %s", (const char *)licence.data);
  memset(licence.data, 'x', licence.size - 1);
  free(licence.data);
  FAILS(vd_watch(cx, carrier.any), VD_EINVAL);
  self->carrier = carrier;
}

void Clerk_on_pack(vd_ctx *cx, Clerk *self, int64_t id, int64_t delay) {
  self->packed++;
  if (id == BAD)
    OK(vd_fail(cx, "a bad order"));
  else
    OK(Clerk_after_dispatch(cx, Clerk_self(cx), id, delay, NULL));
}

void Clerk_on_dispatch(vd_ctx *cx, Clerk *self, int64_t id) {
  record("ships %d", (int)id);
  OK(Carrier_ask_ship(cx, self->carrier, id, VD_FOREVER, NULL, 0));
}

int64_t Clerk_probe_packed(const Clerk *self) {
  return self->packed;
}

struct Depot {
  Carrier_ref carrier;
  Clerk_ref clerk;
};

/* Spawns that fail leave the name free, and the buffer with the caller. */
static void hire(vd_ctx *cx, Depot *self) {
  const vd_buffer licence = buffer_of("licensed");
  FAILS(Clerk_spawn(cx, "clerk", self->carrier, licence, 0, NULL), VD_ERANGE);
  OK(Clerk_spawn(cx, "clerk", self->carrier, licence, 1, &self->clerk));
  const vd_buffer spare = buffer_of("spare");
  FAILS(Clerk_spawn(cx, "clerk", self->carrier, spare, 1, NULL), VD_EEXIST);
  free(spare.data);
}

static void replace_clerk(vd_ctx *cx, Depot *self, const vd_notice *notice) {
  record("lost: %s", notice->reason);
  hire(cx, self);
}

VD_CLASS(Depot, .stopped = replace_clerk);

void Depot_init(vd_ctx *cx, Depot *self, Carrier_ref carrier) {
  self->carrier = carrier;
  OK(vd_supervise(cx, &(vd_policy){.on_failure = VD_RESTART, .max_restarts = 2}));
  hire(cx, self);
}

void Depot_on_order(vd_ctx *cx, Depot *self, int64_t id, int64_t delay) {
  OK(Clerk_send_pack(cx, self->clerk, id, delay));
}

void Depot_on_dismiss(vd_ctx *cx, Depot *self) {
  OK(vd_fail(cx, "dismissed"));
}

static Carrier_ref carrier;
static Depot_ref depot;

static void open_depot(vd_reaction reaction) {
  begin_with((vd_config){.spec = SPECS "depot.vd", .on_violation = reaction});
  OK(Carrier_stub(host, "carrier", &carrier));
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART}));
  OK(Depot_spawn(host, "depot", carrier, &depot));
  EXPECT("clerk licensed");
}

static void order(int64_t id, vd_duration delay) {
  OK(Depot_send_order(host, depot, id, delay));
}

Test(specs, restarts_notices_timers_and_stubs_raise_no_false_alarm) {
  open_depot(VD_ON_VIOLATION_FAIL);
  order(1, SECOND);
  EXPECT_AFTER(SECOND, "ships 1");
  OK(Carrier_answer_ship(host, carrier, buffer_of("receipt")));
  order(BAD, 0);
  order(BAD, 0);
  order(2, SECOND);
  EXPECT_IN(SECOND, "clerk licensed, clerk licensed, ships 2");
  order(BAD, 0);
  order(0, 0);
  EXPECT("lost: a bad order, clerk licensed");
  OK(Depot_send_dismiss(host, depot));
  order(3, 0);
  EXPECT_IN(60 * SECOND, "clerk licensed, ships 3");
  end();
}

Test(specs, an_answer_at_the_very_deadline_is_in_time) {
  open_depot(VD_ON_VIOLATION_LOG);
  EXPECT_IN(SECOND, "");
  order(1, 5 * SECOND);
  EXPECT_IN(60 * SECOND, "ships 1");
  end();
}

Test(specs, a_deadline_fires_at_the_first_nanosecond_past_its_length) {
  open_depot(VD_ON_VIOLATION_LOG);
  EXPECT_IN(SECOND, "");
  order(1, 6 * SECOND);
  EXPECT_AFTER(5 * SECOND + 1, "ShipsInTime: obligation");
  EXPECT_IN(SECOND, "ships 1");
  end_with(1);
}

Test(specs, a_violation_hands_its_actor_to_the_supervisor) {
  open_depot(VD_ON_VIOLATION_FAIL);
  hears_failures = true;
  order(UNLUCKY, 0);
  order(1, 0);
  EXPECT("CountsItsOwn: require, /depot/clerk failed: it violated a spec; it restarts, "
         "clerk licensed, ships 1");
  end_with(2);
  EXPECT_NEWS("ShipsInTime: obligation");
}

Test(specs, a_missed_deadline_hands_the_whole_component_to_the_supervisor) {
  open_depot(VD_ON_VIOLATION_FAIL);
  hears_failures = true;
  order(1, 6 * SECOND);
  EXPECT_AFTER(5 * SECOND + 1, "ShipsInTime: obligation, /depot failed: it violated a spec; it "
                               "restarts, clerk licensed");
  order(2, 0);
  EXPECT_IN(60 * SECOND, "ships 2");
  end_with(1);
}

Test(specs, what_is_open_at_a_restart_is_reported_and_does_not_fail_it_again) {
  open_depot(VD_ON_VIOLATION_FAIL);
  order(1, SECOND);
  settle();
  OK(Depot_send_dismiss(host, depot));
  EXPECT_IN(60 * SECOND, "ShipsInTime: obligation, clerk licensed");
  cr_assert_eq(counters().failures, 1);
  end_with(1);
}

Test(specs, an_answer_one_nanosecond_past_the_deadline_is_late) {
  open_depot(VD_ON_VIOLATION_LOG);
  order(1, 5 * SECOND + 1);
  EXPECT_IN(60 * SECOND, "ShipsInTime: obligation, ships 1");
  end_with(1);
}
