/* Held emits, whose arrivals are events of their own. */
#include <string.h>

#include "stage.h"

static vd_ref client;
static vd_ref server;
static vd_ref session;

TestSuite(arrival, .fini = clear_stage);

static void build(const char *specs) {
  begin(specs);
  client = create(REF_HOST, "Client", "client", NOBODY);
  server = create(REF_HOST, "Server", "server", client);
  session = create(server, "Session", "session", client);
}

static const char fifo[] = "spec Fifo for Server {\n"
                           "  var mail: queue<Any>\n"
                           "  on arrive tell(n) { mail += n }\n"
                           "  on react tell(n) { require mail.first == n; take mail }\n"
                           "}\n";

Test(arrival, mail_is_in_the_order_of_its_arrivals_and_not_of_its_emits) {
  build(fifo);
  struct letter *early = hold(client, server, "tell", client);
  struct letter *late = hold(session, server, "tell", session);
  arrive(late);
  arrive(early);
  react(late);
  done(server);
  react(early);
  done(server);
  EXPECT("");
  cr_assert_eq(end(true), VD_EXIT_PASS);
}

Test(arrival, a_report_lists_arrivals) {
  build(fifo);
  struct letter *early = hold(client, server, "tell", client);
  struct letter *late = hold(session, server, "tell", session);
  arrive(late);
  arrive(early);
  react(early);
  cr_assert_not_null(strstr(reports(), "      9  arrive /server/session -> /server.tell(name: "
                                       "/server/session)\n"
                                       "      10  arrive /client -> /server.tell(name: /client)\n"
                                       "    > 11  react /client -> /server.tell(name: /client)\n"));
}

Test(arrival, a_message_may_arrive_after_its_sender_has_stopped) {
  build("spec S for component Server { on arrive tell(n) { assume false, \"came\" } }");
  struct letter *letter = hold(client, server, "tell", client);
  stop(client);
  EXPECT("");
  arrive(letter);
  EXPECT("S assume environment: assume false failed: came\n");
}

Test(arrival, the_laws_judge_a_held_emit_when_it_is_sent) {
  build("spec Laws for component Server {}");
  struct letter *smuggled = hold(client, session, "tell", NOBODY);
  EXPECT("Laws exposure environment: /client sent a message to /server/session, which the "
         "component /server never exposed\n");
  arrive(smuggled);
  drop(smuggled);
  hold(server, client, "tell", session);
  hold(client, session, "tell", NOBODY);
  EXPECT("");
  stop(session);
  EXPECT("Laws buffer component: /server/session stopped with a message neither taken nor "
         "dropped\n");
}

Test(arrival, the_laws_need_no_arrival) {
  build("spec Laws for component Server {}");
  react(hold(client, server, "tell", NOBODY));
  done(server);
  cr_assert_eq(end(true), VD_EXIT_PASS);
}

Test(arrival, an_arrival_at_a_stopped_actor_cannot_be_checked) {
  build(fifo);
  struct letter *letter = hold(server, client, "tell", NOBODY);
  stop(client);
  arrive(letter);
  cr_assert_eq(end(true), VD_EXIT_INCONCLUSIVE);
}

/* `watched` has a letter for each of the client, the server and the session that is. */
static void expect_watched(const char *specs, const char *watched) {
  build(specs);
  cr_expect_eq(watches_arrivals(client), strchr(watched, 'c') != NULL);
  cr_expect_eq(watches_arrivals(server), strchr(watched, 'v') != NULL);
  cr_expect_eq(watches_arrivals(session), strchr(watched, 's') != NULL);
}

Test(arrival, a_class_spec_watches_those_of_its_actor) {
  expect_watched(fifo, "v");
}

Test(arrival, a_boundary_or_an_inside_those_of_its_members) {
  expect_watched("spec S for component Server { on drop tell(_) }\n"
                 "spec T inside Session { on react tell(_) }",
                 "vs");
}

Test(arrival, a_whole_run_spec_all) {
  expect_watched("spec S { on arrive t.tell(_) }", "cvs");
}

Test(arrival, and_the_laws_none) {
  expect_watched("spec S for component Server { on react tell(_); otherwise reject }", "");
}
