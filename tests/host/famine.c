/* Running out of memory in whole runs, on whichever thread: each allocation of a scenario fails in
 * turn, alone and then with all that follow. Every call may fail. None may crash or hang, and a run
 * that breaks its spec may not pass.
 *
 * Under AddressSanitizer each message is an allocation too, and a leak is an error.
 *
 * usage: famine SPEC SCENARIO [STRIDE [FIRST]]
 *        famine SPEC once|mutants DOOMED IS_LASTING
 *
 * The second is one run under a subcommand, for famine_under.sh. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/macros.h"
#include "famine.vd.h"
#include "runtime/control/nursery.h"
#include "tests/host/allocations.h"
#include "tests/remote/mesh.h"
#include "tests/stress/stress.h"

static atomic_long asked;
static atomic_long doomed = LONG_MAX; /* the number of the first allocation to fail, from 1 */
static atomic_bool is_lasting;
static atomic_bool is_spec_broken;
static bool is_under_command;

/* The command may end a run at any point, and tells nothing of most. */
static void leave_mark(const char *name) {
  (void)close(open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

static bool is_allowed(void) {
  const long number = ++asked;
  if (is_lasting ? number < doomed : number != doomed)
    return true;
  if (is_under_command && number == doomed)
    leave_mark("starved");
  errno = ENOMEM;
  return false;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
typeof(mmap) __real_mmap64, __wrap_mmap64;
void *__wrap_mmap64(void *place, size_t size, int access, int flags, int file, off_t offset) {
  return is_allowed() ? __real_mmap64(place, size, access, flags, file, offset) : MAP_FAILED;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* An answer may be lost for lack of memory, so it is awaited patiently only while there is none. */
#define BRIEFLY (doomed == LONG_MAX ? PATIENCE : VD_MILLISECONDS(asked < doomed ? 200 : 20))

/* False after a failure, which must have the famine for its excuse. */
#define TRY(call) is_fine((call), #call)

static bool is_fine(int64_t status, const char *call) {
  if (status < 0 && asked < doomed && !is_under_command) {
    (void)fprintf(stderr, "%s: %s, with no lack of memory\n", call, vd_error_name((int)status));
    CHECK(doomed != LONG_MAX && status == VD_ETIMEDOUT);
  }
  return status >= 0;
}

struct Hand {
  bool has_weighed;
};

VD_CLASS(Hand);

void Hand_init(vd_ctx *cx, Hand *self, const char *motto) {}

void Hand_on_weigh(vd_ctx *cx, Hand *self, Parcel parcel, vd_buffer moved,
                   Hand_weigh_promise promise) {
  self->has_weighed = true;
  if (!TRY(Hand_reply_weigh(cx, promise, parcel, moved)))
    free(moved.data);
}

bool Hand_later_disabled(const Hand *self, int64_t number) {
  return !self->has_weighed;
}

void Hand_on_later(vd_ctx *cx, Hand *self, int64_t number) {}

void Hand_on_trip(vd_ctx *cx, Hand *self) {
  TRY(vd_fail(cx, "as asked"));
}

struct Boss {
  int64_t heard;
};

static void note_stop(vd_ctx *cx, Boss *self, const vd_notice *notice) {
  self->heard++;
}

VD_CLASS(Boss, .stopped = note_stop);

static void weighed(vd_ctx *cx, void *self, int status, const Hand_weigh_result *result,
                    uint64_t hand) {
  if (result)
    free(result->moved.data);
  for (int i = 0; i < 2; i++)
    (void)Hand_send_trip(cx, (Hand_ref){{hand}});
}

void Boss_on_meet(vd_ctx *cx, Boss *self, Hand_ref other) {
  const Parcel parcel = {"a label of more than a few words", {(const int64_t[]){1, 2, 3}, 3}};
  TRY(vd_watch(cx, other.any));
  for (int i = 0; i < 3; i++)
    if (TRY(Hand_send_later(cx, other, i)) && i == 2)
      is_spec_broken = true;
  if (is_spec_broken && is_under_command)
    leave_mark("broken");
  const vd_buffer moved = {__real_calloc(1, 100), 100};
  if (moved.data &&
      !TRY(Hand_call_weigh(cx, other, parcel, moved, PATIENCE, weighed, other.any.id)))
    free(moved.data);
}

static void idle(void *data) {}

void Boss_on_hire(vd_ctx *cx, Boss *self) {
  Hand_ref hand;
  TRY(vd_offload(cx, idle, NULL, NULL));
  TRY(vd_supervise(cx, &(vd_policy){.on_failure = VD_RESTART, .max_restarts = 1, .backoff = 1}));
  if (!TRY(Hand_spawn(cx, "hand", "a motto", &hand)))
    return;
  TRY(vd_publish(cx, hand.any, NULL));
  TRY(Boss_after_meet(cx, Boss_self(cx), hand, 1, NULL));
}

bool Boss_heard_disabled(const Boss *self) {
  return self->heard == 0;
}

void Boss_on_heard(vd_ctx *cx, Boss *self, Boss_heard_promise promise) {
  TRY(Boss_reply_heard(cx, promise, self->heard));
  self->heard = 0;
}

void Boss_on_accepted(vd_ctx *cx, Boss *self, Listener_ref listener, Socket_ref socket,
                      const char *peer) {
  (void)Socket_send_read(cx, socket, Boss_as_Reader(Boss_self(cx)));
}

void Boss_on_received(vd_ctx *cx, Boss *self, Socket_ref socket, vd_bytes data) {}

void Boss_on_ended(vd_ctx *cx, Boss *self, Socket_ref socket, int64_t error) {
  self->heard++;
}

void Boss_on_datagram(vd_ctx *cx, Boss *self, Udp_ref socket, const char *peer, vd_bytes data) {
  self->heard++;
}

void Boss_on_signalled(vd_ctx *cx, Boss *self, int64_t number) {}

static bool hears(vd_ctx *host, Boss_ref boss) {
  return TRY(Boss_wait_heard(host, boss, BRIEFLY, &(Boss_heard_result){0}));
}

static void supervise(vd_ctx *host, Boss_ref boss) {
  if (TRY(Boss_send_hire(host, boss)))
    hears(host, boss);
}

static void stream(vd_ctx *host, Boss_ref boss) {
  static const char cargo[100000];
  Listener_ref listener;
  Socket_ref socket;
  Listener_listen_result place;
  Socket_connect_result connection;
  if (TRY(Listener_create(host, &listener)) && TRY(Socket_create(host, &socket)) &&
      TRY(Listener_wait_listen(host, listener, "127.0.0.1:0", Boss_as_Acceptor(boss), BRIEFLY,
                               &place)) &&
      TRY(place.error) &&
      TRY(Socket_wait_connect(host, socket, place.bound, BRIEFLY, &connection)) &&
      TRY(connection.error) &&
      TRY(Socket_send_write(host, socket, (vd_bytes){cargo, sizeof cargo})) &&
      TRY(Socket_send_shutdown(host, socket)))
    hears(host, boss);
}

static void send_datagram(vd_ctx *host, Boss_ref boss) {
  Udp_ref socket;
  Udp_bind_result place;
  if (TRY(Udp_create(host, &socket)) &&
      TRY(Udp_wait_bind(host, socket, "127.0.0.1:0", Boss_as_Receiver(boss), BRIEFLY, &place)) &&
      TRY(place.error) && TRY(Udp_send_send(host, socket, place.bound, (vd_bytes){"hello", 5})))
    hears(host, boss);
}

static void use_pool(vd_ctx *host) {
  File_ref file;
  Resolver_ref resolver;
  File_read_result read;
  Resolver_resolve_result found;
  if (TRY(File_create(host, &file)) && TRY(File_send_open(host, file, "notes", FileMode_Update)) &&
      TRY(File_send_write(host, file, (vd_bytes){"hello", 5})) &&
      TRY(File_send_seek(host, file, 0)) && TRY(File_wait_read(host, file, 5, BRIEFLY, &read)))
    TRY(read.error);
  if (TRY(Resolver_create(host, &resolver)) &&
      TRY(Resolver_wait_resolve(host, resolver, "127.0.0.1", BRIEFLY, &found)))
    TRY(found.error);
}

static void catch_signal(vd_ctx *host, Boss_ref boss) {
  Signals_ref signals;
  Signals_catch_result result;
  if (TRY(Signals_create(host, &signals)) &&
      TRY(Signals_wait_catch(host, signals, SIGUSR2, Boss_as_SignalHandler(boss), BRIEFLY,
                             &result)))
    TRY(result.error);
}

static void do_io(vd_ctx *host, Boss_ref boss) {
  catch_signal(host, boss);
  stream(host, boss);
  send_datagram(host, boss);
  use_pool(host);
}

static void ignore_report(const vd_report *report, void *data) {}

static int finish(vd_ctx *host) {
  const int status = vd_finish_within(host, PATIENCE);
  CHECK(status == VD_EXIT_PASS || status == VD_EXIT_VIOLATION || asked >= doomed);
  CHECK(status >= 0);
  return status;
}

static void talk(vd_ctx *host, Boss_ref boss) {
  static struct station near, far; /* The near one is in use until its host finishes. */
  near.host = host;
  Hand_ref hand;
  if (!TRY(vd_start(&(vd_config){.threads = 1, .ignore_environment = true, .report = ignore_report},
                    &far.host)))
    return;
  if (TRY(Hand_spawn(far.host, "hand", "a motto", &hand)) &&
      TRY(vd_publish(far.host, hand.any, NULL)) &&
      TRY(station_join(&far, (vd_node_options){.name = "far", .patience = VD_SECONDS(1)})) &&
      TRY(station_join(&near, (vd_node_options){.name = "near", .patience = VD_SECONDS(1)})) &&
      TRY(Hand_lookup(host, "far:/hand", &hand)) && TRY(Boss_send_meet(host, boss, hand)))
    hears(host, boss);
  finish(far.host);
}

struct scenario {
  const char *name;
  void (*play)(vd_ctx *host, Boss_ref boss);
  bool is_observed;
  uint64_t trace_last;
};

static const struct scenario scenarios[] = {
    {"supervision", supervise, false, 0}, {"observed", supervise, true, 0},
    {"flight", supervise, true, 1 << 20}, {"io", do_io, false, 0},
    {"observed-io", do_io, true, 0},      {"remote", talk, false, 0},
    {"observed-remote", talk, true, 0},
};

static void remove_traces(void) {
  glob_t traces;
  if (glob("run*.vdt", 0, NULL, &traces) != 0)
    return;
  for (size_t i = 0; i < traces.gl_pathc; i++)
    CHECK(unlink(traces.gl_pathv[i]) == 0);
  globfree(&traces);
}

static void run(const struct scenario *scenario, const char *spec) {
  const vd_config config = {.threads = 1,
                            .spec = scenario->is_observed ? spec : NULL,
                            .trace = scenario->is_observed ? "run.vdt" : NULL,
                            .trace_last = scenario->trace_last,
                            .summary = scenario->is_observed,
                            .ignore_environment = true,
                            .report = ignore_report};
  vd_ctx *host;
  Boss_ref boss;
  asked = 0;
  is_spec_broken = false;
  if (TRY(vd_start(&config, &host))) {
    if (TRY(Boss_spawn(host, "boss", &boss)))
      scenario->play(host, boss);
    if (scenario->trace_last)
      TRY(vd_save_trace(host));
    const int status = finish(host);
    CHECK(status != VD_EXIT_PASS || !scenario->is_observed || !is_spec_broken);
  }
  remove_traces();
}

static void mark_crash(int number) {
  leave_mark("crashed");
  _exit(128 + number);
}

/* A mutant is tried only once the unmutated runs have passed, so those are spared. */
static int run_under_command(const char *spec, const char *mode, long number) {
  const bool spares_survey = strcmp(mode, "mutants") == 0;
  const struct board *board = vd__nursery_board();
  const bool is_survey = board && board->plan.mutation.change == CHANGE_SURVEY;
  static const int signals[] = {SIGABRT, SIGBUS, SIGSEGV};
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    CHECK(signal(signals[i], mark_crash) != SIG_ERR);
  is_under_command = true;
  asked = 0;
  doomed = number == 0 || (is_survey && spares_survey) ? LONG_MAX : number;
  vd_ctx *host;
  Boss_ref boss = {0};
  if (vd_start(&(vd_config){.threads = 1, .spec = spec, .report = ignore_report}, &host) < 0)
    return VD_EXIT_BAD_INPUT;
  if (Boss_spawn(host, "boss", &boss) == 0 && Boss_send_hire(host, boss) == 0)
    (void)Boss_wait_heard(host, boss, PATIENCE, &(Boss_heard_result){0});
  if (strcmp(mode, "deadlock") == 0)
    (void)vd_join(host, boss.any, VD_FOREVER);
  CHECK(vd_finish(host) >= 0);
  doomed = LONG_MAX;
  /* A mutant may only pretend to send. */
  if (board && is_spec_broken && board->plan.mutation.change <= CHANGE_SURVEY)
    CHECK(board->outcome.has_violation || board->outcome.doubt != DOUBT_NONE ||
          board->outcome.stage == RUN_REFUSED);
  return 0;
}

int main(int argc, char **argv) {
  const struct scenario *scenario = scenarios;
  CHECK(argc > 2);
  if (strcmp(argv[2], "once") == 0 || strcmp(argv[2], "mutants") == 0 ||
      strcmp(argv[2], "deadlock") == 0) {
    is_lasting = argument(argc, argv, 4, 0);
    return run_under_command(argv[1], argv[2], argument(argc, argv, 3, 0));
  }
  while (strcmp(scenario->name, argv[2]) != 0)
    CHECK(++scenario < scenarios + COUNT_OF(scenarios));
  run(scenario, argv[1]);
  const long total = asked;
  CHECK(total > 0);
  for (doomed = argument(argc, argv, 4, 1); doomed <= total; doomed += argument(argc, argv, 3, 1)) {
    (void)fprintf(stderr, "allocation %ld of %ld\n", doomed, total);
    for (int i = 0; i < 2; i++) {
      is_lasting = i;
      run(scenario, argv[1]);
    }
  }
  doomed = LONG_MAX;
  return 0;
}
