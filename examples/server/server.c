/* The server component: a server, its sessions and their workers. The lines that start with
 * `if (faulty_` are where --fault plants its bugs. */
#include "database.h"
#include "example.h"
#include "faults.h"

struct Server {
  Database db;
};
VD_CLASS(Server);

void Server_init(vd_ctx *cx, Server *self, Database db) {
  self->db = db;
}

void Server_on_reqSess(vd_ctx *cx, Server *self, Client_ref client) {
  if (faulty_reqSess(cx, client, self->db))
    return;
  Session_ref session;
  if (succeeded(Session_spawn(cx, NULL, client, self->db, &session), "create a session"))
    succeeded(Client_send_provSess(cx, client, session), "provide a session");
}

struct Session {
  Client_ref client;
  Database db;
  Worker_ref worker; /* null until the first query */
};
VD_CLASS(Session);

void Session_init(vd_ctx *cx, Session *self, Client_ref client, Database db) {
  self->client = client;
  self->db = db;
}

void Session_on_perform(vd_ctx *cx, Session *self, int64_t query) {
  if (vd_ref_is_null(self->worker.any) &&
      !succeeded(Worker_spawn(cx, "worker", self->client, self->db, &self->worker),
                 "create a worker"))
    return;
  succeeded(Worker_send_run(cx, self->worker, query), "pass on a query");
}

struct Worker {
  Client_ref client;
  Database db;
};
VD_CLASS(Worker);

void Worker_init(vd_ctx *cx, Worker *self, Client_ref client, Database db) {
  self->client = client;
  self->db = db;
}

void Worker_on_run(vd_ctx *cx, Worker *self, int64_t query) {
  const int64_t value = look_up(self->db, query);
  if (faulty_run(cx, self->client, query, value))
    return;
  succeeded(Client_send_response(cx, self->client, query, value), "respond");
}
