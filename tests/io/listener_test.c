/* Listeners, the files of Unix sockets, and who owns a handle. */
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "peer.h"

TestSuite(listener, .init = start);

static int try_listening(const char *address) {
  Listener_ref listener;
  OK(Listener_create(host, &listener));
  return ANSWER(Listener, listen, listener, address, Agent_as_Acceptor(spawn("other", NULL)));
}

static void expect_echo(int peer) {
  peer_send(peer, text("hello"));
  peer_expect(peer, text("hello"));
}

Test(listener, refuses_what_it_cannot_do_and_can_try_again) {
  char bound[PATH_SIZE];
  const Acceptor_ref acceptor = Agent_as_Acceptor(spawn("server", NULL));
  peer_listen("127.0.0.1:0", 1, bound);
  Listener_ref listener;
  OK(Listener_create(host, &listener));
  IS(ANSWER(Listener, listen, listener, bound, acceptor), EADDRINUSE);
  IS(ANSWER(Listener, listen, listener, "127.0.0.1", acceptor), EINVAL);
  IS(ANSWER(Listener, listen, listener, scratch("unix:", "no/socket"), acceptor), ENOENT);
  IS(ANSWER(Listener, listen, listener, "127.0.0.1:0", (Acceptor_ref){0}), VD_EINVAL);
  IS(ANSWER(Listener, listen, listener, "127.0.0.1:0", acceptor), OK);
  IS(ANSWER(Listener, listen, listener, "127.0.0.1:0", acceptor), EBUSY);
  finish();
}

Test(listener, listens_by_name) {
  char bound[PATH_SIZE];
  char named[PATH_SIZE];
  listen_at(spawn("server", start_echoing), "localhost:0", bound);
  expect_echo(peer_connect(bound));
  snprintf(named, sizeof named, "localhost%s", strrchr(bound, ':'));
  IS(try_listening(named), EADDRINUSE);
  finish();
}

Test(listener, its_sockets_outlive_it) {
  char bound[PATH_SIZE];
  const Listener_ref listener = listen_at(spawn("server", start_echoing), "127.0.0.1:0", bound);
  const int peer = peer_connect(bound);
  expect_echo(peer);
  IS(ANSWER(Listener, close, listener), OK);
  IS(try_listening(bound), OK);
  OK(vd_join(host, listener.any, PATIENTLY));
  expect_echo(peer);
  finish();
}

Test(listener, removes_its_socket_file) {
  char bound[PATH_SIZE];
  OK(chdir(scratch("", "")));
  listen_at(spawn("server", NULL), "unix:socket", bound);
  cr_assert_str_eq(bound, "unix:socket");
  OK(access("socket", F_OK));
  OK(chdir("/"));
  finish();
  cr_assert_eq(access(scratch("", "socket"), F_OK), -1);
}

Test(listener, leaves_a_file_that_replaced_its_own) {
  char bound[PATH_SIZE];
  const Listener_ref first = listen_at(spawn("first", NULL), scratch("unix:", "socket"), bound);
  OK(unlink(scratch("", "socket")));
  listen_at(spawn("second", start_echoing), scratch("unix:", "socket"), bound);
  IS(ANSWER(Listener, close, first), OK);
  expect_echo(peer_connect(bound));
  finish();
}

Test(listener, takes_over_only_a_stale_socket_file) {
  char bound[PATH_SIZE];
  const int live = peer_listen(scratch("unix:", "socket"), 1, bound);
  IS(try_listening(bound), EADDRINUSE);
  OK(fcntl(live, F_SETFL, O_NONBLOCK));
  cr_assert_eq(accept(live, NULL, NULL), -1, "the live listener was disturbed");
  peer_close(live);

  OK(symlink(scratch("", "socket"), scratch("", "link")));
  IS(try_listening(scratch("unix:", "link")), EADDRINUSE);
  OK(close(creat(scratch("", "plain"), 0600)));
  IS(try_listening(scratch("unix:", "plain")), EADDRINUSE);
  IS(try_listening(bound), OK);
  finish();
  OK(unlink(scratch("", "plain")));
  OK(unlink(scratch("", "link")));
}

Test(listener, backs_off_while_descriptors_run_out) {
  char bound[PATH_SIZE];
  listen_at(spawn("server", start_echoing), "127.0.0.1:0", bound);
  const int peer = peer_open(bound);
  struct rlimit original;
  OK(getrlimit(RLIMIT_NOFILE, &original));
  OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)peer + 1, original.rlim_max}));
  peer_dial(peer, bound);
  peer_send(peer, text("hello"));
  expect_rest();
  cr_assert_eq(recv(peer, &(char){0}, 1, MSG_DONTWAIT), -1);
  Socket_ref socket;
  OK(Socket_create(host, &socket));
  IS(ANSWER(Socket, connect, socket, bound), EMFILE);
  OK(setrlimit(RLIMIT_NOFILE, &original));
  peer_expect(peer, text("hello"));
  finish();
}

Test(listener, idle_connections_cost_no_wake_ups_and_little_memory) {
  enum { COUNT = 400 };
  char bound[PATH_SIZE];
  listen_at(spawn("server", start_echoing), "127.0.0.1:0", bound);
  expect_echo(peer_connect(bound));
  const size_t before = resident_bytes();
  for (int i = 0; i < COUNT; i++)
    expect_echo(peer_connect(bound));
  AWAIT(expect_rest() <= 0);
#ifndef __SANITIZE_ADDRESS__
  cr_assert_lt(resident_bytes(), before + (size_t)COUNT * 8192);
#endif
  (void)before;
  finish();
}

Test(listener, closes_with_its_owner_and_so_do_the_sockets) {
  char bound[PATH_SIZE];
  const Agent_ref server = spawn("server", NULL);
  listen_at(server, "127.0.0.1:0", bound);
  const int peer = peer_connect(bound);
  take_accepted(NULL);
  OK(vd_stop(host, server.any));
  OK(vd_join(host, server.any, PATIENTLY));
  IS(try_listening(bound), OK);
  peer_expect_end(peer);
  finish();
}

Test(listener, leaks_nothing_when_its_owner_stops_amid_connections) {
  for (int round = 0; round < 30; round++) {
    char bound[PATH_SIZE];
    int peers[20];
    const Agent_ref server = spawn("server", NULL);
    listen_at(server, "127.0.0.1:0", bound);
    for (size_t i = 0; i < COUNT_OF(peers); i++)
      peers[i] = peer_connect(bound);
    OK(vd_stop(host, server.any));
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
      cr_assert_neq(peer_drain(peers[i]), VD_ERRNO(EAGAIN));
      peer_close(peers[i]);
    }
  }
  finish();
}

static char fixed_address[PATH_SIZE] = "127.0.0.1:0";
static atomic_int listens;

static void note_listening(vd_ctx *cx, void *self, int status, const Listener_listen_result *result,
                           uint64_t tag) {
  OK(status);
  OK(result->error);
  snprintf(fixed_address, sizeof fixed_address, "%s", result->bound);
  listens++;
}

static void serve(vd_ctx *cx, Agent *self, int64_t value) {
  self->echoes = true;
  Listener_ref listener;
  OK(Listener_create(cx, &listener));
  OK(Listener_call_listen(cx, listener, fixed_address, Agent_as_Acceptor(Agent_self(cx)), PATIENTLY,
                          note_listening, 0));
}

Test(listener, a_restart_binds_the_same_port_at_once) {
  OK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART, .max_restarts = VD_UNLIMITED}));
  const Agent_ref server = spawn("server", serve);
  for (int round = 1; round <= 30; round++) {
    AWAIT(listens == round);
    const int peer = peer_connect(fixed_address);
    expect_echo(peer);
    OK(Agent_send_run(host, server, fail, 0));
    peer_expect_end(peer);
    peer_close(peer);
  }
  AWAIT(listens == 31);
  finish();
}

static Agent_ref child;

static void pass_to_a_child(vd_ctx *cx, Agent *self, int64_t socket) {
  OK(Agent_spawn(cx, NULL, "child", NULL, &child));
  OK(Socket_send_read(cx, (Socket_ref){{(uint64_t)socket}}, Agent_as_Reader(child)));
}

Test(listener, a_socket_moves_to_a_child_and_closes_with_it) {
  char bound[PATH_SIZE];
  const Agent_ref server = spawn("server", NULL);
  listen_at(server, "127.0.0.1:0", bound);
  const int peer = peer_connect(bound);
  run_now(server, pass_to_a_child, (int64_t)take_accepted(NULL).any.id);
  peer_send(peer, text("hello"));
  await_entry("child received hello");
  OK(vd_stop(host, child.any));
  peer_expect_end(peer);
  peer_connect(bound);
  take_accepted(NULL);
  finish();
}

Test(listener, a_socket_that_moved_outlives_its_first_owner) {
  char bound[PATH_SIZE];
  const Agent_ref server = spawn("server", NULL);
  listen_at(server, "127.0.0.1:0", bound);
  const int peer = peer_connect(bound);
  OK(Socket_send_read(host, take_accepted(NULL), Agent_as_Reader(spawn("ann", start_echoing))));
  OK(vd_stop(host, server.any));
  OK(vd_join(host, server.any, PATIENTLY));
  expect_echo(peer);
  finish();
}

Test(listener, a_socket_closes_if_its_reader_has_stopped) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  const Agent_ref gone = spawn("gone", NULL);
  OK(vd_stop(host, gone.any));
  OK(vd_join(host, gone.any, PATIENTLY));
  OK(Socket_send_read(host, socket, Agent_as_Reader(gone)));
  peer_expect_end(peer);
  finish();
}

Test(listener, serves_a_crowd_that_speaks_at_once) {
  int peers[300];
  char bound[PATH_SIZE];
  listen_at(spawn("server", start_echoing), "127.0.0.1:0", bound);
  for (size_t i = 0; i < COUNT_OF(peers); i++) {
    peers[i] = peer_connect(bound);
    expect_echo(peers[i]);
  }
  /* With both workers kept, all that follows is ready at the same poll. */
  spawn("one", block);
  spawn("other", block);
  await_entry("blocked, blocked");
  for (size_t i = 0; i < COUNT_OF(peers); i++) {
    peer_send(peers[i], pattern(i, 10));
    OK(shutdown(peers[i], SHUT_WR));
  }
  unblock();
  for (size_t i = 0; i < COUNT_OF(peers); i++) {
    peer_expect(peers[i], pattern(i, 10));
    peer_expect_end(peers[i]);
  }
  finish();
}
