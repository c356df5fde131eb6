/* What a restart does to the specs about an actor, and who else sees it. */
#include "stage.h"

static vd_ref client;
static vd_ref server;

static void start(const char *specs) {
  begin(specs);
  client = create(REF_HOST, "Client", "client", NOBODY);
  server = create(REF_HOST, "Server", "server", client);
}

TestSuite(restart, .fini = clear_stage);

#define OWING "{ var owed: set<Any>; on react tell(n) { owed += n }; eventually empty owed "
#define OWED(spec) \
  spec " obligation component: eventually empty owed failed: /client is still there\n"

Test(restart, rooted_specs_report_obligations_and_start_afresh) {
  start("spec Class for Server " OWING "}\n"
        "spec Boundary for component Server " OWING "}\n"
        "spec Inside inside Server " OWING "}\n"
        "spec Run " OWING "}");
  tell(client, server, client);
  restart(server, client);
  EXPECT(OWED("Class") OWED("Boundary") OWED("Inside"));
  cr_assert_eq(end(true), VD_EXIT_VIOLATION);
  EXPECT(OWED("Run"));
  cr_assert(strstr(summary(), "spec Class: 2 instances, 1 event checked, 1 violation"));
}

Test(restart, a_report_shows_it_after_what_came_before) {
  start("spec S for Server { state Idle { on react tell -> Busy }; state Busy pending }");
  tell(client, server, NOBODY);
  restart(server, client);
  cr_assert(strstr(reports(), "react /client -> /server.tell(name: null)\n"
                              "    > 8  restart /server: Server(name: /client)\n"));
}

Test(restart, a_spec_that_handles_it_goes_on) {
  start("spec Bare for Server " OWING "; on restart }\n"
        "spec Guarded for component Server " OWING "; on restart if false }\n"
        "spec Typed inside Server " OWING "; on restart s: Server }");
  tell(client, server, client);
  restart(server, client);
  EXPECT("");
  stop(server);
  EXPECT(OWED("Bare") OWED("Guarded") OWED("Typed"));
}

Test(restart, handling_that_of_others_is_not_enough) {
  start("spec S inside Server " OWING "; on restart w: Worker }");
  tell(client, server, client);
  restart(create(server, "Worker", "worker", NOBODY), NOBODY);
  EXPECT("");
  restart(server, client);
  EXPECT(OWED("S"));
}

Test(restart, a_fresh_instance_has_the_creation_and_its_arguments) {
  start("spec S for Server {\n"
        "  state New { on create fresh s: Server(n) -> Running(n) }\n"
        "  state Running(given: Any) { on react tell(n) { require n == given && n == name } }\n"
        "}");
  restart(server, client);
  tell(client, server, client);
  EXPECT("");
  tell(client, server, NOBODY);
  cr_assert(strstr(findings(), "given = /client"));
}

Test(restart, keys_are_forgotten) {
  start(
      "spec Once for Server each (n: Any) { state New { on react tell(n) -> Told }; state Told }");
  tell(client, server, client);
  restart(server, client);
  tell(client, server, client);
  EXPECT("");
  tell(client, server, client);
  cr_assert(strstr(findings(), "Once unexpected"));
}

Test(restart, a_boundary_sees_only_that_of_an_exposed_member) {
  start("spec Boundary for component Server { on restart w: Worker { require false } }\n"
        "spec Inside inside Server { on restart Worker { require false } }\n"
        "spec Run { on restart (w) { require false } }");
#define SEEN(spec) spec " require component: require false failed\n"
  const vd_ref worker = create(server, "Worker", "worker", NOBODY);
  restart(worker, NOBODY);
  EXPECT(SEEN("Inside") SEEN("Run"));
  tell(server, client, worker);
  restart(worker, NOBODY);
  EXPECT(SEEN("Boundary") SEEN("Inside") SEEN("Run"));
}

Test(restart, mail_and_learned_names_outlast_it) {
  start("spec Laws for component Server {}");
  const vd_ref other = create(REF_HOST, "Client", "other", NOBODY);
  tell(client, server, other);
  struct letter *early = emit(client, server, "tell", NOBODY);
  restart(server, client);
  react(early);
  done(server);
  tell(server, other, client);
  stop(server);
  cr_assert_eq(end(true), VD_EXIT_PASS, "%s", findings());
}

#define OVERLAP "Laws turn component: /server began a turn in the middle of another\n"

Test(restart, it_begins_a_turn_as_a_notice_does) {
  start("spec Laws for component Server {}");
  notice(server, client);
  done(server);
  EXPECT("");
  notice(server, NOBODY);
  restart(server, client);
  EXPECT(OVERLAP);
  react(emit(client, server, "tell", NOBODY));
  notice(server, NOBODY);
  EXPECT(OVERLAP);
}

Test(restart, as_another_class_is_a_forgery) {
  start("spec S for Server {}");
  play((struct event){.verb = VERB_RESTART, .to = server, .protocol = class_named("Socket")});
  EXPECT("- malformed -: checking stopped at event 5: an actor restarts as another class\n");
}
