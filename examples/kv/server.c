/* The server supervises the shards, and gives each client a connection. */
#include "server.h"

#include <signal.h>
#include <stdio.h>

#include "check.h"
#include "kv.vd.h"

struct Server {
  Shard_ref shards[MOST_SHARDS];
  size_t shard_count;
  bool allows_crash;
  Listener_ref listener;
  Server_listen_promise listening;
  int64_t signal; /* the one that asked it to end, or 0 */
};
VD_CLASS(Server);

static int start_shards(vd_ctx *cx, Server *self) {
  static const vd_policy restart = {
      .on_failure = VD_RESTART,
      .max_restarts = MOST_RESTARTS,
      .period = VD_SECONDS(10),
      .past_limit = VD_ESCALATE,
  };
  int error = vd_supervise(cx, &restart);
  for (size_t i = 0; i < self->shard_count && !error; i++) {
    char name[32];
    snprintf(name, sizeof name, "shard%zu", i);
    error = Shard_spawn(cx, name, &self->shards[i]);
  }
  /* The later children are connections, and one of those that fails just stops. */
  return error ? error : vd_supervise(cx, NULL);
}

static void on_catching(vd_ctx *cx, void *self, int status, const Signals_catch_result *result,
                        uint64_t tag) {
  check(cx, status < 0 ? status : (int)result->error);
}

static int catch_signals(vd_ctx *cx) {
  const SignalHandler_ref handler = Server_as_SignalHandler(Server_self(cx));
  Signals_ref signals;
  int error = Signals_create(cx, &signals);
  if (!error)
    error = Signals_call_catch(cx, signals, SIGTERM, handler, VD_FOREVER, on_catching, 0);
  if (!error)
    error = Signals_call_catch(cx, signals, SIGINT, handler, VD_FOREVER, on_catching, 0);
  return error;
}

void Server_init(vd_ctx *cx, Server *self, int64_t shard_count, bool allows_crash) {
  self->shard_count = (size_t)shard_count;
  self->allows_crash = allows_crash;
  if (check(cx, start_shards(cx, self)) && check(cx, catch_signals(cx)))
    check(cx, Listener_create(cx, &self->listener));
}

static void on_listening(vd_ctx *cx, void *state, int status, const Listener_listen_result *result,
                         uint64_t tag) {
  const Server *self = state;
  if (check(cx, status))
    check(cx, Server_reply_listen(cx, self->listening, result->error, result->bound));
}

void Server_on_listen(vd_ctx *cx, Server *self, const char *address,
                      Server_listen_promise promise) {
  const Acceptor_ref acceptor = Server_as_Acceptor(Server_self(cx));
  self->listening = promise;
  check(cx,
        Listener_call_listen(cx, self->listener, address, acceptor, VD_FOREVER, on_listening, 0));
}

void Server_on_accepted(vd_ctx *cx, Server *self, Listener_ref listener, Socket_ref socket,
                        const char *peer) {
  const vd_list_Shard shards = {self->shards, self->shard_count};
  Connection_ref connection;
  /* If there is no memory for this client, the others are still served. */
  if (Connection_spawn(cx, NULL, socket, shards, self->allows_crash, &connection) < 0 ||
      vd_hand_over(cx, socket.any, connection.any) < 0)
    check(cx, vd_stop(cx, socket.any));
}

void Server_on_signalled(vd_ctx *cx, Server *self, int64_t number) {
  self->signal = number;
  check(cx, vd_stop(cx, self->listener.any));
}

bool Server_serve_disabled(const Server *self) {
  return self->signal == 0;
}

void Server_on_serve(vd_ctx *cx, Server *self, Server_serve_promise promise) {
  check(cx, Server_reply_serve(cx, promise, self->signal));
}
