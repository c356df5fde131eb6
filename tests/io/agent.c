/* What the tests of I/O share. */
#include "agent.h"

#include <dirent.h>
#include <ftw.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <uv.h>

#include "peer.h"

enum { PATTERN_PERIOD = 251, MOST_ACCEPTED = 4096 };

vd_ctx *host;
atomic_size_t counted;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char entries[64 * 1024];
static struct {
  Socket_ref socket;
  char peer[PATH_SIZE];
} accepted[MOST_ACCEPTED];
static atomic_size_t accepted_count;
static atomic_bool is_unblocked;
static unsigned char pattern_bytes[MEGABYTE + PATTERN_PERIOD];
static char directory[] = "/tmp/vedette-io-XXXXXX";
static int descriptors_at_start;
static bool is_manual;

VD_CLASS(Agent);

void Agent_init(vd_ctx *cx, Agent *self, const char *label, void *action) {
  snprintf(self->label, sizeof self->label, "%s", label);
  if (action)
    Agent_on_run(cx, self, action, 0);
}

void Agent_on_run(vd_ctx *cx, Agent *self, void *action, int64_t value) {
  ((act *)action)(cx, self, value);
}

void Agent_on_accepted(vd_ctx *cx, Agent *self, Listener_ref listener, Socket_ref socket,
                       const char *peer) {
  if (self->echoes)
    OK(Socket_send_read(cx, socket, Agent_as_Reader(Agent_self(cx))));
  pthread_mutex_lock(&lock);
  if (accepted_count < MOST_ACCEPTED) {
    accepted[accepted_count].socket = socket;
    snprintf(accepted[accepted_count].peer, PATH_SIZE, "%s", peer);
    accepted_count++;
  }
  pthread_mutex_unlock(&lock);
}

void Agent_on_received(vd_ctx *cx, Agent *self, Socket_ref socket, vd_bytes data) {
  if (self->echoes)
    OK(Socket_send_write(cx, socket, data));
  else if (!self->counts)
    record("%s received %.*s", self->label, (int)data.size, (const char *)data.data);
  else if (memcmp(data.data, pattern(counted, data.size).data, data.size) == 0)
    counted += data.size;
  else
    record("%s received a slip", self->label);
}

void Agent_on_ended(vd_ctx *cx, Agent *self, Socket_ref socket, int64_t error) {
  if (self->echoes)
    OK(Socket_send_close(cx, socket));
  else
    record("%s ended %s", self->label, vd_error_name((int)error));
}

void Agent_on_datagram(vd_ctx *cx, Agent *self, Udp_ref socket, const char *peer, vd_bytes data) {
  if (self->echoes)
    OK(Udp_send_send(cx, socket, peer, data));
  else if (self->counts)
    counted += data.size;
  else
    record("%s took '%.*s' from %s", self->label, (int)data.size, (const char *)data.data, peer);
}

void Agent_on_signalled(vd_ctx *cx, Agent *self, int64_t number) {
  record("%s caught %s", self->label, number == SIGUSR1 ? "USR1" : "another");
}

void start_echoing(vd_ctx *cx, Agent *self, int64_t value) {
  self->echoes = true;
}

void start_counting(vd_ctx *cx, Agent *self, int64_t value) {
  self->counts = true;
}

void fail(vd_ctx *cx, Agent *self, int64_t value) {
  OK(vd_fail(cx, "asked to"));
}

void block(vd_ctx *cx, Agent *self, int64_t value) {
  record("blocked");
  while (!is_unblocked)
    sleep_for(VD_MILLISECONDS(1));
}

void unblock(void) {
  is_unblocked = true;
}

void record(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char entry[1024];
  vsnprintf(entry, sizeof entry, format, arguments);
  va_end(arguments);
  pthread_mutex_lock(&lock);
  const size_t length = strlen(entries);
  snprintf(entries + length, sizeof entries - length, "%s%s", length ? ", " : "", entry);
  pthread_mutex_unlock(&lock);
}

const char *journal(void) {
  static char copy[sizeof entries];
  pthread_mutex_lock(&lock);
  memcpy(copy, entries, strlen(entries) + 1);
  pthread_mutex_unlock(&lock);
  return copy;
}

void await_entry(const char *entry) {
  for (const vd_duration since = now(); !strstr(journal(), entry); pass_time())
    cr_assert_lt(now() - since, PATIENTLY, "no \"%s\" in \"%s\"", entry, journal());
}

static void record_violation(const vd_report *report, void *data) {
  if (report->spec)
    record("%s", report->message);
}

void start_with(vd_config config) {
  for (size_t i = 0; i < sizeof pattern_bytes; i++)
    pattern_bytes[i] = (unsigned char)(i % PATTERN_PERIOD);
  /* libuv keeps a pipe for the process from its first loop on. */
  uv_loop_t loop;
  cr_assert(uv_loop_init(&loop) == 0 && uv_loop_close(&loop) == 0);
  descriptors_at_start = open_descriptors();
  is_manual = config.manual;
  config.ignore_environment = true;
  config.report = record_violation;
  OK(vd_start(&config, &host));
}

void start(void) {
  start_with((vd_config){.threads = 2});
}

void finish(void) {
  cr_assert_eq(vd_finish(host), VD_EXIT_PASS, "%s", journal());
  is_manual = false;
  cr_assert_eq(open_descriptors() - peer_count(), descriptors_at_start);
}

Agent_ref spawn(const char *label, act *at_init) {
  Agent_ref agent;
  OK(Agent_spawn(host, NULL, label, at_init, &agent));
  return agent;
}

void run_now(Agent_ref agent, act *action, int64_t value) {
  OK(Agent_wait_run(host, agent, action, value, PATIENTLY));
}

Socket_ref take_accepted(char peer[PATH_SIZE]) {
  static size_t taken;
  AWAIT(accepted_count > taken);
  if (peer)
    memcpy(peer, accepted[taken].peer, PATH_SIZE);
  return accepted[taken++].socket;
}

Listener_ref listen_at(Agent_ref agent, const char *address, char bound[PATH_SIZE]) {
  Listener_ref listener;
  Listener_listen_result result;
  OK(Listener_create(host, &listener));
  OK(Listener_wait_listen(host, listener, address, Agent_as_Acceptor(agent), PATIENTLY, &result));
  IS(result.error, OK);
  snprintf(bound, PATH_SIZE, "%s", result.bound);
  return listener;
}

Socket_ref connect_pair(int *peer) {
  char address[PATH_SIZE];
  const int listening = peer_listen("127.0.0.1:0", 1, address);
  Socket_ref socket;
  OK(Socket_create(host, &socket));
  IS(ANSWER(Socket, connect, socket, address), OK);
  *peer = peer_accept(listening);
  peer_close(listening);
  return socket;
}

vd_bytes pattern(size_t offset, size_t size) {
  return (vd_bytes){pattern_bytes + offset % PATTERN_PERIOD, size};
}

void write_pattern(vd_ctx *cx, Socket_ref socket, size_t total, size_t piece) {
  for (size_t offset = 0; offset < total; offset += piece)
    OK(Socket_send_write(cx, socket, pattern(offset, MIN(piece, total - offset))));
}

vd_bytes text(const char *string) {
  return (vd_bytes){string, strlen(string)};
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  return remove(path);
}

static void remove_scratch(void) {
  (void)nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *scratch(const char *prefix, const char *name) {
  static char paths[8][PATH_SIZE];
  static size_t count;
  if (count == 0)
    cr_assert(mkdtemp(directory) && atexit(remove_scratch) == 0);
  char *path = paths[count++ % COUNT_OF(paths)];
  snprintf(path, PATH_SIZE, "%s%s/%s", prefix, directory, name);
  return path;
}

void pass_time(void) {
  sleep_for(VD_MICROSECONDS(200));
  if (is_manual)
    OK(vd_run_until_idle(host));
}

int open_descriptors(void) {
  DIR *listing = opendir("/proc/self/fd");
  cr_assert_not_null(listing);
  int count = 0;
  while (readdir(listing))
    count++;
  closedir(listing);
  return count;
}

long expect_rest(void) {
  for (const vd_duration since = now();;) {
    const clock_t time_before = clock();
    const long wake_ups_before = wake_ups();
    sleep_for(VD_MILLISECONDS(200));
    /* One of them is this thread's. */
    if (clock() - time_before < CLOCKS_PER_SEC / 200)
      return wake_ups() - wake_ups_before - 1;
    cr_assert_lt(now() - since, PATIENTLY, "the runtime never came to rest");
  }
}
