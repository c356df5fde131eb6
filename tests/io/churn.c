/* Clients come and go in every way, while their server restarts and blocking work runs, in two
 * runtimes at once. Whatever arrives must be right, and no descriptor may be left.
 *   churn [ROUNDS] */
#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "../stress/stress.h"
#include "churn.vd.h"

enum { CLIENTS = 8, PERIOD = 251, LARGEST = 400 * 1024, ACCEPTS_IN_A_LIFE = 40 };

static unsigned char pattern[LARGEST + PERIOD];
static char directory[] = "/tmp/vedette-churn-XXXXXX";
static char log_path[64];
static long round_count;
static atomic_long whole_echoes;

struct Server {
  int accepts;
  File_ref log;
  Udp_ref udp;
  char udp_address[64];
};
VD_CLASS(Server);

static void check_listening(vd_ctx *cx, void *self, int status,
                            const Listener_listen_result *result, uint64_t tag) {
  CHECK(status == VD_ECANCELED || (status == 0 && result->error == 0));
}

static void note_binding(vd_ctx *cx, void *state, int status, const Udp_bind_result *result,
                         uint64_t tag) {
  Server *self = state;
  CHECK(status == VD_ECANCELED || (status == 0 && result->error == 0));
  if (status == 0)
    snprintf(self->udp_address, sizeof self->udp_address, "%s", result->bound);
}

static void open_other_handles(vd_ctx *cx, Server *self) {
  const Server_ref me = Server_self(cx);
  Signals_ref signals;
  CHECK(Signals_create(cx, &signals) == 0);
  /* By default it is ignored, so it does no harm between two lives. */
  CHECK(Signals_send_catch(cx, signals, SIGWINCH, Server_as_SignalHandler(me)) == 0);
  CHECK(File_create(cx, &self->log) == 0);
  CHECK(File_send_open(cx, self->log, log_path, FileMode_Write) == 0);
  CHECK(Udp_create(cx, &self->udp) == 0);
  CHECK(Udp_call_bind(cx, self->udp, "127.0.0.1:0", Server_as_Receiver(me), VD_FOREVER,
                      note_binding, 0) == 0);
}

void Server_on_datagram(vd_ctx *cx, Server *self, Udp_ref socket, const char *peer, vd_bytes data) {
  CHECK(File_send_write(cx, self->log, data) == 0);
}

void Server_on_signalled(vd_ctx *cx, Server *self, int64_t number) {
  CHECK(number == SIGWINCH);
}

void Server_init(vd_ctx *cx, Server *self, const char *address) {
  open_other_handles(cx, self);
  Listener_ref listener;
  CHECK(Listener_create(cx, &listener) == 0);
  CHECK(Listener_call_listen(cx, listener, address, Server_as_Acceptor(Server_self(cx)), VD_FOREVER,
                             check_listening, 0) == 0);
}

void Server_on_accepted(vd_ctx *cx, Server *self, Listener_ref listener, Socket_ref socket,
                        const char *peer) {
  Echo_ref echo;
  CHECK(Echo_spawn(cx, NULL, &echo) == 0);
  CHECK(Socket_send_read(cx, socket, Echo_as_Reader(echo)) == 0);
  CHECK(Udp_send_send(cx, self->udp, self->udp_address, (vd_bytes){pattern, PERIOD}) == 0);
  if (++self->accepts == ACCEPTS_IN_A_LIFE)
    CHECK(vd_fail(cx, "its time has come") == 0);
}

struct Echo {
  bool has_ended;
};
VD_CLASS(Echo);

void Echo_on_received(vd_ctx *cx, Echo *self, Socket_ref socket, vd_bytes data) {
  CHECK(!self->has_ended && Socket_send_write(cx, socket, data) == 0);
}

void Echo_on_ended(vd_ctx *cx, Echo *self, Socket_ref socket, int64_t error) {
  CHECK(!self->has_ended && vd_stop(cx, vd_self(cx)) == 0);
  self->has_ended = true;
}

struct Client {
  char address[128];
  int64_t rounds;
  uint64_t seed;
  Socket_ref socket;
  size_t sent;
  size_t received;
  long jobs_begun;
  long jobs_done;
};

static void check_jobs(vd_ctx *cx, Client *self) {
  CHECK(self->jobs_done == self->jobs_begun);
}

VD_CLASS(Client, .fini = check_jobs);

static void work(void *data) {
  ++*(int *)data;
}

static void count_job(vd_ctx *cx, void *self, int status, void *data) {
  CHECK(status == VD_ECANCELED || *(int *)data == 1);
  ((Client *)self)->jobs_done++;
  free(data);
}

static void write_some(vd_ctx *cx, Client *self) {
  const size_t total = 1 + random_below(&self->seed, random_below(&self->seed, 4) ? 200 : LARGEST);
  for (self->sent = 0; self->sent < total;) {
    const vd_bytes data = {pattern + self->sent % PERIOD,
                           1 + random_below(&self->seed, total - self->sent)};
    CHECK(Socket_send_write(cx, self->socket, data) == 0);
    self->sent += data.size;
  }
}

/* False if the client has left the connection already. */
static bool try_round(vd_ctx *cx, Client *self) {
  int *runs = calloc(1, sizeof *runs);
  CHECK(runs && vd_offload(cx, work, count_job, runs) == 0);
  self->jobs_begun++;
  self->received = 0;
  CHECK(Socket_create(cx, &self->socket) == 0);
  CHECK(Socket_send_connect(cx, self->socket, self->address) == 0);
  CHECK(Socket_send_read(cx, self->socket, Client_as_Reader(Client_self(cx))) == 0);
  write_some(cx, self);
  const uint64_t fate = random_below(&self->seed, 8);
  if (fate == 0)
    CHECK(vd_stop(cx, self->socket.any) == 0);
  else if (fate == 1)
    CHECK(Socket_send_close(cx, self->socket) == 0);
  else
    CHECK(Socket_send_shutdown(cx, self->socket) == 0);
  return fate > 1;
}

static void go_on(vd_ctx *cx, Client *self) {
  while (self->rounds-- > 0) {
    if (try_round(cx, self))
      return;
  }
  CHECK(vd_stop(cx, vd_self(cx)) == 0);
}

void Client_init(vd_ctx *cx, Client *self, const char *address, int64_t rounds, int64_t seed) {
  *self = (Client){.rounds = rounds, .seed = (uint64_t)seed};
  snprintf(self->address, sizeof self->address, "%s", address);
  go_on(cx, self);
}

void Client_on_received(vd_ctx *cx, Client *self, Socket_ref socket, vd_bytes data) {
  if (!vd_ref_equal(socket.any, self->socket.any))
    return;
  CHECK(self->received + data.size <= self->sent);
  CHECK(memcmp(data.data, pattern + self->received % PERIOD, data.size) == 0);
  self->received += data.size;
  if (random_below(&self->seed, 4) == 0) {
    CHECK(Socket_send_pause(cx, socket) == 0);
    CHECK(Socket_send_read(cx, socket, Client_as_Reader(Client_self(cx))) == 0);
  }
}

void Client_on_ended(vd_ctx *cx, Client *self, Socket_ref socket, int64_t error) {
  if (!vd_ref_equal(socket.any, self->socket.any))
    return;
  CHECK(error != VD_ERRNO(ETIMEDOUT));
  /* A round that found the server between two lives does not count. */
  self->rounds += error == VD_ERRNO(ENOENT) || error == VD_ERRNO(ECONNREFUSED);
  whole_echoes += self->received == self->sent;
  CHECK(Socket_send_close(cx, socket) == 0);
  go_on(cx, self);
}

static void *run(void *name) {
  char address[128];
  snprintf(address, sizeof address, "unix:%s/%s", directory, (const char *)name);
  vd_ctx *host;
  Client_ref clients[CLIENTS];
  CHECK(vd_start(&(vd_config){.threads = 3}, &host) == 0);
  CHECK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART, .max_restarts = VD_UNLIMITED}) ==
        0);
  CHECK(Server_spawn(host, "server", address, NULL) == 0);
  while (access(address + strlen("unix:"), F_OK) != 0)
    usleep(1000);
  for (int i = 0; i < CLIENTS; i++)
    CHECK(Client_spawn(host, NULL, address, round_count, i, &clients[i]) == 0);
  for (int i = 0; i < CLIENTS; i++) {
    while (vd_join(host, clients[i].any, VD_MILLISECONDS(2)) == VD_ETIMEDOUT)
      CHECK(raise(SIGWINCH) == 0);
  }
  CHECK(vd_finish(host) == VD_EXIT_PASS);
  return NULL;
}

static int open_descriptors(void) {
  DIR *listing = opendir("/proc/self/fd");
  CHECK(listing);
  int count = 0;
  while (readdir(listing))
    count++;
  closedir(listing);
  return count;
}

int main(int argc, char **argv) {
  for (size_t i = 0; i < sizeof pattern; i++)
    pattern[i] = (unsigned char)(i % PERIOD);
  CHECK(mkdtemp(directory));
  snprintf(log_path, sizeof log_path, "%s/log", directory);
  /* libuv keeps a pipe for the process from its first loop on. */
  run("first");
  const int descriptors = open_descriptors();

  round_count = argument(argc, argv, 1, 300);
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, run, "one") == 0);
  run("other");
  CHECK(pthread_join(thread, NULL) == 0);
  printf("%ld whole echoes\n", (long)whole_echoes);
  CHECK(whole_echoes > 0);
  CHECK(open_descriptors() == descriptors);
  CHECK(unlink(log_path) == 0 && rmdir(directory) == 0);
  return 0;
}
