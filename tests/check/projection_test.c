/* Which spec sees which event, in nested components and after stops. */
#include <string.h>

#include "monitor/check/roster.h"
#include "stage.h"

static vd_ref client;
static vd_ref server;
static vd_ref session;
static vd_ref worker;

TestSuite(projection, .fini = clear_stage);

static void build(const char *specs) {
  begin(specs);
  client = create(REF_HOST, "Client", "client", NOBODY);
  server = create(REF_HOST, "Server", "server", client);
  session = create(server, "Session", "session", client);
  worker = create(session, "Worker", "worker", client);
}

/* A spec that owns up to each event that it sees. */
#define TELLTALE(header)                                            \
  header " {\n"                                                     \
         " on emit t.tell(_) { require false, \"emit\" }\n"         \
         " on arrive t.tell(_) { require false, \"arrive\" }\n"     \
         " on react t.tell(_) { require false, \"react\" }\n"       \
         " on drop t.tell(_) { require false, \"drop\" }\n"         \
         " on reply t.ask(_) -> (_) { require false, \"reply\" }\n" \
         " on stop t: Any { require false, \"stop\" }\n}\n"

/* Shortens telltales' findings to "Spec verb, …". */
static const char *seen(void) {
  static char summary[512];
  char *end = summary;
  *end = '\0';
  for (const char *line = findings(); *line; line = strchr(line, '\n') + 1) {
    const char *verb = memrchr(line, ' ', strcspn(line, "\n"));
    end = stpcpy(end, end == summary ? "" : ", ");
    end = mempcpy(end, line, strcspn(line, " "));
    end = stpcpy(mempcpy(end, verb, strcspn(verb, "\n")), "");
  }
  return summary;
}

#define SEEN(text) cr_assert_str_eq(seen(), text)
#define BOTH \
  TELLTALE("spec Outer for component Server") TELLTALE("spec Inner for component Session")

Test(projection, an_event_is_external_to_each_component_that_holds_one_end) {
  build(BOTH);
  tell(session, worker, NOBODY);
  SEEN("");
  tell(server, session, NOBODY);
  SEEN("Inner arrive, Inner react");
  tell(worker, client, NOBODY);
  SEEN("Inner emit, Outer emit");
  tell(server, client, session);
  SEEN("Outer emit");
  drop(emit(client, session, "tell", NOBODY));
  SEEN("Inner arrive, Outer arrive, Inner drop, Outer drop");
  answer(server, session, NOBODY);
  SEEN("Inner reply");
  answer(worker, client, NOBODY);
  SEEN("");
}

Test(projection, a_boundary_sees_the_stops_of_exposed_members_only) {
  build(BOTH);
  const vd_ref hidden = create(server, "Session", "hidden", NOBODY);
  tell(server, client, session);
  SEEN("Outer emit");
  stop(worker);
  SEEN("");
  stop(hidden);
  SEEN("Inner stop");
  stop(session);
  SEEN("Inner stop, Outer stop");
}

Test(projection, a_name_is_exposed_only_in_the_components_that_it_leaves) {
  build("spec Outer for component Server {}\nspec Inner for component Session {}");
  answer(server, session, worker);
  tell(server, worker, NOBODY);
  EXPECT("");
  tell(client, worker, NOBODY);
  EXPECT("Outer exposure environment: /client sent a message to /server/session/worker, which the "
         "component /server never exposed\n");
}

Test(projection, membership_outlasts_a_stop) {
  build(BOTH);
  stop(worker);
  emit_dead_letter(session, worker, NOBODY);
  SEEN("");
  emit_dead_letter(client, worker, NOBODY);
  SEEN("Inner arrive, Outer arrive, Inner drop, Outer drop");
}

Test(projection, exposing_a_stopped_member_is_followed_at_once_by_its_stop) {
  build(BOTH);
  const vd_ref outsider = create(REF_HOST, "Client", "outsider", NOBODY);
  stop(worker);
  stop(outsider);
  tell(session, client, worker);
  SEEN("Inner emit, Outer emit, Inner stop, Outer stop");
  tell(session, client, outsider);
  SEEN("Inner emit, Outer emit");
}

Test(projection, a_class_spec_sees_its_own_actor_and_the_others_see_all_that_they_hold) {
  build(TELLTALE("spec Own for Session") TELLTALE("spec Inside inside Session")
            TELLTALE("spec Run"));
  tell(session, worker, NOBODY);
  SEEN("Own emit, Inside emit, Run emit, Inside arrive, Run arrive, Inside react, Run react");
  tell(server, session, NOBODY);
  SEEN("Run emit, Own arrive, Inside arrive, Run arrive, Own react, Inside react, Run react");
  stop(worker);
  SEEN("Inside stop, Run stop");
}

Test(projection, a_held_emit_and_its_arrival_share_out_the_views_of_an_emit) {
  build(TELLTALE("spec Own for Session") TELLTALE("spec Inside inside Session") TELLTALE("spec Run")
            BOTH);
  struct letter *letter = hold(server, session, "tell", NOBODY);
  SEEN("Run emit");
  arrive(letter);
  SEEN("Own arrive, Inner arrive, Inside arrive, Run arrive");
  letter = hold(session, worker, "tell", NOBODY);
  SEEN("Own emit, Inside emit, Run emit");
  arrive(letter);
  SEEN("Inside arrive, Run arrive");
  letter = hold(worker, client, "tell", NOBODY);
  SEEN("Inner emit, Outer emit, Inside emit, Run emit");
  arrive(letter);
  SEEN("Run arrive");
}

#define FRESH(header) header " { on emit c.tell(fresh s) {} }"

static void check_freshness(void) {
  tell(server, client, session);
  EXPECT("");
  tell(server, client, session);
  cr_assert_not_null(strstr(findings(), "was exposed before"));
  tell(server, client, client);
  cr_assert_not_null(strstr(findings(), "is not a member of the component"));
  tell(server, client, NOBODY);
  cr_assert_not_null(strstr(findings(), "names no actor"));
  stop(worker);
  stop(session);
  tell(server, client, session);
  cr_assert_not_null(strstr(findings(), "was exposed before"));
  const vd_ref brief = create(server, "Session", "brief", NOBODY);
  stop(brief);
  tell(server, client, brief);
  EXPECT("");
  tell(server, client, brief);
  cr_assert_not_null(strstr(findings(), "was exposed before"));
}

Test(projection, fresh_demands_a_member_never_exposed_before) {
  build(FRESH("spec S for component Server"));
  check_freshness();
}

Test(projection, and_means_the_same_in_a_class_spec) {
  build(FRESH("spec S for Server"));
  check_freshness();
}

static void forget_the_stopped(vd_ref parent) {
  for (int i = 0; i < REMEMBERED_STOPS; i++)
    stop(create(parent, "Client", "brief", NOBODY));
}

Test(projection, a_stopped_member_is_remembered_however_many_stop_outside) {
  build(TELLTALE("spec Outer for component Server"));
  stop(worker);
  forget_the_stopped(REF_HOST);
  tell(session, client, worker);
  SEEN("Outer emit, Outer stop");
}

Test(projection, exposing_a_forgotten_member_is_inconclusive_for_a_spec_that_minds_stops) {
  build(TELLTALE("spec Outer for component Server"));
  stop(worker);
  forget_the_stopped(server);
  tell(session, client, worker);
  cr_assert_eq(end(true), VD_EXIT_INCONCLUSIVE);
}

Test(projection, a_member_that_was_sought_after_its_stop_is_forgotten_like_any_other) {
  build(TELLTALE("spec Outer for component Server"));
  stop(worker);
  tell(session, client, worker);
  SEEN("Outer emit, Outer stop");
  forget_the_stopped(server);
  tell(session, client, worker);
  cr_assert_not_null(strstr(findings(), "stopped too long ago"));
}

Test(projection, a_forgotten_actor_is_outside_if_no_such_member_was_forgotten) {
  build(TELLTALE("spec Outer for component Server"));
  stop(client);
  forget_the_stopped(REF_HOST);
  emit_dead_letter(server, client, NOBODY);
  SEEN("Outer emit");
}

Test(projection, and_otherwise_the_verdict_is_inconclusive) {
  build(TELLTALE("spec Outer for component Server"));
  stop(worker);
  forget_the_stopped(server);
  emit_dead_letter(session, worker, NOBODY);
  cr_assert_not_null(strstr(findings(), "stopped too long ago"));
  cr_assert_eq(end(true), VD_EXIT_INCONCLUSIVE);
}

Test(projection, as_it_is_for_a_message_from_outside_to_a_forgotten_member) {
  build(TELLTALE("spec Outer for component Server"));
  stop(worker);
  forget_the_stopped(server);
  emit_dead_letter(client, worker, NOBODY);
  cr_assert_eq(end(true), VD_EXIT_INCONCLUSIVE);
}

Test(projection, a_stop_is_stamped_after_every_event_that_named_the_actor) {
  build(FRESH("spec S for component Server"));
  struct letter *letter = emit(server, client, "tell", session);
  letter->event.stamp = 1000;
  cr_assert_eq(play(letter->event), 1000);
  cr_assert_eq(play((struct event){.verb = VERB_STOP, .to = worker}), 0);
  cr_assert_eq(play((struct event){.verb = VERB_STOP, .to = session}), 1000);
}

static const char owing[] = "spec Owes for component Server {\n"
                            "  var owed: bag<Any>\n"
                            "  on react tell(c) { owed += c }\n"
                            "  on emit c.tell(_) { take owed[c] }\n"
                            "  eventually empty owed\n"
                            "}\n";

Test(projection, an_open_obligation_is_reported_with_its_history_when_its_actor_stops) {
  build(owing);
  tell(client, server, client);
  stop(client);
  stop(worker);
  stop(session);
  stop(server);
  cr_assert_str_eq(reports(), "specs.vd:5:3: violation of Owes (obligation): eventually empty owed "
                              "failed: /client is still there\n"
                              "    5 |   eventually empty owed\n"
                              "      |   ^~~~~~~~~~~~~~~~~~~~~\n"
                              "  expected: emit c.tell(_)\n"
                              "  blame:  the component /server\n"
                              "  since:  10  react /client -> /server.tell(name: /client)\n"
                              "  events of this entry of owed:\n"
                              "      10  react /client -> /server.tell(name: /client)\n"
                              "    > 15  stop /server\n");
}

Test(projection, and_when_the_run_ends) {
  build(owing);
  tell(client, server, client);
  cr_assert_eq(end(true), VD_EXIT_VIOLATION);
}

Test(projection, but_in_a_cut_trace_it_is_inconclusive) {
  build(owing);
  tell(client, server, client);
  cr_assert_eq(end(false), VD_EXIT_INCONCLUSIVE);
  cr_assert_not_null(strstr(reports(), "inconclusive for Owes (obligation)"));
}
