/* Runs the server with some random clients, and checks what they saw. */
#include <stdio.h>

#include "example.h"
#include "faults.h"
#include "tester.h"

static void start_actors(vd_ctx *cx, struct options options) {
  Database db;
  db.factor = random_between(&options.seed, 2, 9);
  db.offset = random_between(&options.seed, 0, 99);
  Server_ref server;
  if (!succeeded(Server_spawn(cx, "server", db, &server), "create the server"))
    return;

  for (int i = 1; i <= options.size; i++) {
    char name[32];
    snprintf(name, sizeof name, "client%d", i);
    const int64_t seed = random_between(&options.seed, 0, INT32_MAX);
    Tester_ref client;
    if (succeeded(Tester_spawn(cx, name, server, db, seed, &client), "create a client"))
      succeeded(Tester_send_visit(cx, client), "start a visit");
  }
}

int main(int argc, char **argv) {
  const struct options options = parse_options(argc, argv, fault_names);
  planted_fault = options.fault;

  vd_ctx *cx;
  if (!succeeded(vd_start(NULL, &cx), "start the runtime"))
    return VD_EXIT_BAD_INPUT;
  start_actors(cx, options);
  const int verdict = vd_finish(cx);

  printf("%d clients, %ld sessions, %ld queries: %ld answered correctly, %ld abandoned\n",
         options.size, tally.sessions, tally.queries, tally.right_answers, tally.abandoned);
  const bool is_right =
      tally.clients_done == options.size && tally.right_answers + tally.abandoned == tally.queries;

  /* Finding a planted fault is left to the monitor. */
  return exit_status(verdict, is_right || planted_fault != FAULT_NONE);
}
