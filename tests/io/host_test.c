/* I/O in a manual runtime, in several at once, and under the monitor. */
#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "peer.h"

static void start_manual(void) {
  signal(SIGPIPE, SIG_DFL);
  start_with((vd_config){.manual = true});
}

TestSuite(manual, .init = start_manual);

Test(manual, serves_only_when_it_is_run) {
  char bound[PATH_SIZE];
  char byte;
  listen_at(spawn("server", start_echoing), "localhost:0", bound);
  const int peer = peer_connect(bound);
  peer_send(peer, text("!"));
  sleep_for(VD_MILLISECONDS(20));
  cr_assert_eq(recv(peer, &byte, 1, MSG_DONTWAIT), -1);
  AWAIT(recv(peer, &byte, 1, MSG_DONTWAIT) == 1);
  cr_assert_eq(byte, '!');
  finish();
}

Test(manual, a_write_to_a_closed_peer_raises_no_signal) {
  char bound[PATH_SIZE];
  listen_at(spawn("server", NULL), scratch("unix:", "socket"), bound);
  peer_close(peer_connect(bound));
  const Socket_ref socket = take_accepted(NULL);
  OK(Socket_send_write(host, socket, text("unheard")));
  IS(ANSWER(Socket, flush, socket), EPIPE);
  finish();
}

static Socket_ref overfill(void) {
  char bound[PATH_SIZE];
  const Agent_ref agent = spawn("ann", NULL);
  listen_at(agent, scratch("unix:", "socket"), bound);
  peer_connect(bound);
  const Socket_ref socket = take_accepted(NULL);
  OK(Socket_send_read(host, socket, Agent_as_Reader(agent)));
  OK(Socket_send_write(host, socket, pattern(0, MEGABYTE)));
  OK(vd_run_until_idle(host));
  return socket;
}

Test(manual, timeouts_follow_virtual_time) {
  overfill();
  OK(vd_advance(host, VD_SECONDS(29)));
  JOURNAL_IS("");
  OK(vd_advance(host, VD_SECONDS(1)));
  JOURNAL_IS("ann ended ETIMEDOUT");
  finish();
}

Test(manual, finishes_though_a_peer_never_reads) {
  overfill();
  finish();
}

/* It does not use `start`, since this must be the process's first libuv loop. */
Test(first_loop, too_few_descriptors_are_an_error) {
  OK(vd_start(&(vd_config){.threads = 1, .ignore_environment = true}, &host));
  File_ref file;
  OK(File_create(host, &file));
  const int before = open_descriptors();
  const int lowest = dup(STDERR_FILENO);
  OK(close(lowest));
  struct rlimit original;
  OK(getrlimit(RLIMIT_NOFILE, &original));
  for (int spare = 0; spare < 6; spare++) {
    OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)(lowest + spare), original.rlim_max}));
    const int error = ANSWER(File, open, file, "/dev/null", FileMode_Read);
    OK(setrlimit(RLIMIT_NOFILE, &original));
    IS(error, EMFILE);
    cr_assert_eq(open_descriptors(), before);
  }
  IS(ANSWER(File, open, file, "/dev/null", FileMode_Read), OK);
  cr_assert_eq(vd_finish(host), VD_EXIT_PASS);
}

static bool blocks_interrupts(const char *thread) {
  char line[512];
  snprintf(line, sizeof line, "/proc/self/task/%s/status", thread);
  FILE *status = fopen(line, "r");
  cr_assert_not_null(status);
  unsigned long long mask = 0;
  while (fgets(line, sizeof line, status)) {
    if (strncmp(line, "SigBlk:", 7) == 0)
      mask = strtoull(line + 7, NULL, 16);
  }
  fclose(status);
  return mask >> (SIGINT - 1) & 1;
}

static int threads_taking_interrupts(void) {
  DIR *threads = opendir("/proc/self/task");
  cr_assert_not_null(threads);
  int count = 0;
  for (const struct dirent *entry; (entry = readdir(threads));)
    count += entry->d_name[0] != '.' && !blocks_interrupts(entry->d_name);
  closedir(threads);
  return count;
}

Test(manual, the_pool_takes_no_signals) {
  const int before = threads_taking_interrupts();
  File_ref file;
  OK(File_create(host, &file));
  IS(ANSWER(File, open, file, scratch("", "file"), FileMode_Write), OK);
  cr_assert_eq(threads_taking_interrupts(), before);
  finish();
}

Test(runtimes, talk_to_each_other_and_finish_apart) {
  start();
  char bound[PATH_SIZE];
  listen_at(spawn("server", start_echoing), "127.0.0.1:0", bound);
  for (size_t round = 0; round < 10; round++) {
    vd_ctx *other;
    Agent_ref client;
    Socket_ref socket;
    counted = 0;
    OK(vd_start(&(vd_config){.threads = 1, .ignore_environment = true}, &other));
    OK(Agent_spawn(other, NULL, "client", start_counting, &client));
    OK(Socket_create(other, &socket));
    OK(Socket_send_connect(other, socket, bound));
    OK(Socket_send_read(other, socket, Agent_as_Reader(client)));
    write_pattern(other, socket, MEGABYTE, 10000);
    AWAIT(counted == MEGABYTE);
    cr_assert_eq(vd_finish(other), VD_EXIT_PASS);
  }
  finish();
}

/* The exit status of `vedette check`, whose output goes to the journal. */
static int check_trace(void) {
  char line[1024];
  snprintf(line, sizeof line, "'%s' check '%s' '%s' 2>&1", VEDETTE_COMMAND, ANSWERS_SPEC,
           scratch("", "run.vdt"));
  FILE *output = popen(line, "r"); /* NOLINT(cert-env33-c): the paths are the test's own. */
  cr_assert_not_null(output);
  while (fgets(line, sizeof line, output))
    record("offline: %s", line);
  return WEXITSTATUS(pclose(output));
}

static void serve_observed(act *behaviour, const char *file_name, int verdict) {
  start_with((vd_config){.threads = 2, .spec = ANSWERS_SPEC, .trace = scratch("", "run.vdt")});
  char bound[PATH_SIZE];
  listen_at(spawn("server", NULL), "127.0.0.1:0", bound);
  const int peer = peer_connect(bound);
  OK(Socket_send_read(host, take_accepted(NULL), Agent_as_Reader(spawn("ann", behaviour))));
  peer_send(peer, text("hello"));
  if (behaviour == start_echoing)
    peer_expect(peer, text("hello"));
  else
    await_entry("ann received hello");
  File_ref file;
  OK(File_create(host, &file));
  OK(File_send_open(host, file, scratch("", file_name), FileMode_Write));
  cr_assert_eq(vd_finish(host), verdict, "%s", journal());
  const int offline = check_trace();
  cr_assert_eq(offline, verdict, "%s", journal());
}

Test(observed, a_correct_server_passes_live_and_offline) {
  serve_observed(start_echoing, "file", VD_EXIT_PASS);
}

Test(observed, a_missing_answer_is_flagged_live_and_offline) {
  serve_observed(NULL, "file", VD_EXIT_VIOLATION);
  cr_assert(strstr(journal(), "violation of Echoes"), "%s", journal());
}

Test(observed, a_reply_is_seen_live_and_offline) {
  serve_observed(start_echoing, "missing/file", VD_EXIT_VIOLATION);
  cr_assert(strstr(journal(), "violation of OpensSucceed"), "%s", journal());
}
