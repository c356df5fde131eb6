/* What stands for the outside world: builtin actors, timers and stubs. */
#include "stage.h"

static vd_ref client;
static vd_ref server;
static vd_ref worker;
static vd_ref handle;

static void start(const char *specs) {
  begin(specs);
  client = create(REF_HOST, "Client", "client", NOBODY);
  server = create(REF_HOST, "Server", "server", client);
  worker = create(server, "Worker", "worker", client);
  handle = create(worker, "Socket", "#socket7", worker);
}

TestSuite(outside, .fini = clear_stage);

#define LAWS "spec Laws for component Server {}\n"

Test(outside, io_is_seen_at_the_boundary) {
  start("spec S for component Server {\n"
        "  on emit s.write(_) { require false }\n"
        "  on react _.tell(n) { require n == null }\n"
        "}");
  deliver(worker, handle, "write", NOBODY);
  cr_assert(strstr(reports(), "emit /server/worker -> /#socket7.write"));
  tell(handle, worker, worker);
  EXPECT("S require component: require n == null failed (n = /server/worker)\n");
}

Test(outside, only_its_creator_and_the_run_see_a_handle_created) {
  start("spec Class for Worker { on create s: Socket { require false } }\n"
        "spec Inside inside Server { on create s: Socket { require false } }\n"
        "spec Run { on create s: Socket { require false } }");
  EXPECT("Class require component: require false failed\n"
         "Run require component: require false failed\n");
}

Test(outside, only_its_creator_knows_a_handle) {
  start(LAWS);
  deliver(worker, handle, "write", NOBODY);
  EXPECT("");
  deliver(server, handle, "write", NOBODY);
  EXPECT(
      "Laws unlearned component: /server used the name of /#socket7, which it was never given\n");
}

Test(outside, io_is_exempt_from_exposure_and_exposes_nothing) {
  start("spec S for component Server { on emit c.tell(fresh w) }");
  deliver(worker, handle, "write", worker);
  tell(handle, worker, worker);
  answer(handle, worker, worker);
  struct letter *request = emit(worker, handle, "accept", NOBODY);
  react(request);
  done(handle);
  reply(request, worker);
  EXPECT("");
  tell(client, worker, NOBODY);
  cr_assert(strstr(findings(), "S exposure"));
  tell(worker, client, worker);
  EXPECT("");
}

Test(outside, a_timer_emits_outside_a_turn_and_may_be_withdrawn) {
  start(LAWS);
  tell(worker, worker, client);
  struct letter *canceled = emit(worker, worker, "tell", client);
  canceled->event.reason = DROP_WITHDRAWN;
  drop(canceled);
  stop(worker);
  cr_assert_eq(end(true), VD_EXIT_PASS, "%s", findings());
}

Test(outside, specs_do_not_see_a_notice) {
  start(LAWS "spec S for Worker { otherwise reject }");
  stop(client);
  notice(worker, client);
  done(worker);
  cr_assert_eq(end(true), VD_EXIT_PASS, "%s", findings());
}

Test(outside, a_stub_has_no_specs_of_its_own) {
  start("spec Class for Session { invariant false }\n"
        "spec Boundary for component Session { invariant false }\n"
        "spec Inside inside Session { invariant false }\n"
        "spec Run { on create a: Any if a != null; on react (a: Any).tell(n) { require n == null } "
        "}");
  const vd_ref of_class = stub("Session", "session");
  const vd_ref of_interface = stub("Any", "any");
  tell(client, of_class, NOBODY);
  stop(of_class);
  EXPECT("");
  tell(client, of_interface, client);
  cr_assert(strstr(reports(), "create /any: Any() [stub]\n"));
}
