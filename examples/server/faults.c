/* Bugs to plant in the server. Each strikes at a point that every schedule reaches: a client
 * queries every session that it gets, and closes none until its visit is over. */
#include "faults.h"

#include <stdatomic.h>
#include <string.h>

#include "example.h"

const char *const fault_names[] = {
    [FAULT_NONE] = "none",
    [FAULT_REUSED_SESSION] = "reused-session",
    [FAULT_LOST_RESPONSE] = "lost-response",
    [FAULT_DUPLICATE_RESPONSE] = "duplicate-response",
    [FAULT_WRONG_RESPONSE] = "wrong-response",
    [FAULT_MISADDRESSED_RESPONSE] = "misaddressed-response",
    [FAULT_SMUGGLED_WORKER] = "smuggled-worker",
    NULL,
};

enum fault planted_fault;

/* Only the actor that commits the planted fault touches this. */
static bool has_struck;

/* The way around the actor laws: a worker's name, and the client that is to use it. */
static _Atomic(vd_ref) smuggled_worker;
static _Atomic(vd_ref) accomplice;

static Session_ref create_session(vd_ctx *cx, Client_ref client, Database db) {
  Session_ref session = {0};
  succeeded(Session_spawn(cx, NULL, client, db, &session), "create a session");
  return session;
}

/* The server serves its first request properly, and then confuses a later one with it. */
bool faulty_reqSess(vd_ctx *cx, Client_ref client, Database db) {
  static Client_ref first_client;
  static Session_ref first_session;
  if (planted_fault != FAULT_REUSED_SESSION && planted_fault != FAULT_MISADDRESSED_RESPONSE)
    return false;

  Session_ref session;
  if (vd_ref_is_null(first_client.any)) {
    first_client = client;
    session = first_session = create_session(cx, client, db);
  } else if (!has_struck && planted_fault == FAULT_REUSED_SESSION) {
    has_struck = true;
    session = first_session;
  } else if (!has_struck && !vd_ref_equal(client.any, first_client.any)) {
    has_struck = true;
    session = create_session(cx, first_client, db);
  } else {
    return false;
  }
  succeeded(Client_send_provSess(cx, client, session), "provide a session");
  return true;
}

static bool is_first_query_of_first_worker(vd_ctx *cx) {
  char path[32];
  if (vd_path(cx, vd_self(cx), path, sizeof path) < 0 || strcmp(path, "/server/#1/worker") != 0 ||
      has_struck)
    return false;
  has_struck = true;
  return true;
}

static void respond(vd_ctx *cx, Client_ref client, int64_t query, int64_t value) {
  succeeded(Client_send_response(cx, client, query, value), "respond");
}

bool faulty_run(vd_ctx *cx, Client_ref client, int64_t query, int64_t value) {
  if (planted_fault == FAULT_NONE || planted_fault == FAULT_REUSED_SESSION ||
      planted_fault == FAULT_MISADDRESSED_RESPONSE || !is_first_query_of_first_worker(cx))
    return false;

  if (planted_fault == FAULT_WRONG_RESPONSE) {
    respond(cx, client, query, value + 1);
  } else if (planted_fault == FAULT_DUPLICATE_RESPONSE) {
    respond(cx, client, query, value);
    respond(cx, client, query, value);
  } else if (planted_fault == FAULT_SMUGGLED_WORKER) {
    atomic_store(&smuggled_worker, vd_self(cx));
    atomic_store(&accomplice, client.any);
    respond(cx, client, query, value);
  }
  return true;
}

void use_smuggled_worker(vd_ctx *cx) {
  if (!vd_ref_equal(atomic_load(&accomplice), vd_self(cx)))
    return;
  atomic_store(&accomplice, (vd_ref){0});
  const Worker_ref worker = {atomic_load(&smuggled_worker)};
  succeeded(Worker_send_run(cx, worker, 0), "send to a worker");
}
