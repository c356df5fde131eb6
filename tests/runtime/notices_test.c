/* Hearing of a stop: watches, notices and joins. */
#include <string.h>

#include "base/ref.h"
#include "depot.vd.h"
#include "rehearsal.h"

static Puppet_ref watcher;
static Puppet_ref target;

static void begin_watching(void) {
  begin();
  watcher = spawn(host, "w", listen_for_notices);
  target = spawn(host, "t", NULL);
  run(host, watcher, watch, value_of(target));
  settle();
}

static void write_to_watcher(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_send_note(cx, watcher, value));
}

static void write_and_stop(vd_ctx *cx, Puppet *self, int64_t value) {
  write_to_watcher(cx, self, 1);
  self->at_fini = write_to_watcher;
  spawn(cx, "child", introduce);
  OK(vd_stop(cx, vd_self(cx)));
}

Test(notices, one_comes_after_all_the_mail_and_the_descendants_however_often_it_was_asked_for) {
  begin_watching();
  run(host, watcher, watch, value_of(target));
  run(host, target, write_and_stop, 0);
  EXPECT("note 1, init /t/child, fini /t/child, note 0, /w hears stopped");
  cr_assert_eq(((Puppet *)vd_state(host, watcher.any))->count, value_of(target));
  end();
}

Test(notices, a_late_watch_hears_at_once_with_no_cause) {
  begin_watching();
  run(host, target, break_down, 0);
  EXPECT("/w hears failed: oops");
  run(host, watcher, watch, value_of(target));
  EXPECT("/w hears unknown");
  end();
}

static void fail_at_length(vd_ctx *cx, Puppet *self, int64_t length) {
  char reason[2000] = {0};
  OK(vd_fail(cx, length ? memset(reason, 'x', (size_t)length) : NULL));
}

Test(notices, a_reason_is_cut_at_1024_bytes) {
  begin_watching();
  run(host, target, fail_at_length, 1999);
  OK(vd_run_until_idle(host));
  cr_assert_eq(strlen(news()), strlen("/w hears failed: ") + 1024);
  end();
}

Test(notices, a_reason_may_be_null) {
  begin_watching();
  run(host, target, fail_at_length, 0);
  EXPECT("/w hears failed");
  end();
}

static void unwatch(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(vd_unwatch(cx, target.any));
}

Test(notices, unwatching_takes_it_back) {
  begin_watching();
  run(host, watcher, unwatch, 0);
  settle();
  OK(vd_stop(host, target.any));
  EXPECT("");
  end();
}

Test(notices, unwatching_takes_it_back_from_the_mailbox) {
  begin_watching();
  OK(vd_stop(host, target.any));
  run(host, watcher, unwatch, 0);
  EXPECT("");
  end();
}

static void hold_for_a_second(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_call_draw(cx, spawn(cx, NULL, NULL), 1, VD_SECONDS(1), record_status, 1));
}

Test(notices, one_waits_for_a_hold_and_keeps_its_place) {
  begin_watching();
  run(host, watcher, hold_for_a_second, 0);
  OK(Puppet_send_note(host, watcher, 1));
  OK(vd_stop(host, target.any));
  EXPECT("");
  OK(Puppet_send_note(host, watcher, 2));
  EXPECT_AFTER(VD_SECONDS(1), "1: VD_EWITHDRAWN, note 1, /w hears stopped, note 2");
  end();
}

Test(notices, a_restart_is_not_heard_of_and_ends_the_watches_of_its_own_actor) {
  begin();
  watcher = spawn_under((vd_policy){.on_failure = VD_RESTART}, "w");
  target = spawn_under((vd_policy){.on_failure = VD_RESTART}, "t");
  run(host, watcher, watch, value_of(target));
  run(host, target, watch, value_of(watcher));
  settle();
  run(host, target, break_down, 0);
  EXPECT("fini /t, init /t");
  OK(vd_stop(host, watcher.any));
  EXPECT("fini /w");
  end();
}

Test(notices, one_in_the_mailbox_is_not_for_the_next_incarnation) {
  begin();
  watcher = spawn_under((vd_policy){.on_failure = VD_RESTART}, "w");
  target = spawn(host, "t", NULL);
  run(host, watcher, watch, value_of(target));
  settle();
  OK(vd_stop(host, target.any));
  run(host, watcher, break_down, 0);
  EXPECT("fini /w, init /w");
  end();
}

struct Booth {
  int unused;
};

static void Booth_stopped(vd_ctx *cx, Booth *self, const vd_notice *notice) {
  record("notice");
}

VD_CLASS(Booth, .capacity = 2, .stopped = Booth_stopped);

void Booth_init(vd_ctx *cx, Booth *self, Carrier_ref carrier) {
  OK(vd_watch(cx, carrier.any));
  OK(Carrier_ask_rest(cx, carrier, VD_FOREVER, record_status, 1));
}

bool Booth_queue_disabled(const Booth *self) {
  return true;
}

void Booth_on_queue(vd_ctx *cx, Booth *self) {}

Test(notices, a_mailbox_at_its_capacity_still_takes_replies_and_notices) {
  begin();
  Carrier_ref carrier;
  Booth_ref booth;
  OK(Carrier_stub(host, NULL, &carrier));
  OK(Booth_spawn(host, NULL, carrier, &booth));
  OK(Booth_send_queue(host, booth));
  OK(Booth_send_queue(host, booth));
  EXPECT("1: OK");
  FAILS(Booth_send_queue(host, booth), VD_EFULL);
  OK(vd_stop(host, carrier.any));
  EXPECT("notice");
  end();
}

static void ask_and_hold(vd_ctx *cx, Puppet *self, int64_t value) {
  OK(Puppet_ask_draw(cx, target, 1, VD_FOREVER, record_status, 2));
  hold_for_a_second(cx, self, 0);
}

Test(notices, a_mailbox_at_the_limit_still_takes_replies_and_notices_in_order) {
  begin_with((vd_config){.overload_mark = 1024, .mailbox_limit = 4096});
  watcher = spawn(host, "w", listen_for_notices);
  target = spawn(host, "t", NULL);
  run(host, watcher, watch, value_of(target));
  run(host, watcher, ask_and_hold, 0);
  settle();
  OK(Puppet_send_note(host, watcher, 1));
  int error = 0;
  for (int i = 0; !error && i < 1000; i++)
    error = Puppet_send_fund(host, watcher, 1);
  FAILS(error, VD_EFULL);
  OK(vd_stop(host, target.any));
  EXPECT_AFTER(VD_SECONDS(1), "1: VD_EWITHDRAWN, note 1, 2: VD_EDEAD, /w hears stopped");
  end();
}

static void spawn_target(vd_ctx *cx, Puppet *self, int64_t value) {
  target = spawn(cx, NULL, NULL);
}

Test(notices, a_parent_that_watches_too_hears_once_even_if_it_began_late) {
  begin();
  watcher = spawn(host, "w", listen_for_notices);
  for (int is_late = 0; is_late < 2; is_late++) {
    run(host, watcher, spawn_target, 0);
    settle();
    run(host, is_late ? target : watcher, is_late ? break_down : watch, value_of(target));
    run(host, is_late ? watcher : target, is_late ? watch : break_down, value_of(target));
    EXPECT("/w hears failed: oops");
  }
  end();
}

static void respawn(vd_ctx *cx, Puppet *self, const vd_notice *notice) {
  OK(vd_publish(cx, spawn(cx, "child", introduce).any, "service"));
}

static void start_doomed_child(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_notice = respawn;
  OK(vd_publish(cx, spawn(cx, "child", break_down).any, "service"));
}

Test(notices, by_then_a_child_that_failed_to_start_has_left_its_names_free) {
  begin();
  spawn(host, "p", start_doomed_child);
  EXPECT("init /p/child");
  end();
}

static void set_things_going(vd_ctx *cx, Puppet *self, int64_t value) {
  listen_for_notices(cx, self, 0);
  OK(vd_watch(cx, target.any));
  OK(Puppet_after_note(cx, Puppet_self(cx), 1, VD_SECONDS(1), NULL));
  OK(Puppet_ask_draw(cx, target, 1, VD_SECONDS(1), NULL, 0));
}

Test(notices, nothing_meant_for_a_stopped_actor_reaches_the_next_in_its_slot) {
  begin();
  watcher = spawn(host, "w", listen_for_notices);
  target = spawn(host, "t", NULL);
  Puppet_ref old[200];
  for (size_t i = 0; i < 200; i++) {
    old[i] = spawn(host, NULL, set_things_going);
    OK(Puppet_after_note(host, old[i], 2, VD_SECONDS(1), NULL));
    OK(Puppet_every_note(host, old[i], 3, VD_SECONDS(1), NULL));
    OK(vd_stop(host, old[i].any));
  }
  settle();
  size_t reused = 0;
  for (size_t i = 0; i < 200; i++) {
    const Puppet_ref next = spawn(host, NULL, introduce);
    for (size_t j = 0; j < 200; j++)
      reused += ref_slot(next.any) == ref_slot(old[j].any);
  }
  cr_assert_gt(reused, 0);
  settle();
  OK(vd_stop(host, target.any));
  EXPECT_IN(VD_SECONDS(2), "");
  for (size_t i = 0; i < 200; i++) {
    OK(vd_stop(host, old[i].any));
    OK(vd_join(host, old[i].any, 0));
    FAILS(Puppet_wait_note(host, old[i], 4, VD_FOREVER), VD_EDEAD);
    run(host, watcher, watch, value_of(old[i]));
    EXPECT("/w hears unknown");
  }
  end();
}

static void watch_badly(vd_ctx *cx, Puppet *self, int64_t value) {
  record("%s", vd_error_name(vd_watch(cx, (vd_ref){0})));
  record("%s", vd_error_name(vd_join(cx, vd_self(cx), 0)));
}

Test(notices, bad_references_and_contexts_are_refused) {
  begin_watching();
  FAILS(vd_watch(host, target.any), VD_ECONTEXT);
  FAILS(vd_unwatch(host, target.any), VD_ECONTEXT);
  FAILS(vd_join(host, (vd_ref){0}, 0), VD_EINVAL);
  FAILS(vd_join(host, target.any, -1), VD_EINVAL);
  run(host, watcher, watch_badly, 0);
  EXPECT("VD_EINVAL, VD_ECONTEXT");
  end();
}

Test(notices, a_join_blocks_until_after_fini_or_times_out) {
  begin_with((vd_config){.threads = 2});
  target = spawn(host, "t", introduce);
  const vd_duration since = now();
  FAILS(vd_join(host, target.any, VD_MILLISECONDS(5)), VD_ETIMEDOUT);
  cr_assert_geq(now() - since, VD_MILLISECONDS(5));
  OK(Puppet_after_run(host, target, break_down, 0, VD_MILLISECONDS(5), NULL));
  OK(vd_join(host, target.any, PATIENTLY));
  EXPECT_NEWS("init /t, fini /t");
  OK(vd_join(host, target.any, 0));
  end();
}

enum { RACES = 30 };

static void race_with_child(vd_ctx *cx, Puppet *self, int64_t value);

static void count_notice(vd_ctx *cx, Puppet *self, const vd_notice *notice) {
  if (notice->cause != VD_CAUSE_FAILED)
    record("cause %d", notice->cause);
  else if (++self->count < RACES)
    race_with_child(cx, self, 0);
  else
    record("raced");
}

static void race_with_child(vd_ctx *cx, Puppet *self, int64_t value) {
  self->at_notice = count_notice;
  const Puppet_ref child = spawn(cx, NULL, break_down);
  while (vd_path(cx, child.any, NULL, 0) != VD_EDEAD)
    continue;
  watch(cx, self, value_of(child));
}

Test(notices, a_parent_that_begins_to_watch_just_as_its_child_fails_hears_once) {
  begin_with((vd_config){.threads = 2});
  spawn(host, NULL, race_with_child);
  end();
  EXPECT_NEWS("raced");
}
