/* A client that pays the server a few visits. On each it asks for some sessions, sends them random
 * queries, and when all are answered closes some of them. It may walk out of a later visit. */
#include "tester.h"

#include "database.h"
#include "example.h"
#include "faults.h"

enum { FEWEST_SESSIONS = 2, MOST_SESSIONS = 4, MOST_QUERIES = 6, LARGEST_QUERY = 9999 };

struct tally tally;

struct Tester {
  Server_ref server;
  Database db;
  uint64_t seed;
  int visits;
  int64_t wanted;
  int64_t granted;
  int64_t unanswered;
  Session_ref sessions[MOST_SESSIONS];
};
VD_CLASS(Tester);

void Tester_init(vd_ctx *cx, Tester *self, Server_ref server, Database db, int64_t seed) {
  self->server = server;
  self->db = db;
  self->seed = (uint64_t)seed;
}

void Tester_on_visit(vd_ctx *cx, Tester *self) {
  self->visits++;
  self->wanted = random_between(&self->seed, FEWEST_SESSIONS, MOST_SESSIONS);
  self->granted = 0;
  for (int i = 0; i < self->wanted; i++)
    succeeded(Server_send_reqSess(cx, self->server, Tester_as_Client(Tester_self(cx))),
              "ask for a session");
}

/* A client may stop at any time: what the server then sends it is a dead letter. */
static void leave(vd_ctx *cx, Tester *self) {
  tally.abandoned += self->unanswered;
  tally.clients_done++;
  succeeded(vd_stop(cx, vd_self(cx)), "stop a client");
}

void Tester_on_provSess(vd_ctx *cx, Tester *self, Session_ref session) {
  self->sessions[self->granted++] = session;
  tally.sessions++;
  for (int64_t left = random_between(&self->seed, 1, MOST_QUERIES); left > 0; left--) {
    const int64_t query = random_between(&self->seed, 1, LARGEST_QUERY);
    succeeded(Session_send_perform(cx, session, query), "send a query");
    self->unanswered++;
    tally.queries++;
  }
  if (self->visits > 1 && one_in(&self->seed, 8))
    leave(cx, self);
}

/* A session may stop only when it owes nothing, since a stop overtakes the queries that wait. */
static void end_visit(vd_ctx *cx, Tester *self) {
  for (; self->granted > 0; self->granted--) {
    if (one_in(&self->seed, 2))
      succeeded(vd_stop(cx, self->sessions[self->granted - 1].any), "close a session");
  }
  if (one_in(&self->seed, 3))
    leave(cx, self);
  else
    succeeded(Tester_send_visit(cx, Tester_self(cx)), "start a visit");
}

void Tester_on_response(vd_ctx *cx, Tester *self, int64_t query, int64_t value) {
  use_smuggled_worker(cx);
  if (value == look_up(self->db, query))
    tally.right_answers++;
  if (--self->unanswered == 0 && self->granted == self->wanted)
    end_visit(cx, self);
}
