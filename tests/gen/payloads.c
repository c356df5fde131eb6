/* Sends, calls and replies with every payload type, through the runtime. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "payloads.vd.h"

#define PATIENCE VD_SECONDS(20)

enum { ASK_TAG = 7, CALL_TAG = 8 };

static vd_ctx *host;
static int anchor;

/* The text of a value lives here, so that a test can spoil it once it has been sent. */
static char text[sizeof "text"];

static Everything everything(void) {
  static const int64_t numbers[] = {INT64_MIN, 0, INT64_MAX};
  static const int64_t digits[] = {0, 9};
  static const bool flags[] = {true, false, true};
  static const char *const words[] = {text, NULL};
  static const Label labels[] = {{false, "", Color_Red, {0, 0}}, {true, text, Color_Blue, {3, 4}}};
  static const vd_list_string rows[] = {{NULL, 0}, {words, 2}};
  static void *const handles[] = {NULL, &anchor};
  strcpy(text, "text");
  return (Everything){
      .flag = true,
      .count = INT64_MIN,
      .digit = -9,
      .ratio = 0.1,
      .word = text,
      .blob = {text, sizeof text},
      .handle = &anchor,
      .color = Color_Green,
      .point = {-1, 2.5},
      .label = labels[1],
      .numbers = {numbers, 3},
      .digits = {digits, 2},
      .flags = {flags, 3},
      .words = {words, 2},
      .labels = {labels, 2},
      .rows = {rows, 2},
      .handles = {handles, 2},
  };
}

static void spoil_text(void) {
  strcpy(text, "gone");
}

static void expect_label(Label label) {
  cr_expect(label.visible && label.color == Color_Blue && label.at.x == 3 && label.at.y == 4);
  cr_expect_str_eq(label.text, "text");
}

static void expect_words(vd_list_string words) {
  cr_assert_eq(words.count, 2);
  cr_expect_str_eq(words.items[0], "text");
  cr_expect_str_eq(words.items[1], "");
}

static void expect_everything(Everything value) {
  cr_expect(value.flag && value.count == INT64_MIN && value.digit == -9 && value.ratio == 0.1);
  cr_expect(value.handle == &anchor && value.color == Color_Green);
  cr_expect(value.point.x == -1 && value.point.y == 2.5);
  cr_expect_str_eq(value.word, "text");
  cr_assert_eq(value.blob.size, sizeof "text");
  cr_expect_arr_eq(value.blob.data, "text", sizeof "text");
  expect_label(value.label);
  expect_words(value.words);

  cr_assert(value.numbers.count == 3 && value.digits.count == 2 && value.flags.count == 3);
  cr_assert(value.labels.count == 2 && value.rows.count == 2 && value.handles.count == 2);
  cr_expect(value.numbers.items[0] == INT64_MIN && value.numbers.items[2] == INT64_MAX);
  cr_expect(value.digits.items[0] == 0 && value.digits.items[1] == 9);
  cr_expect(value.flags.items[0] && !value.flags.items[1] && value.flags.items[2]);
  cr_expect(value.handles.items[0] == NULL && value.handles.items[1] == &anchor);
  expect_label(value.labels.items[1]);
  cr_expect_eq(value.rows.items[0].count, 0);
  expect_words(value.rows.items[1]);
}

struct Mirror {
  int64_t shown;
};
VD_CLASS(Mirror);

void Mirror_init(vd_ctx *cx, Mirror *self, Everything first) {
  Mirror_on_show(cx, self, first);
}

void Mirror_on_show(vd_ctx *cx, Mirror *self, Everything value) {
  expect_everything(value);
  self->shown++;
}

void Mirror_on_shown(vd_ctx *cx, Mirror *self, Mirror_shown_promise promise) {
  cr_expect_eq(Mirror_reply_shown(cx, promise, self->shown), 0);
}

void Mirror_on_reflect(vd_ctx *cx, Mirror *self, Everything value,
                       Reflector_reflect_promise promise) {
  value.mirror = Mirror_self(cx);
  cr_expect_eq(Mirror_reply_reflect(cx, promise, value), 0);
}

void Mirror_on_spread(vd_ctx *cx, Mirror *self, bool flag, int64_t count, Color color, double ratio,
                      const char *word, Mirror_spread_promise promise) {
  cr_expect_eq(Mirror_reply_spread(cx, promise, word, flag, ratio, color, count), 0);
}

void Mirror_on_move(vd_ctx *cx, Mirror *self, vd_buffer cargo, vd_list_buffer more,
                    Mirror_move_promise promise) {
  cr_assert_eq(more.count, 1);
  cr_expect_str_eq(more.items[0].data, "more");
  free(more.items[0].data);
  cr_expect_eq(Mirror_reply_move(cx, promise, cargo), 0);
}

struct Relay {
  Relay_relay_promise promise;
};
VD_CLASS(Relay);

static void finish_relay(vd_ctx *cx, void *state, int status,
                         const Reflector_reflect_result *result, uint64_t tag) {
  const Relay *self = state;
  cr_assert_eq(status, 0);
  expect_everything(result->value);
  cr_expect_eq(Relay_reply_relay(cx, self->promise, (int64_t)tag), 0);
}

void Relay_on_relay(vd_ctx *cx, Relay *self, Reflector_ref target, Everything value, bool holds,
                    Relay_relay_promise promise) {
  self->promise = promise;
  cr_expect_eq(Reflector_ask_reflect(cx, target, value, PATIENCE, NULL, 0), 0);
  if (holds)
    cr_expect_eq(Reflector_call_reflect(cx, target, value, PATIENCE, finish_relay, CALL_TAG), 0);
  else
    cr_expect_eq(Reflector_ask_reflect(cx, target, value, PATIENCE, finish_relay, ASK_TAG), 0);
}

struct Gate {
  int64_t level;
  int64_t passed;
};

static int64_t passed_at_the_end;

static void close_gate(vd_ctx *cx, Gate *self) {
  passed_at_the_end = self->passed;
}

VD_CLASS(Gate, .fini = close_gate, .capacity = 1000);

void Gate_init(vd_ctx *cx, Gate *self) {
  self->level = 1;
}

void Gate_on_open(vd_ctx *cx, Gate *self, int64_t level) {
  self->level = level;
}

bool Gate_pass_disabled(const Gate *self, int64_t level) {
  return level > self->level;
}

void Gate_on_pass(vd_ctx *cx, Gate *self, int64_t level, Gate_pass_promise promise) {
  cr_expect_eq(Gate_reply_pass(cx, promise, ++self->passed), 0);
}

bool Gate_queue_disabled(const Gate *self) {
  return self->level < 2;
}

void Gate_on_queue(vd_ctx *cx, Gate *self) {
  self->passed++;
}

int64_t Gate_probe_level(const Gate *self) {
  return self->level;
}

bool Gate_probe_class(const Gate *self) {
  return self->passed > 0;
}

static Mirror_ref mirror;

static void start(void) {
  cr_assert_eq(vd_start(&(vd_config){.threads = 2, .ignore_environment = true}, &host), 0);
  cr_assert_eq(Mirror_spawn(host, "mirror", everything(), &mirror), 0);
  spoil_text();
}

static void finish(void) {
  if (host)
    cr_expect_eq(vd_finish(host), VD_EXIT_PASS);
  host = NULL;
}

TestSuite(payloads, .init = start, .fini = finish);

Test(payloads, spawn_and_send_copy_every_type) {
  cr_assert_eq(Mirror_send_show(host, mirror, everything()), 0);
  spoil_text();
  cr_assert_eq(Mirror_wait_show(host, mirror, everything(), PATIENCE), 0);
  Mirror_shown_result shown;
  cr_assert_eq(Mirror_wait_shown(host, mirror, PATIENCE, &shown), 0);
  cr_expect_eq(shown.times, 3);
}

Test(payloads, a_reply_carries_every_type_under_either_spelling) {
  Everything value = everything();
  value.reflector = Mirror_as_Reflector(mirror);
  Mirror_reflect_result result;
  cr_assert_eq(Reflector_wait_reflect(host, value.reflector, value, PATIENCE, &result), 0);
  cr_assert_eq(Mirror_wait_reflect(host, mirror, value, PATIENCE, &result), 0);
  spoil_text();
  expect_everything(result.value);
  cr_expect(vd_ref_equal(result.value.mirror.any, mirror.any));
  cr_expect(vd_ref_equal(result.value.reflector.any, mirror.any));
}

Test(payloads, fields_keep_their_places) {
  Mirror_spread_result result;
  cr_assert_eq(Mirror_wait_spread(host, mirror, true, -5, Color_Blue, 1.5, "é", PATIENCE, &result),
               0);
  cr_expect(result.flag && result.count == -5 && result.color == Color_Blue && result.ratio == 1.5);
  cr_expect_str_eq(result.word, "é");
}

Test(payloads, a_buffer_moves) {
  const vd_buffer cargo = {strdup("cargo"), 6};
  const vd_buffer more = {strdup("more"), 5};
  Mirror_move_result result;
  cr_assert_eq(Mirror_wait_move(host, mirror, cargo, (vd_list_buffer){&more, 1}, PATIENCE, &result),
               0);
  cr_expect(result.cargo.data == cargo.data && result.cargo.size == 6);
  free(result.cargo.data);
}

Test(payloads, call_and_ask_hand_the_result_and_tag_to_the_continuation) {
  Relay_ref relay;
  Relay_relay_result result;
  const Reflector_ref target = Mirror_as_Reflector(mirror);
  cr_assert_eq(Relay_spawn(host, NULL, &relay), 0);
  cr_assert_eq(Relay_wait_relay(host, relay, target, everything(), true, PATIENCE, &result), 0);
  cr_expect_eq(result.tag, CALL_TAG);
  cr_assert_eq(Relay_wait_relay(host, relay, target, everything(), false, PATIENCE, &result), 0);
  cr_expect_eq(result.tag, ASK_TAG);
}

Test(payloads, ranges_and_enums_are_checked_at_any_depth) {
  Everything value = everything();
  value.digit = 10;
  cr_expect_eq(Mirror_send_show(host, mirror, value), VD_ERANGE);
  value = everything();
  value.label.color = (Color)3;
  cr_expect_eq(Mirror_send_show(host, mirror, value), VD_ERANGE);
  value = everything();
  value.digits = (vd_list_int){(int64_t[]){1, -1}, 2};
  cr_expect_eq(Mirror_send_show(host, mirror, value), VD_ERANGE);
}

Test(payloads, constraints_an_optional_init_and_fini_reach_the_runtime) {
  Gate_ref gate;
  Gate_pass_result result;
  cr_assert_eq(Gate_spawn(host, NULL, &gate), 0);
  cr_assert_eq(Gate_send_pass(host, gate, 2), 0);
  cr_assert_eq(Gate_send_queue(host, gate), 0);
  cr_assert_eq(Gate_wait_pass(host, gate, 1, PATIENCE, &result), 0);
  cr_expect_eq(result.order, 1);
  cr_assert_eq(Gate_send_open(host, gate, 2), 0);
  cr_assert_eq(Gate_wait_pass(host, gate, 1, PATIENCE, NULL), 0);
  finish();
  cr_expect_eq(passed_at_the_end, 4);
}

Test(payloads, the_class_has_its_options_and_probes) {
  cr_expect_eq(Gate_vd_class.capacity, 1000);
  Gate_vd_probes probes;
  cr_assert_eq(Gate_vd_protocol.probes_size, sizeof probes);
  Gate_vd_class.probe(&(Gate){.level = 5, .passed = 1}, &probes);
  cr_expect(probes.level == 5 && probes.class_);
}
