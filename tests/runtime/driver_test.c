/* A driver chooses the order in which messages arrive, and the time. */
#include "runtime/control/driver.h"

#include "puppet.h"

static struct held {
  struct actor *target;
  struct envelope *envelope;
} held[16];
static atomic_size_t held_count;
static _Atomic(instant) virtual_time;

static void hold(struct driver *driver, vd_ref sender, struct actor *target,
                 struct envelope *envelope) {
  held[held_count++] = (struct held){target, envelope};
}

static instant tell_time(struct driver *driver) {
  return virtual_time;
}

static vd_ctx *host;
static Puppet_ref x;
static Puppet_ref y;

static void set_up(void) {
  static struct driver driver = {.hold = hold, .now = tell_time};
  host = start(1);
  vd__drive(host, &driver);
  x = spawn(host, NULL, NULL);
  y = spawn(host, NULL, NULL);
}

TestSuite(driver, .init = set_up);

static void deliver(size_t index) {
  cr_assert_lt(index, held_count);
  vd__driver_deliver(host, held[index].target, held[index].envelope);
  vd__driver_settle(host);
}

static void send_to_both(vd_ctx *cx, Puppet *self, int64_t first) {
  OK(Puppet_send_note(cx, first == 1 ? x : y, first));
  OK(Puppet_send_note(cx, first == 1 ? y : x, first + 1));
}

Test(driver, both_second_messages_can_arrive_first) {
  for (int64_t first = 1; first <= 3; first += 2) {
    OK(Puppet_spawn(host, NULL, send_to_both, first, NULL));
    vd__driver_settle(host);
  }
  deliver(1);
  deliver(3);
  deliver(0);
  deliver(2);
  finish(host);
  cr_assert_str_eq(journal(), "note 2, note 4, note 1, note 3");
}

static void call_for_an_hour(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_call_note(cx, x, 1, VD_SECONDS(3600), record_status, 1));
}

Test(driver, a_call_times_out_exactly_by_virtual_time) {
  spawn(host, NULL, call_for_an_hour);
  vd__driver_settle(host);
  virtual_time = VD_SECONDS(3600) - 1;
  vd__driver_settle(host);
  cr_assert_eq(held_count, 1);
  virtual_time++;
  vd__driver_settle(host);
  deliver(1);
  deliver(0);
  finish(host);
  cr_assert_str_eq(journal(), "1: VD_EWITHDRAWN");
}
