/* Published names: what they teach and expose, and which specs see them. */
#include "stage.h"

static vd_ref client;
static vd_ref server;
static vd_ref worker;

static void start(const char *specs) {
  begin(specs);
  client = create(REF_HOST, "Client", "client", NOBODY);
  server = create(REF_HOST, "Server", "server", NOBODY);
  worker = create(server, "Worker", "worker", NOBODY);
}

TestSuite(directory, .fini = clear_stage);

#define LAWS "spec Laws for component Server {}\n"
#define SEEN(spec) spec " require component: require false failed\n"

Test(directory, publishing_exposes_in_every_component_that_holds_both) {
  start(LAWS "spec Inner for component Worker {}");
  const vd_ref session = create(worker, "Session", "session", NOBODY);
  publish(worker, session, "s");
  tell(client, session, NOBODY);
  EXPECT("");
  tell(client, worker, NOBODY);
  cr_assert(strstr(findings(), "Laws exposure"));
}

Test(directory, an_outsider_cannot_expose_by_publishing) {
  start(LAWS);
  publish(REF_HOST, worker, "w");
  tell(client, worker, NOBODY);
  cr_assert(strstr(findings(), "Laws exposure"));
}

Test(directory, publishing_uses_a_name_and_a_lookup_teaches_it) {
  start(LAWS);
  lookup(worker, NOBODY, "c");
  publish(worker, client, "c");
  EXPECT("Laws unlearned component: /server/worker used the name of /client, which it was never "
         "given\n");
  lookup(worker, client, "c");
  publish(worker, client, "again");
  tell(worker, client, NOBODY);
  EXPECT("");
}

#define EVERY_SCOPE(handler)                                               \
  "spec Class for Server { " handler " { require false } }\n"              \
  "spec Boundary for component Server { " handler " { require false } }\n" \
  "spec Inside inside Server { " handler " { require false } }\n"          \
  "spec Run { " handler " { require false } }\n"

Test(directory, a_boundary_sees_a_member_published) {
  start(EVERY_SCOPE("on publish a"));
  publish(server, worker, "w");
  EXPECT(SEEN("Class") SEEN("Boundary") SEEN("Inside") SEEN("Run"));
  lookup(server, client, "c");
  publish(server, client, "outsider");
  EXPECT(SEEN("Class") SEEN("Inside") SEEN("Run"));
  publish(REF_HOST, server, "s");
  EXPECT(SEEN("Run"));
}

Test(directory, a_boundary_sees_an_outsider_found) {
  start(EVERY_SCOPE("on lookup"));
  lookup(server, client, "c");
  EXPECT(SEEN("Class") SEEN("Boundary") SEEN("Inside") SEEN("Run"));
  lookup(worker, server, "s");
  lookup(worker, NOBODY, "nobody");
  EXPECT(SEEN("Inside") SEEN("Run") SEEN("Inside") SEEN("Run"));
  lookup(client, server, "s");
  EXPECT(SEEN("Run"));
}

Test(directory, patterns_select_by_class_and_name) {
  start("spec S for Server {\n"
        "  on publish(\"main\")\n"
        "  on publish w: Worker(n) { require starts_with(n, \"w\") }\n"
        "  on lookup c: Client(n) { require c != null }\n"
        "  on lookup a(n) { require a != null }\n"
        "}");
  publish(server, server, "main");
  publish(server, worker, "w1");
  lookup(server, client, "c");
  EXPECT("");
  publish(server, worker, "main");
  cr_assert(strstr(findings(), "n = \"main\""));
  lookup(server, NOBODY, "gone");
  const char *report = reports();
  cr_assert(strstr(report, "require a != null failed"));
  cr_assert(strstr(report, "publish /server -> /server/worker (name: \"w1\")\n"));
  cr_assert(strstr(report, "lookup /server -> null (name: \"gone\")\n"));
}

Test(directory, a_long_name_is_a_key_and_is_cut_in_reports) {
  start("spec Once each (n: string) { state Free { on publish _(n) -> Taken }; state Taken }");
  char name[4097] = {0};
  memset(name, 'x', sizeof name - 1);
  publish(server, server, name);
  name[4095] = 'y';
  publish(server, worker, name);
  EXPECT("");
  publish(server, worker, name);
  cr_assert(strstr(reports(), "xxx\"…)\n"));
}

Test(directory, a_name_is_fresh_until_it_is_published) {
  start("spec S for component Server { on publish fresh w: Worker }");
  publish(server, worker, "first");
  EXPECT("");
  publish(server, worker, "second");
  cr_assert(strstr(findings(), "was exposed before"));
}

Test(directory, patterns_that_are_refused) {
  static const char *const cases[][2] = {
      {"spec S for component Server { on lookup self }", "only the lookups that find an outsider"},
      {"spec S { on publish a(x, y) }", "the parameters are `(name: string)`"},
      {"spec S for Server { on lookup fresh a }", "a name that goes out"},
      {"spec S for Server { on restart w: Worker }", "sees only its own actor's events"},
      {"spec S inside Socket {}", "outside every component"},
      {"spec S { on publish(topic) }; interface Bus { publish(topic: string) }", "needs a verb"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    cr_expect(strstr(refusal(cases[i][0]), cases[i][1]), "%s", refusal(cases[i][0]));
}
