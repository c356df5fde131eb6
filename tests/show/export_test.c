/* `vedette check` on the JSON Lines that `vedette show` exports. */
#include <criterion/criterion.h>

#include "tests/show/scenes.h"

/* The town keeps calm.vd. It breaks hasty.vd, since a count waits from 11 ms to 500. */
static void enter(void) {
  enter_scenes();
  write_text("calm.vd", "import \"shop.vd\"\n"
                        "spec Calm {\n"
                        "  var owed: bag<int>\n"
                        "  on emit Till.pay(n) { owed += n }\n"
                        "  on react Till.pay(n) { take owed[n] }\n"
                        "  eventually empty owed within 10ms\n"
                        "}\n");
  expect_run("sed 's/Till.pay/Counter.count/' calm.vd >hasty.vd", 0, NULL, NULL);
  expect_run("vedette show town.vdt --format jsonl >town.jsonl", 0, NULL, NULL);
}

TestSuite(export, .init = enter, .fini = leave_shell);

#define EDITED(script) "sed '" script "' town.jsonl >x.jsonl; vedette check calm.vd x.jsonl"

Test(export, deadlines_pass_and_fail_as_in_the_trace) {
  expect_run("vedette check calm.vd town.jsonl", 0, "pass: 23 events", NULL);
  expect_run("vedette check hasty.vd town.vdt >expected", 1, NULL, NULL);
  expect_run("vedette check hasty.vd town.jsonl | diff expected -", 0, NULL, NULL);
}

Test(export, a_cut_trace_stays_cut) {
  expect_run("head -c -1 town.vdt >cut.vdt; vedette check calm.vd cut.vdt >expected", 3, NULL,
             NULL);
  expect_run("vedette show cut.vdt --format jsonl | vedette check calm.vd - | diff expected -", 0,
             NULL, NULL);
}

Test(export, it_is_known_under_any_name_and_from_any_input) {
  expect_run("cp town.jsonl town; vedette check calm.vd town", 0, "pass", NULL);
  expect_run("vedette check calm.vd - <town", 0, "pass", NULL);
  expect_run("cat town | vedette check calm.vd -", 0, "pass", NULL);
  expect_run("cat town | vedette check calm.vd - --format jsonl", 0, "pass", NULL);
  expect_run("mkfifo a b; cat town >a & vedette check calm.vd a", 0, "pass", NULL);
  expect_run("cat town.vdt >b & vedette check calm.vd b", 0, "pass", NULL);
  expect_run("vedette check calm.vd town.jsonl --cut", 2, NULL, "not for an exported trace");
}

Test(export, a_plain_log_is_still_a_log) {
  write_text("log.vd", "event say(word: string)\nspec Kind { on say(w) { require w != \"no\" } }");
  write_text("log", "\n{\"event\":\"say\",\"word\":\"vedette_export\"}\n"
                    "{\"event\":\"say\",\"word\":\"no\"}\n");
  expect_run("cat log | vedette check log.vd - --json", 1, "{", NULL);
  expect_json("event", "3");
  expect_run("cat log | vedette check log.vd - --format jsonl", 1, "2 events", NULL);
  expect_run("printf '\\nsay,no' | vedette check log.vd -", 2, NULL, "pass --format csv");
}

Test(export, line_endings_and_blank_lines_make_no_difference) {
  expect_run(EDITED("s/$/\\r/"), 0, "pass: 23 events", NULL);
  expect_run(EDITED("1s/^/\\xef\\xbb\\xbf/"), 0, "pass: 23 events", NULL);
  expect_run(EDITED("s/^/ \\n\\n/"), 0, "pass: 23 events", NULL);
  expect_run("tr '\\n' '\\r' <town.jsonl | vedette check calm.vd -", 0, "pass", NULL);
  expect_run("head -c -1 town.jsonl | vedette check calm.vd -", 0, "pass", NULL);
  expect_run(EDITED("s/$/\\r\\n/; 4s/create/crate/"), 2, NULL, "x.jsonl:7:");
}

Test(export, a_whole_number_may_be_spelled_as_a_float) {
  expect_run(EDITED("s/:500000000,/:5e+8,/"), 0, "pass", NULL);
  expect_run(EDITED("3s/:5/:5.5/"), 2, NULL, "does not hold a value");
  expect_run(EDITED("3s/:5/:1e17/"), 2, NULL, "does not hold a value");
}

Test(export, a_gap_ends_the_check) {
  expect_run(EDITED("/\"event\":11,/d"), 3, "lacks event 11, so nothing from line 14 on", NULL);
  expect_run(EDITED("/\"event\":23,/d"), 3, "lacks event 23", NULL);
  expect_run(EDITED("$d"), 3, "has no last line", NULL);
  expect_run("grep -v '\"tick\",' town.jsonl | vedette check hasty.vd -", 3, "as many ticks", NULL);
}

/* With events 11 to 19 gone, the tick at 500 ms would make the payment overdue. */
Test(export, a_tick_after_a_gap_raises_no_alarm) {
  expect_run(EDITED("/\"event\":1[1-9],/d"), 3, "lacks event 11", NULL);
}

Test(export, a_filtered_one_never_passes_but_keeps_the_violations_of_its_start) {
  expect_run("vedette show town.vdt --format jsonl --component / | vedette check calm.vd -", 3,
             "through a filter", NULL);
  expect_run("vedette show town.vdt --format jsonl --range ..21 | vedette check hasty.vd -", 1,
             "violation", NULL);
}

Test(export, one_cut_anywhere_is_inconclusive) {
  expect_run("for size in $(seq $(head -n 1 town.jsonl | wc -c) 97 $(($(wc -c <town.jsonl) - 2)));"
             " do head -c $size town.jsonl | vedette check calm.vd -; [ $? = 3 ] || exit 1; done",
             0, "in the middle of a line", NULL);
  expect_run("head -c 100 town.jsonl | vedette check calm.vd -", 2, NULL, ":1:");
}

Test(export, a_malformed_line_is_an_error_with_its_place) {
  expect_run(EDITED("3s/}$//"), 2, NULL, "x.jsonl:3:");
  expect_run(EDITED("3s/create/crate/"), 2, NULL, "x.jsonl:3:19: error: `verb` should be one of");
  expect_run(EDITED("3s/Till/Tell/"), 2, NULL, "declares no such class");
  expect_run(EDITED("3s/\"Till/\"Counter/"), 2, NULL, "only a stub's class");
  expect_run(EDITED("3s/:5/:true/"), 2, NULL, "`opening` does not hold a value of its type, int");
  expect_run(EDITED("3s/:5/:\"9223372036854775808\"/"), 2, NULL, "does not hold a value");
  expect_run(EDITED("3s/:5/:5,\"more\":1/"), 2, NULL, "not declared");
  expect_run(EDITED("3s/:5/:5,\"opening\":6/"), 2, NULL, "repeats a key");
  expect_run(EDITED("3s/opening/o/"), 2, NULL, "the field `opening` is missing");
  expect_run(EDITED("3s/to_id/id/"), 2, NULL, "the key `to_id` is missing");
  expect_run(EDITED("3s/\"1.1\"/\"1.0\"/"), 2, NULL, "no actor can have this id");
  expect_run(EDITED("3s/\"mall\"/\"a\\\\u0000\"/"), 2, NULL, "no NUL");
  expect_run(EDITED("3s/mall/\\x00/"), 2, NULL, "x.jsonl:3:");
}

Test(export, lines_must_agree_with_one_another) {
  expect_run(EDITED("3p"), 2, NULL, "x.jsonl:4:10: error: this line is out of order");
  expect_run(EDITED("/react/s/_id\":\\([0-9]\\)/_id\":1\\1/"), 2, NULL, "awaits a react");
  expect_run(EDITED("/react/s/\"call\"/\"ask\"/"), 2, NULL, "its emit has another");
  expect_run(EDITED("s/:12000000,/:1,/"), 2, NULL, "before that of an earlier tick");
  expect_run(EDITED("$p"), 2, NULL, "goes on after its end");
  expect_run(EDITED("1s/:1,/:2,/"), 2, NULL, "reads exports of version 1");
  expect_run(EDITED("1s/actor Till/actor/"), 2, NULL, "the declarations cannot be loaded");
}
