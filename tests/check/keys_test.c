/* Specs with `each`: where events go, when a key is forgotten, and the cap on memory. */
#include <string.h>

#include "tests/check/journal.h"

TestSuite(keys, .fini = clear_journal);

static const char mutex[] =
    "event acq(thread: string, lock: string); event rel(thread: string, lock: string)\n"
    "spec Mutex each (lock: string) {\n"
    "  state Free { on acq(t, lock) -> Held(t) }\n"
    "  state Held(owner: string) pending { on rel(t, lock) if t == owner -> Free }\n"
    "}";

Test(keys, each_key_has_its_own_state) {
  open_journal(mutex, 0);
  log_records("acq 1 a; acq 2 b; rel 2 a; rel 1 a; rel 1 a; acq 3 b; acq 3 c");
  cr_expect_str_eq(outline(), "3 unexpected lock = \"a\"; 5 unexpected lock = \"a\"; "
                              "6 unexpected lock = \"b\"");
  cr_expect_eq(close_journal(true), VD_EXIT_VIOLATION);
  cr_expect_str_eq(outline(),
                   "7 obligation since 2 lock = \"b\"; 7 obligation since 7 lock = \"c\"");
}

Test(keys, part_of_a_key_reaches_the_live_instances_and_creates_none) {
  open_journal(
      "event open(user: int, file: int); event close(user: int, file: int)\n"
      "event logout(user: int); event unlink(file: int); event halt; event other\n"
      "spec S each (u: int, f: int) {\n"
      "  state Closed { on open(u, f) -> Open }\n"
      "  state Open { on close(u, f) -> Closed; on logout(u) { require false } -> Closed }\n"
      "  on unlink(f) { assume false }\n"
      "  on halt { require false }\n"
      "  otherwise reject\n"
      "}",
      0);
  log_records("logout 1; unlink 1; halt; open 1 1; open 2 1; open 1 2; open 1 3; close 1 2; other");
  cr_expect_str_eq(outline(), "");
  log_records("unlink 1; logout 1; logout 1; halt");
  cr_expect_str_eq(outline(), "10 assume u = 1, f = 1; 10 assume u = 2, f = 1; "
                              "11 require u = 1, f = 1; 11 require u = 1, f = 3; "
                              "13 require u = 2, f = 1");
}

Test(keys, one_event_reaches_each_key_that_it_names_once) {
  open_journal("event move(from: int, to: int, n: int)\n"
               "spec S each (account: int) {\n"
               "  var balance = 10\n"
               "  on move(account, account, _)\n"
               "  on move(account, _, n) { balance -= n }\n"
               "  on move(_, account, n) { balance += n }\n"
               "  invariant balance in 0..20\n"
               "}",
               0);
  log_records("move 1 2 10; move 1 1 50; move 2 3 5; move 1 3 1; move 4 2 6");
  cr_expect_str_eq(outline(), "4 invariant account = 1; 5 invariant account = 2");
}

Test(keys, variables_keep_a_key_that_is_in_the_first_state) {
  open_journal("event add(k: int, n: int); event sweep\n"
               "spec S each (k: int) {\n"
               "  var total = k * 2; var twice = {total}\n"
               "  on add(k, n) { total += n }\n"
               "  on sweep { require false }\n"
               "}",
               0);
  log_records("add 1 5; add 2 0; add 3 4; add 3 -4; sweep");
  cr_expect_str_eq(outline(), "5 require k = 1");
}

Test(keys, a_final_state_reports_what_is_owed_and_forgets_the_rest) {
  open_journal("event owe(k: int, x: int); event end(k: int)\n"
               "spec S each (k: int) {\n"
               "  var owed: set<int>; eventually empty owed\n"
               "  on owe(k, x) { require !(x in owed); owed += x }\n"
               "  state Live { on end(k) -> Over }; state Over final\n"
               "}",
               0);
  log_records("owe 1 7; owe 2 7; end 1; owe 1 7");
  cr_expect_str_eq(outline(), "3 obligation since 1 k = 1");
  close_journal(true);
  cr_expect_str_eq(outline(), "4 obligation since 2 k = 2; 4 obligation since 4 k = 1");
}

Test(keys, memory_follows_the_live_keys) {
  open_journal(mutex, 256 << 10);
  for (int i = 0; i < 20000; i++)
    log_records("acq t%d lock%d; rel t%d lock%d", i, i, i, i);
  cr_expect_eq(close_journal(true), VD_EXIT_PASS);
}

Test(keys, a_spec_at_its_memory_limit_is_inconclusive_and_the_others_go_on) {
  open_journal("event put(k: int)\n"
               "spec Hoard { var seen: set<int>; on put(k) { seen += k }; eventually empty seen }\n"
               "spec Small { on put(k) { require k >= 0 } }",
               8192);
  for (int i = 0; i < 5000; i++)
    log_records("put %d", i);
  const char *report = full_reports();
  cr_expect(strstr(report, "log.vd:2:6: inconclusive for Hoard at event ") == report, "%s", report);
  cr_expect(strstr(report, "reached its limit of 8192 bytes of memory\n"), "%s", report);
  log_records("put -1");
  close_journal(true);
  cr_expect_str_eq(outline(), "5001 require");
}

Test(keys, the_limit_is_nearly_reached_before_it_refuses) {
  open_journal(mutex, 3 << 20);
  for (int i = 0; i < 8000; i++)
    log_records("acq t lock%d", i);
  cr_expect_str_eq(outline(), "");
}

Test(keys, foresight_changes_nothing_while_tables_come_and_go) {
  enum { MANY = 20000 };
  open_journal(
      "event put(k: string, n: int); event get(k: string, n: int); event freeze\n"
      "spec Keyed each (k: string, n: int) {\n"
      "  state Off { on put(k, n) -> On }; state On pending { on get(k, _) -> Off }\n"
      "}\n"
      "spec Whole {\n"
      "  var all: set<int>; var owed: bag<(string, int)>; eventually empty owed\n"
      "  on put(k, n) { all += n; owed += (k, n) }\n"
      "  on get(k, n) { take owed[k, n] }\n"
      "  state Filling { on freeze -> Frozen(all) }\n"
      "  state Frozen(s: set<int>) { on get(k, n) if n in s { take owed[k, n] } -> Counted(5) }\n"
      "  state Counted(n: int)\n"
      "}",
      0);
  use_foresight();
  for (int i = 0; i < MANY; i++)
    log_records("put k%d %d", i, i);
  log_records("freeze");
  for (int i = 1; i < MANY; i++)
    log_records("get k%d %d", i, i);
  close_journal(true);
  cr_expect_str_eq(outline(),
                   "40000 obligation since 1 k = \"k0\", n = 0; 40000 obligation since 1");
}

Test(keys, a_spec_that_ignores_every_new_key_checks_nothing) {
  open_journal("event a(k: int)\n"
               "spec S each (k: int) { state A { otherwise ignore }; state B { on a(k) } }",
               0);
  log_records("a 1");
  close_journal(true);
  cr_expect(strstr(summary(), "0 events checked: it checked nothing"));
}

Test(keys, a_spec_about_actors_has_no_instance_in_a_log) {
  open_journal("event ready; actor A\n"
               "spec Boots { state Down pending { on create a: A -> Up }; state Up }\n"
               "spec Ready { state Down pending { on ready -> Up }; state Up final }",
               0);
  log_records("ready");
  cr_expect_eq(close_journal(true), VD_EXIT_PASS);
}

Test(keys, each_of_several_specs_gets_the_records_that_it_minds) {
  open_journal("event a(k: int); event b(k: int); event c(k: int)\n"
               "spec OnlyA { on a(_); otherwise reject }\n"
               "spec Once each (k: int) { var n: 0..1; on b(k) { n += 1 } }\n"
               "spec Positive { on b(k) { assume k > 0 }; on a(k) { require k > 0 } }",
               0);
  log_records("a 0; c 1; b 0; b 0");
  cr_expect_str_eq(outline(), "1 require; 2 unexpected; 3 unexpected; 3 assume; "
                              "4 unexpected; 4 range k = 0; 4 assume");
}
