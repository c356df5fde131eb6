/* What an onlooker is told that the order of each event matters to. */
#include <string.h>

#include "stage.h"

static vd_ref client;
static vd_ref server;
static vd_ref session;

enum { NAMED = SPEC_RUN + 1 };

/* By a kind of spec or NAMED, and by slot, where 0 is the run. */
static bool is_told[NAMED + 1][4];

static void note_scope(struct onlooker *onlooker, vd_ref subject, enum spec_scope kind) {
  is_told[kind][ref_slot(subject)] = true;
}

static void note_name(struct onlooker *onlooker, vd_ref actor) {
  is_told[NAMED][ref_slot(actor)] = true;
}

/* All since the last call. */
static const char *told(void) {
  static const char *const kinds[] = {[SPEC_CLASS] = "class",
                                      [SPEC_COMPONENT] = "component",
                                      [SPEC_INSIDE] = "inside",
                                      [SPEC_RUN] = "whole",
                                      [NAMED] = "name"};
  static const char *const subjects[] = {"run", "client", "server", "session"};
  static char words[256];
  char *end = words;
  *end = '\0';
  for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
    for (size_t slot = 0; slot < COUNT_OF(subjects); slot++)
      if (is_told[kind][slot])
        end = stpcpy(stpcpy(stpcpy(stpcpy(end, end == words ? "" : ", "), kinds[kind]), " "),
                     subjects[slot]);
  memset(is_told, 0, sizeof is_told);
  return words;
}

#define TOLD(text) cr_assert_str_eq(told(), text)

TestSuite(dependence, .fini = clear_stage);

static void build(const char *specs) {
  static struct onlooker onlooker = {.scope = note_scope, .name = note_name};
  begin_with_onlooker(specs, &onlooker);
  client = create(REF_HOST, "Client", "client", NOBODY);
  server = create(REF_HOST, "Server", "server", client);
  session = create(server, "Session", "session", client);
}

#define COUNTING(header, pattern) header " { var n = 0; on " pattern " { n++ } }\n"

Test(dependence, only_the_verbs_and_messages_that_a_spec_minds_count) {
  build(COUNTING("spec Own for Server", "react serve(_)")
            COUNTING("spec Edge for component Server", "arrive serve(_)")
                COUNTING("spec Within inside Server", "react serve(_)")
                    COUNTING("spec Run", "emit t.serve(_)"));
  TOLD("");
  tell(client, server, NOBODY);
  TOLD("name server");
  struct letter *letter = hold(client, server, "serve", NOBODY);
  TOLD("whole run, name server");
  arrive(letter);
  TOLD("component server");
  react(letter);
  TOLD("class server, inside server");
  done(server);
  TOLD("");
}

Test(dependence, and_only_the_classes) {
  build(COUNTING("spec Births", "create s: Session") COUNTING("spec Ends", "stop c: Client"));
  TOLD("whole run");
  restart(session, client);
  stop(session);
  TOLD("");
  stop(client);
  TOLD("whole run");
}

Test(dependence, otherwise_minds_every_message_of_its_verbs) {
  build("spec S { state A { on react t.serve(_) -> B; otherwise ignore }\n"
        "         state B { otherwise reject } }");
  struct letter *letter = emit(client, server, "tell", NOBODY);
  TOLD("name server");
  react(letter);
  TOLD("whole run");
}

Test(dependence, a_spec_with_no_memory_minds_only_whether_it_has_ended) {
  build("spec S for component Server { on arrive t.tell(n) { assume n != null } }");
  tell(client, server, client);
  TOLD("name server");
  stop(session);
  stop(server);
  TOLD("component server");
  emit_dead_letter(client, server, client);
  TOLD("component server, name server");
}

Test(dependence, a_stop_or_a_restart_reaches_every_spec_about_its_actor) {
  build(COUNTING("spec Own for Server", "react serve(_)")
            COUNTING("spec Within inside Server", "react serve(_)"));
  stop(session);
  TOLD("");
  restart(server, client);
  TOLD("class server, inside server");
  stop(server);
  TOLD("class server, inside server");
}

Test(dependence, whatever_exposes_a_member_races_with_whatever_asks_if_it_is) {
  build("spec Laws for component Server {}");
  tell(server, session, session);
  TOLD("name session");
  tell(server, client, session);
  TOLD("component session, name client, name session");
  tell(session, client, session);
  TOLD("component session, name client");
  tell(client, session, NOBODY);
  TOLD("component session, name session");
  tell(client, server, session);
  TOLD("component session, name server, name session");
  publish(server, session, "session");
  TOLD("component session, name session");
  restart(session, client);
  TOLD("component session");
  tell(server, client, server);
  TOLD("name client");
}

Test(dependence, fresh_asks_even_of_a_name_that_stays_inside) {
  build("spec S for Server { on emit t.tell(fresh s) {} }");
  tell(server, session, session);
  TOLD("class server, component session, name session");
}

Test(dependence, exposing_a_stopped_member_reaches_the_specs_that_mind_its_stop) {
  build(COUNTING("spec S for component Server", "stop s: Session"));
  stop(session);
  TOLD("");
  tell(server, client, session);
  TOLD("component server, component session, name client, name session");
}

Test(dependence, a_name_that_was_never_learned_is_harmless_only_once_stopped) {
  build("spec Laws for component Server {}");
  tell(session, session, server);
  TOLD("name server, name session");
}
