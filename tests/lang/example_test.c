/* The specs that introduce the language, on good runs and bad ones. */
#include "tests/lang/support.h"

static const char bank[] = "actor Account(opening: int) {\n"
                           "  deposit(amount: int)\n"
                           "  withdraw(amount: int) -> (left: int) constrained\n"
                           "}\n"
                           "spec NoOverdraft for Account {\n"
                           "  var balance: int = opening\n"
                           "  on react deposit(n)  { balance += n }\n"
                           "  on react withdraw(n) { require n <= balance; balance -= n }\n"
                           "}\n";

static const char server[] =
    "interface Client {\n"
    "  provSess(session: Session)\n"
    "  response(query: int, value: int)\n"
    "}\n"
    "actor Server { reqSess(client: Client) }\n"
    "actor Session(client: Client) { perform(query: int) }\n"
    "actor Worker(client: Client) { run(query: int) }\n"
    "actor Tester(server: Server) is Client { start() }\n"
    "spec Sessions for component Server {\n"
    "  var asking: bag<Client>\n"
    "  var owner: map<Session, Client>\n"
    "  var owed: bag<(Client, int)>\n"
    "  on react reqSess(c)         { asking += c }\n"
    "  on emit c.provSess(fresh s) { take asking[c]; owner[s] = c }\n"
    "  on react s.perform(q)       { owed += (owner[s], q) }\n"
    "  on emit c.response(q, v)    { take owed[c, q]; require v == q * q, \"wrong answer\" }\n"
    "  on stop s: Session          { delete owner[s] }\n"
    "  eventually empty asking\n"
    "  eventually empty owed within 5s\n"
    "}\n";

Test(example, an_overdraft_is_reported_with_its_place_and_values) {
  struct run *run = start(bank, "create 1 Account 100");
  cr_expect_eq(run->spec->verbs, 1U << VERB_REACT);
  EXPECT_TEXT(feed(run, "react 1 Account.deposit 50; react 1 Account.withdraw 50"), "");
  EXPECT_TEXT(feed(run, "react 1 Account.withdraw 120"),
              "require: require n <= balance failed | n = 120, balance = 100");
  cr_expect_eq(run->last.span.line, 8);
  cr_expect_eq(run->last.blame, BLAME_COMPONENT);
  EXPECT_TEXT(feed(run, "react 1 Account.withdraw 0"),
              "require: require n <= balance failed | n = 0, balance = -20");
}

static struct run *open_session(void) {
  struct run *run = start(server, "create 1 Server");
  EXPECT_TEXT(feed(run, "react 1 Server.reqSess 2; emit 2 Tester.provSess 3;"
                        "react 3 Session.perform 7"),
              "");
  return run;
}

Test(example, a_correct_server_passes) {
  struct run *run = open_session();
  cr_expect_eq(run->spec->verbs, 1U << VERB_REACT | 1U << VERB_EMIT | 1U << VERB_STOP);
  EXPECT_TEXT(feed(run, "emit 2 Tester.response 7 49; stop 3 Session; stop 1 Server"), "");
  EXPECT_TEXT(obligations(run), "");
}

Test(example, each_fault_of_a_server_is_flagged) {
  EXPECT_TEXT(feed(open_session(), "emit 2 Tester.response 7 50"),
              "require: require v == q * q failed: wrong answer | v = 50, q = 7");
  EXPECT_TEXT(feed(open_session(), "emit 4 Tester.response 7 49"),
              "take: take owed[c, q] failed: there is no such entry"
              " | owed = {(/2, 7)}, c = /4, q = 7");
  EXPECT_TEXT(obligations(open_session()),
              "obligation: eventually empty owed failed: (/2, 7) is still there (since 3)");
  EXPECT_TEXT(feed(open_session(), "react 1 Server.reqSess 2; emit 2 Tester.provSess 100"),
              "fresh: fresh s failed: /100 was exposed before | s = /100");
  EXPECT_TEXT(feed(open_session(), "stop 3 Session; react 3 Session.perform 1"),
              "missing: owner[s] failed: there is no such key | owner = {}, s = /3");
}
