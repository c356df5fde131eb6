/* Looking ahead in a run changes nothing, whatever ends meanwhile. */
#include "stage.h"

TestSuite(outlook, .fini = clear_stage);

/* Tells it names that were never any actor's, until its instance is large. */
static void swell(vd_ref server) {
  cr_assert_not(wants_foresight());
  for (uint32_t generation = 1; generation <= 20000; generation++)
    tell(REF_HOST, server, ref_make(100, generation));
  cr_assert(wants_foresight());
}

Test(outlook, a_large_instance_may_restart_and_stop) {
  begin_with_foresight("spec Once for Server each (name: Any) {\n"
                       "  state New { on react tell(name) -> Told }; state Told\n"
                       "}");
  const vd_ref server = create(REF_HOST, "Server", "server", NOBODY);
  const vd_ref other = create(REF_HOST, "Server", "other", NOBODY);
  swell(server);
  tell(REF_HOST, server, ref_make(100, 7));
  EXPECT("Once unexpected component: no handler takes react tell in state Told, for name = "
         "<actor 100.7>\n");
  restart(server, NOBODY);
  swell(server);
  stop(server);
  cr_assert_not(wants_foresight());
  tell(REF_HOST, other, other);
  cr_assert_eq(end(true), VD_EXIT_VIOLATION);
  EXPECT("");
}

Test(outlook, actors_of_a_crowd_may_stop) {
  begin_with_foresight(
      "spec Told for component Server {\n"
      "  var owed: set<Any>; eventually empty owed\n"
      "  on react tell(name) { owed += name }; on react serve(name) { take owed[name] }\n"
      "}");
  for (int i = 0; i < 5000; i++) {
    const vd_ref server = create(REF_HOST, "Server", "server", NOBODY);
    tell(REF_HOST, server, server);
    deliver(REF_HOST, server, "serve", server);
    if (i % 2 == 0)
      stop(server);
  }
  cr_assert(wants_foresight());
  cr_assert_eq(end(true), VD_EXIT_PASS);
}
