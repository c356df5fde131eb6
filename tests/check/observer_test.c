/* The observer with events fed by hand: virtual time, reactions, and threads around a restart. */
#include <criterion/criterion.h>
#include <string.h>
#include <uv.h>

#include "monitor/observer.h"
#include "tests/check/desk.h"

#define TILL ref_make(1, 1)
#define SOCKET ref_make(2, 1)

enum { LANE_COUNT = 3 };

static struct unit *program;
static struct reporter *reporter;
static struct observer *observer;
static struct observer_lane *lane;
static struct text reported;
static struct text full_reports;
static struct onlooker *onlooker;

static void take_report(const vd_report *report, void *data) {
  cr_expect_neq(report->level, VD_REPORT_ERROR, "%s", report->text);
  if (report->level == VD_REPORT_VIOLATION)
    vd__text_printf(&reported, "%s: %s\n", report->spec, report->message);
  vd__text_add(&full_reports, report->text);
}

static void clean_up(void) {
  vd__reporter_close(reporter);
  vd__unit_free(program);
  vd__text_free(&reported);
  vd__text_free(&full_reports);
  tear_down();
}

TestSuite(observer, .init = set_up, .fini = clean_up, .timeout = 120);

/* Returns the actor that must fail, if any. */
static vd_ref observe_on(struct observer_lane *own, struct event *event) {
  return observer_take(own, event) ? vd__observer_settle(own) : (vd_ref){0};
}

static const struct protocol *class_named(const char *name) {
  return vd__schema_protocol(program->schema, name);
}

/* A create or a restart, and its `done`. */
static vd_ref begin_life(enum verb verb, vd_ref parent, vd_ref actor, const char *class) {
  struct event event = {
      .verb = verb, .from = parent, .to = actor, .protocol = class_named(class), .name = class};
  const vd_ref failed = observe_on(lane, &event);
  observe_on(lane, &(struct event){.verb = VERB_DONE, .to = actor, .protocol = event.protocol});
  return failed;
}

/* With NULL for `specs`, nothing is checked. */
static void open_till(const char *specs, vd_config config, bool has_virtual_time) {
  struct text text = {0};
  vd__text_printf(&text, "import \"vedette/io.vd\"\nactor Till is Reader { owe(id: int) }\n%s\n",
                  specs ? specs : "");
  write_file("spec.vd", text.bytes, text.length);
  vd__text_clear(&text);
  program = vd__unit_load("spec.vd", NULL, &text);
  cr_assert(program, "%s", vd__text_string(&text));
  vd__text_free(&text);
  reporter = vd__reporter_open(take_report, NULL, NULL);
  config.spec = specs ? "spec.vd" : NULL;
  config.report = take_report;
  const struct observer_options options = {.schema = program->schema,
                                           .reporter = reporter,
                                           .lane_count = LANE_COUNT,
                                           .onlooker = onlooker,
                                           .has_virtual_time = has_virtual_time};
  cr_assert_eq(vd__observer_open(&config, &options, &observer), 0);
  lane = vd__observer_lane(observer, 0);
  begin_life(VERB_CREATE, REF_HOST, TILL, "Till");
}

static struct event letter(vd_ref from, vd_ref to, const char *message, const void *arguments,
                           struct passage *passage) {
  const struct protocol *class = class_named(vd_ref_equal(to, TILL) ? "Till" : "Socket");
  return (struct event){.verb = VERB_EMIT,
                        .from = from,
                        .to = to,
                        .message = vd__protocol_message(class, message),
                        .arguments = arguments,
                        .passage = passage};
}

/* Returns the actor that the react makes fail, if any. */
static vd_ref deliver(vd_ref from, vd_ref to, const char *message, const void *arguments) {
  struct event event = letter(from, to, message, arguments, &(struct passage){0});
  observe_on(lane, &event);
  event.verb = VERB_REACT;
  const vd_ref failed = observe_on(lane, &event);
  observe_on(lane, &(struct event){.verb = VERB_DONE, .to = to, .protocol = event.protocol});
  return failed;
}

static vd_ref owe(int64_t id) {
  return deliver(REF_HOST, TILL, "owe", &id);
}

static instant tick(instant now) {
  const instant due = vd__observer_tick(lane, now);
  (void)vd__observer_settle(lane);
  return due;
}

static void close_and_compare(void) {
  const vd_exit_status status = vd__observer_close(observer);
  struct verdicts offline = {0};
  check_offline(&offline);
  cr_expect_eq(offline.status, status);
  cr_expect_str_eq(vd__text_string(&offline.lines), vd__text_string(&reported));
  vd__text_free(&offline.lines);
}

#define OWING \
  "spec S for Till { var owed: set<int>; on react owe(n) { owed += n }; eventually empty owed"

Test(observer, a_virtual_deadline_fires_exactly_when_it_is_due) {
  open_till(OWING " within 1h }", (vd_config){.trace = "run.vdt"}, true);
  const instant due = VD_SECONDS(3605) + 1;
  cr_assert_eq(tick(VD_SECONDS(5)), NEVER);
  owe(1);
  cr_assert_eq(tick(VD_SECONDS(5)), due);
  cr_assert_eq(tick(due - 1), due);
  cr_assert_eq(vd__observer_violations(observer), 0);
  cr_assert_eq(tick(due), NEVER);
  cr_assert_eq(vd__observer_violations(observer), 1);
  close_and_compare();
  cr_assert(strstr(vd__text_string(&reported), "after its deadline of 1h"));
}

Test(observer, real_time_does_not_move_a_virtual_clock) {
  open_till(OWING " within 1ns }", (vd_config){0}, true);
  owe(1);
  uv_sleep(20);
  owe(2);
  cr_assert_eq(tick(0), 2);
  cr_assert_eq(vd__observer_violations(observer), 0);
  vd__observer_close(observer);
}

Test(observer, with_no_deadline_a_tick_has_nothing_to_do) {
  open_till(OWING " }", (vd_config){0}, true);
  owe(1);
  cr_assert_eq(tick(VD_SECONDS(1)), NEVER);
  cr_assert_eq(vd__observer_close(observer), VD_EXIT_VIOLATION);
}

Test(observer, a_restart_ends_the_old_deadlines_and_keeps_the_new) {
  open_till(OWING " within 10s }", (vd_config){.trace = "run.vdt"}, true);
  owe(1);
  tick(0);
  tick(VD_SECONDS(4));
  begin_life(VERB_RESTART, REF_HOST, TILL, "Till");
  cr_assert_eq(vd__observer_violations(observer), 1);
  owe(2);
  cr_assert_eq(tick(VD_SECONDS(4)), VD_SECONDS(14) + 1);
  tick(VD_SECONDS(14));
  cr_assert_eq(vd__observer_violations(observer), 1);
  tick(VD_SECONDS(15));
  cr_assert_eq(vd__observer_violations(observer), 2);
  close_and_compare();
}

Test(observer, what_a_restart_reports_does_not_fail_the_actor_again) {
  open_till(OWING "; invariant 2 not in owed }", (vd_config){.on_violation = VD_ON_VIOLATION_FAIL},
            false);
  cr_assert(vd_ref_equal(owe(2), TILL));
  cr_assert(vd_ref_is_null(begin_life(VERB_RESTART, REF_HOST, TILL, "Till")));
  cr_assert_eq(vd__observer_violations(observer), 2);
  cr_assert(vd_ref_equal(owe(2), TILL));
  vd__observer_close(observer);
}

Test(observer, a_spec_names_the_actors_of_the_library) {
  open_till(
      "spec Echo for component Till each (s: Socket) {\n"
      "  state Idle { on react received(s, d) -> Owing(d) }\n"
      "  state Owing(heard: bytes) pending { on emit s.write(d) { require d == heard } -> Idle }\n"
      "}",
      (vd_config){.trace = "run.vdt"}, false);
  begin_life(VERB_CREATE, TILL, SOCKET, "Socket");
  const struct {
    vd_ref socket;
    vd_bytes data;
  } received = {SOCKET, {"hi", 2}};
  deliver(SOCKET, TILL, "received", &received);
  deliver(TILL, SOCKET, "write", &received.data);
  cr_assert_eq(vd__observer_violations(observer), 0);
  deliver(SOCKET, TILL, "received", &received);
  deliver(TILL, SOCKET, "write", &(vd_bytes){"ho", 2});
  cr_assert_eq(vd__observer_violations(observer), 1);
  close_and_compare();
}

static uint64_t event_count;
static unsigned scope_count;
static int64_t last_argument;

static void number_event(struct onlooker *self, struct event *event) {
  event->number = event_count + 1;
  event_count += event->is_dropped ? 2 : 1;
  if (event->arguments)
    last_argument = *(const int64_t *)event->arguments;
}

static void count_scope(struct onlooker *self, vd_ref subject, enum spec_scope kind) {
  scope_count++;
}

static void ignore_name(struct onlooker *self, vd_ref actor) {}

static struct onlooker numberer = {number_event, count_scope, ignore_name};

Test(observer, an_onlooker_needs_neither_spec_nor_trace) {
  onlooker = &numberer;
  open_till(NULL, (vd_config){0}, true);
  owe(1);
  cr_assert_eq(tick(1), NEVER);
  cr_assert(event_count == 5 && scope_count == 0);
  cr_assert_eq(vd__observer_interest(lane, TILL), UINT32_MAX);
  cr_assert_not(vd__observer_watches_arrivals(lane, TILL));
  cr_assert_eq(vd__observer_close(observer), VD_EXIT_PASS);
}

Test(observer, an_onlooker_sees_secrets_that_reports_do_not) {
  onlooker = &numberer;
  open_till("actor Safe(pin: secret int)\nspec S for Safe { on create { require false } }",
            (vd_config){0}, true);
  observe_on(lane, &(struct event){.verb = VERB_CREATE,
                                   .from = REF_HOST,
                                   .to = SOCKET,
                                   .protocol = class_named("Safe"),
                                   .name = "safe",
                                   .arguments = &(int64_t){1234}});
  cr_assert_eq(last_argument, 1234);
  cr_assert(strstr(vd__text_string(&full_reports), "> 3  create /safe: Safe(pin: secret("));
  vd__observer_close(observer);
}

static void expect_line(const char *text, const char *line) {
  cr_expect(strstr(text, line), "no `%s` in:\n%s", line, text);
}

/* Nothing but the onlooker orders the events of the three lanes. */
Test(observer, a_trace_has_the_numbers_and_the_arrivals_that_an_onlooker_saw) {
  onlooker = &numberer;
  open_till("spec S for Till { var owed: set<int>; on arrive owe(n) { owed += n }\n"
            "  on drop owe(n) { require size(owed) == 0 }; eventually empty owed within 1s }",
            (vd_config){.trace = "run.vdt"}, true);
  cr_assert(vd__observer_watches_arrivals(lane, TILL));
  struct event first = letter(REF_HOST, TILL, "owe", &(int64_t){1}, &(struct passage){0});
  struct event second = letter(REF_HOST, TILL, "owe", &(int64_t){2}, &(struct passage){0});
  struct event refused = letter(REF_HOST, TILL, "owe", &(int64_t){3}, &(struct passage){0});
  first.is_held = second.is_held = refused.is_dropped = true;
  refused.reason = DROP_REFUSED;
  observe_on(vd__observer_lane(observer, 2), &first);
  observe_on(vd__observer_lane(observer, 1), &second);
  cr_assert_eq(scope_count, 0);
  second.is_held = false;
  second.verb = VERB_ARRIVE;
  observe_on(lane, &second);
  cr_assert_eq(scope_count, 1);
  observe_on(lane, &refused);
  tick(0);
  tick(VD_SECONDS(2));
  close_and_compare();
  expect_line(full_reports.bytes, "> 7  drop / -> /Till.owe(id: 3) [refused]\n");
  expect_line(full_reports.bytes, "since:  5  arrive / -> /Till.owe(id: 2)\n");
  expect_line(full_reports.bytes, "due:    just after event 7\n");
  struct reading reading = read_trace("run.vdt");
  expect_line(reading.lines.bytes, "done 1:1\n"
                                   "emit 0:1 -> 1:1.owe(id: 1)\n"
                                   "emit 0:1 -> 1:1.owe(id: 2)\n"
                                   "arrive 0:1 -> 1:1.owe(id: 2)\n");
  reading_free(&reading);
}

enum { LETTERS_PER_HOST = 20000, RESTART_COUNT = 500 };

static uv_mutex_t gate;

static void send_as_host(void *own) {
  for (int64_t i = 0; i < LETTERS_PER_HOST; i++) {
    struct event event = letter(REF_HOST, TILL, "owe", &i, &(struct passage){0});
    uv_mutex_lock(&gate);
    (void)observer_take(own, &event);
    uv_mutex_unlock(&gate);
    (void)vd__observer_settle(own);
  }
}

/* Each `done` reports how many letters the new instance has seen, so the order shows. */
Test(observer, a_trace_orders_arrivals_around_restarts_as_they_were_seen) {
  open_till(
      "spec S for Till { var count = 0; on arrive owe { count++ }; on done { require count < 0 } }",
      (vd_config){.trace = "run.vdt"}, false);
  uv_thread_t hosts[LANE_COUNT - 1];
  cr_assert_eq(uv_mutex_init(&gate), 0);
  for (size_t i = 0; i < COUNT_OF(hosts); i++)
    cr_assert_eq(uv_thread_create(&hosts[i], send_as_host, vd__observer_lane(observer, i + 1)), 0);
  for (int i = 0; i < RESTART_COUNT; i++)
    begin_life(VERB_RESTART, REF_HOST, TILL, "Till");
  for (size_t i = 0; i < COUNT_OF(hosts); i++)
    uv_thread_join(&hosts[i]);
  uv_mutex_destroy(&gate);
  cr_assert_gt(vd__observer_violations(observer), 0);
  close_and_compare();
}
