/* The Mermaid and Perfetto formats of `vedette show`. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/show/scenes.h"

TestSuite(mermaid, .init = enter_scenes, .fini = leave_shell);

Test(mermaid, actors_are_grouped_by_component) {
  expect_run("vedette show town.vdt -o town.mmd && cat town.mmd", 0,
             "sequenceDiagram\n"
             "  participant a0 as /\n"
             "  box transparent /mall\n"
             "    participant a1 as /mall\n"
             "    participant a4 as /mall/#35;1\n"
             "  end\n"
             "  participant a2 as /mallet\n",
             NULL);
}

Test(mermaid, a_message_has_one_arrow) {
  expect_run("vedette show town.vdt --format mermaid --message pay --message shut", 0,
             "  a0->>a1: 9 pay(amount: 7)\n"
             "  a1-->>a0: 12 reply pay(left: 7)\n"
             "  a2-)a1: 18 shut()\n"
             "  a2--xa1: 19 drop [dead] shut()\n",
             NULL);
  expect_run("vedette show town.vdt --format mermaid", 0, "  Note over a1: 20 react count\n", NULL);
  expect_run("vedette show town.vdt --format mermaid --range 20", 0,
             "  a0-)a1: 20 react count(n: 1)\n", NULL);
}

Test(mermaid, hostile_text_stays_text) {
  expect_run("vedette show odd.vdt --format mermaid >odd.mmd; cat odd.mmd", 0,
             "box transparent /red#59;#60;b#62;#92;n\n", NULL);
  expect_run(
      "sed 's/#[0-9]*;/ /g' odd.mmd | LC_ALL=C grep -e '[<;#%`${]' -e ':[!-~]' -e 'z\\{80\\}' "
      "-e \"$(printf '\\342\\200\\250')\" -e \"$(printf '\\302\\266')\"",
      1, NULL, NULL);
}

Test(mermaid, a_long_one_ends_within_the_limit_and_says_so) {
  record_rally("rally.vdt", 5000);
  record_crowd("crowd.vdt");
  expect_run("vedette show rally.vdt --format mermaid", 0, "on are left out\n", "at most 50000");
  cr_expect(standard_output.length > 40000 && standard_output.length <= 50000);
  expect_run("vedette show crowd.vdt --format mermaid", 0, "on are left out\n", "at most 50000");
  cr_expect_leq(standard_output.length, 50000);
}

TestSuite(perfetto, .init = enter_scenes, .fini = leave_shell);

static const char *string_at(const json_t *item, const char *key) {
  const char *string = json_string_value(json_object_get(item, key));
  return string ? string : "";
}

static double number_at(const json_t *item, const char *key) {
  return json_number_value(json_object_get(item, key));
}

static bool share(const json_t *a, const json_t *b, const char *key) {
  return json_equal(json_object_get(a, key), json_object_get(b, key));
}

#define FOR_EACH_ITEM(item)                                                                     \
  for (size_t item##_index = 0;                                                                 \
       ((item) = json_array_get(json_object_get(printed_json(), "traceEvents"), item##_index)); \
       item##_index++)

static const json_t *slice_of(int event) {
  const json_t *item;
  FOR_EACH_ITEM (item)
    if (number_at(json_object_iter_value(json_object_iter(json_object_get(item, "args"))),
                  "event") == event)
      break;
  cr_assert_not_null(item, "event %d has no slice", event);
  return item;
}

static const char *name_of(const json_t *slice, const char *kind, const char *key) {
  const json_t *item;
  FOR_EACH_ITEM (item)
    if (strcmp(string_at(item, "name"), kind) == 0 && share(item, slice, key))
      break;
  return string_at(json_object_get(item, "args"), "name");
}

static double end_of(const json_t *slice) {
  return number_at(slice, "ts") + number_at(slice, "dur");
}

/* The slices of a track nest, and each flow that ends began earlier. */
static void expect_sound(void) {
  const json_t *a;
  const json_t *b;
  FOR_EACH_ITEM (a) {
    bool has_source = false;
    FOR_EACH_ITEM (b) {
      const bool is_earlier = number_at(b, "ts") < number_at(a, "ts");
      has_source |= is_earlier && share(a, b, "bind_id") && json_object_get(b, "flow_out");
      if (is_earlier && share(a, b, "tid") && end_of(b) > number_at(a, "ts") + 1e-4)
        cr_expect_leq(end_of(a), end_of(b) + 1e-4);
    }
    cr_expect_eq(has_source, json_object_get(a, "flow_in") != NULL);
    cr_expect_str_not_empty(name_of(a, "thread_name", "tid"));
  }
}

Test(perfetto, a_turn_is_a_slice_on_its_actors_track) {
  expect_run("cat town.vdt | vedette show - --format perfetto", 0, "\"name\":\"init\"", NULL);
  expect_sound();
  const json_t *turn = slice_of(11);
  cr_expect_str_eq(string_at(turn, "name"), "pay");
  cr_expect_str_eq(name_of(turn, "thread_name", "tid"), "/mall/#1");
  cr_expect_str_eq(name_of(turn, "process_name", "pid"), "/mall");
  cr_expect_gt(end_of(turn), end_of(slice_of(13)));
  cr_expect_eq(number_at(json_object_get(json_object_get(turn, "args"), "done"), "event"), 14);
}

Test(perfetto, messages_and_answers_are_flows) {
  expect_run("vedette show town.vdt --format perfetto", 0, "{", NULL);
  cr_expect(share(slice_of(9), slice_of(11), "bind_id"));
  cr_expect(share(slice_of(12), slice_of(15), "bind_id"));
  cr_expect(share(slice_of(18), slice_of(19), "bind_id"));
}

Test(perfetto, events_are_spread_between_ticks_whatever_the_filter) {
  expect_run("vedette show town.vdt --format perfetto", 0, "{", NULL);
  cr_expect_eq(number_at(slice_of(1), "ts"), 10100);
  cr_expect_eq(number_at(slice_of(9), "ts"), 10900);
  cr_expect_eq(number_at(slice_of(15), "ts"), 13000);
  cr_expect_eq(number_at(slice_of(20), "ts"), 500200);
  expect_run("vedette show town.vdt --format perfetto --range 20", 0, "{", NULL);
  expect_sound();
  cr_expect_eq(number_at(slice_of(20), "ts"), 500200);
}

Test(perfetto, a_turn_is_not_kept_past_an_end_that_is_filtered_out) {
  expect_run("vedette show town.vdt --format perfetto --message pay --message shut | "
             "grep -o '\"event\":[0-9]*' | cut -d : -f 2 | xargs",
             0, "9 12 11 15 18 19\n", NULL);
}

Test(perfetto, an_init_that_is_filtered_out_is_not_drawn_later) {
  expect_run("vedette show town.vdt --format perfetto --actor /mall >mall.json && "
             "grep -c '\"name\":\"init\"' mall.json",
             0, "1\n", NULL);
}

Test(perfetto, a_deep_actor_is_in_the_process_of_its_top_level_ancestor) {
  record_palm("palm.vdt", 100);
  expect_run("vedette show palm.vdt --format perfetto --message count", 0, "{", NULL);
  cr_expect_str_eq(name_of(slice_of(400), "process_name", "pid"), "/top");
}

Test(perfetto, any_trace_gives_a_sound_one) {
  expect_run("vedette show odd.vdt --format perfetto --range ..22", 0, "{", NULL);
  expect_sound();
  expect_run("vedette show service.vdt --format perfetto", 0, "{", NULL);
  expect_sound();
  expect_run("vedette show timed.vdt --format perfetto --actor /till", 0, "{", NULL);
  expect_sound();
}
