/* Blocking work, and the turn that follows it. */
#include "rehearsal.h"

static void work(void *data) {
  record("worked");
}

static void work_until_unblocked(void *data) {
  block(NULL, NULL, 0);
  work(data);
}

static void record_done(vd_ctx *cx, void *self, int status, void *data) {
  cr_assert_eq(data, self);
  record("%s", status ? vd_error_name(status) : "done");
  if (status)
    FAILS(vd_offload(cx, work, NULL, NULL), VD_ECANCELED);
}

static void offload(vd_ctx *cx, Puppet *self, int64_t blocks) {
  FAILS(vd_offload(cx, NULL, record_done, self), VD_EINVAL);
  OK(vd_offload(cx, blocks ? work_until_unblocked : work, record_done, self));
}

Test(offload, it_takes_no_virtual_time) {
  begin();
  FAILS(vd_offload(host, work, NULL, NULL), VD_ECONTEXT);
  spawn(host, NULL, offload);
  EXPECT("worked, done");
  cr_assert_eq(vd_now(host), 0);
  end();
}

static Puppet_ref begin_blocked_work(void) {
  begin_with((vd_config){.threads = 1});
  const Puppet_ref puppet = spawn_under((vd_policy){.on_failure = VD_RESTART}, "a");
  run_now(host, puppet, offload, true);
  await_entry("blocked");
  (void)news();
  return puppet;
}

Test(offload, the_actor_goes_on_meanwhile_and_finishing_waits_for_it) {
  const Puppet_ref puppet = begin_blocked_work();
  OK(Puppet_wait_note(host, puppet, 1, PATIENTLY));
  unblock();
  end();
  EXPECT_NEWS("note 1, worked, done, fini /a");
}

Test(offload, a_stop_waits_for_running_work_and_skips_the_rest) {
  OK(setenv("UV_THREADPOOL_SIZE", "1", true));
  const Puppet_ref puppet = begin_blocked_work();
  run_now(host, puppet, offload, false);
  OK(vd_stop(host, puppet.any));
  FAILS(Puppet_wait_note(host, puppet, 1, PATIENTLY), VD_EDEAD);
  FAILS(vd_join(host, puppet.any, VD_MILLISECONDS(5)), VD_ETIMEDOUT);
  run_now(host, spawn(host, NULL, NULL), NULL, 0);
  unblock();
  OK(vd_join(host, puppet.any, PATIENTLY));
  EXPECT_NEWS("worked, VD_ECANCELED, VD_ECANCELED, fini /a");
  end();
}

Test(offload, a_restart_waits_for_it_and_the_next_incarnation_hears_nothing) {
  const Puppet_ref puppet = begin_blocked_work();
  FAILS(Puppet_wait_run(host, puppet, break_down, 0, PATIENTLY), VD_EUNKNOWN);
  FAILS(Puppet_wait_note(host, puppet, 1, VD_MILLISECONDS(5)), VD_EWITHDRAWN);
  unblock();
  OK(Puppet_wait_note(host, puppet, 2, PATIENTLY));
  end();
  EXPECT_NEWS("worked, VD_ECANCELED, fini /a, init /a, note 2, fini /a");
}
