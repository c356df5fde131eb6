/* Each message of a Socket, in the right state and the wrong one. */
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "peer.h"

TestSuite(socket, .init = start);

static Socket_ref create(void) {
  Socket_ref socket;
  OK(Socket_create(host, &socket));
  return socket;
}

static void read_as(Socket_ref socket, const char *label) {
  OK(Socket_send_read(host, socket, Agent_as_Reader(spawn(label, NULL))));
}

static void await_stop(Socket_ref socket) {
  OK(vd_join(host, socket.any, PATIENTLY));
}

Test(socket, reads_writes_and_closes) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  read_as(socket, "ann");
  peer_send(peer, text("ping"));
  await_entry("ann received ping");
  OK(Socket_send_write(host, socket, text("")));
  OK(Socket_send_write(host, socket, text("pong")));
  IS(ANSWER(Socket, flush, socket), OK);
  peer_expect(peer, text("pong"));
  IS(ANSWER(Socket, close, socket), OK);
  peer_expect_end(peer);
  await_stop(socket);
  finish();
  JOURNAL_IS("ann received ping");
}

static void talk_to_itself(const char *address, const char *peer_prefix) {
  char bound[PATH_SIZE];
  char peer[PATH_SIZE];
  listen_at(spawn("server", start_echoing), address, bound);
  const Socket_ref socket = create();
  OK(Socket_send_connect(host, socket, bound));
  read_as(socket, "ann");
  OK(Socket_send_write(host, socket, text("hello")));
  OK(Socket_send_shutdown(host, socket));
  await_entry("ann ended");
  take_accepted(peer);
  cr_assert(strncmp(peer, peer_prefix, strlen(peer_prefix)) == 0, "%s", peer);
  finish();
  JOURNAL_IS("ann received hello, ann ended OK");
}

Test(socket, later_requests_wait_for_a_connect) {
  talk_to_itself("127.0.0.1:0", "127.0.0.1:");
}

Test(socket, works_over_ipv6) {
  if (!has_ipv6())
    cr_skip_test("no IPv6");
  talk_to_itself("[::1]:0", "[::1]:");
}

Test(socket, works_over_unix_sockets) {
  talk_to_itself(scratch("unix:", "socket"), "unix:");
}

Test(socket, connects_by_name) {
  char bound[PATH_SIZE];
  char named[PATH_SIZE];
  const int listening = peer_listen("127.0.0.1:0", 1, bound);
  snprintf(named, sizeof named, "localhost%s", strchr(bound, ':'));
  const Socket_ref socket = create();
  OK(Socket_send_connect(host, socket, named));
  OK(Socket_send_write(host, socket, text("hello")));
  peer_expect(peer_accept(listening), text("hello"));
  finish();
}

Test(socket, refuses_malformed_addresses) {
  static const char *const addresses[] = {
      "",
      "127.0.0.1",
      "127.0.0.1:",
      ":80",
      "127.0.0.1:65536",
      "127.0.0.1:-1",
      "[]:80",
      "::1:80",
      "[::1:80",
      "[::1]",
      "unix:",
      "127.0.0.1:80x",
      "[nothing]:80",
      "]:80",
      "127.0.0.1:99999999999999999999999",
  };
  for (size_t i = 0; i < COUNT_OF(addresses); i++)
    cr_assert_eq(ANSWER(Socket, connect, create(), addresses[i]), VD_ERRNO(EINVAL), "%s",
                 addresses[i]);
  char text[512];
  snprintf(text, sizeof text, "unix:%0200d", 0);
  IS(ANSWER(Socket, connect, create(), text), ENAMETOOLONG);
  snprintf(text, sizeof text, "%0300d:80", 0);
  IS(ANSWER(Socket, connect, create(), text), ENAMETOOLONG);
  finish();
}

Test(socket, stops_after_a_refused_connect) {
  char bound[PATH_SIZE];
  peer_bind("127.0.0.1:0", bound);
  const Socket_ref socket = create();
  IS(ANSWER(Socket, connect, socket, bound), ECONNREFUSED);
  await_stop(socket);
  IS(ANSWER(Socket, connect, create(), scratch("unix:", "missing")), ENOENT);
  finish();
}

Test(socket, keeps_an_error_until_somebody_hears_it) {
  const Socket_ref sockets[] = {create(), create(), create()};
  for (size_t i = 0; i < COUNT_OF(sockets); i++) {
    OK(Socket_send_connect(host, sockets[i], scratch("unix:", "missing")));
    OK(Socket_wait_write(host, sockets[i], text("lost"), PATIENTLY));
  }
  read_as(sockets[0], "ann");
  IS(ANSWER(Socket, flush, sockets[1]), ENOENT);
  IS(ANSWER(Socket, close, sockets[2]), ENOENT);
  for (size_t i = 0; i < COUNT_OF(sockets); i++)
    await_stop(sockets[i]);
  finish();
  JOURNAL_IS("ann ended ENOENT");
}

static void time_out_connecting(const char *address) {
  /* With its backlog full, a listener takes no more. */
  char bound[PATH_SIZE];
  const int listening = peer_listen(address, 0, bound);
  peer_connect(bound);
  const Socket_ref hasty = create();
  OK(Socket_send_set_timeout(host, hasty, VD_MILLISECONDS(100)));
  const vd_duration since = now();
  IS(ANSWER(Socket, connect, hasty, bound), ETIMEDOUT);
  cr_assert_geq(now() - since, VD_MILLISECONDS(100));

  const Socket_ref patient = create();
  OK(Socket_send_set_timeout(host, patient, 0));
  OK(Socket_send_connect(host, patient, bound));
  sleep_for(VD_MILLISECONDS(30));
  peer_accept(listening);
  IS(ANSWER(Socket, flush, patient), OK);
  finish();
}

Test(socket, a_connect_times_out) {
  time_out_connecting("127.0.0.1:0");
}

Test(socket, a_unix_connect_waits_for_room) {
  time_out_connecting(scratch("unix:", "socket"));
}

Test(socket, can_be_stopped_while_it_connects) {
  char bound[PATH_SIZE];
  char named[PATH_SIZE];
  peer_listen("127.0.0.1:0", 0, bound);
  peer_connect(bound);
  snprintf(named, sizeof named, "localhost%s", strchr(bound, ':'));
  for (int i = 0; i < 50; i++) {
    const Socket_ref socket = create();
    OK(Socket_send_connect(host, socket, i % 2 ? bound : named));
    sleep_for(i * VD_MICROSECONDS(10));
    OK(vd_stop(host, socket.any));
    await_stop(socket);
  }
  finish();
}

Test(socket, refuses_requests_before_a_connect) {
  IS(ANSWER(Socket, flush, create()), ENOTCONN);
  IS(ANSWER(Socket, close, create()), OK);
  Socket_ref socket = create();
  OK(Socket_send_pause(host, socket));
  OK(Socket_send_write(host, socket, text("early")));
  IS(ANSWER(Socket, close, socket), ENOTCONN);
  socket = create();
  OK(Socket_send_shutdown(host, socket));
  IS(ANSWER(Socket, close, socket), ENOTCONN);
  read_as(create(), "ann");
  await_entry("ann ended ENOTCONN");
  finish();
}

Test(socket, refuses_a_second_connect_and_goes_on) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  IS(ANSWER(Socket, connect, socket, scratch("unix:", "missing")), EISCONN);
  OK(Socket_send_write(host, socket, text("still")));
  peer_expect(peer, text("still"));
  finish();
}

Test(socket, is_lost_to_a_null_reader) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  OK(Socket_send_read(host, socket, (Reader_ref){0}));
  IS(ANSWER(Socket, flush, socket), VD_EINVAL);
  finish();
}

Test(socket, refuses_requests_after_a_close) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  /* More than the peer's buffer, and less than the system takes, so that it lingers. */
  write_pattern(host, socket, MEGABYTE / 4, MEGABYTE);
  IS(ANSWER(Socket, close, socket), OK);
  OK(Socket_send_write(host, socket, text("late")));
  const int error = ANSWER(Socket, flush, socket);
  cr_assert(error == VD_ERRNO(EBADF) || error == VD_EDEAD);
  peer_expect_pattern(peer, 0, MEGABYTE / 4);
  peer_expect_end(peer);
  finish();
}

Test(socket, pauses_and_resumes) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  const Reader_ref reader = Agent_as_Reader(spawn("ann", NULL));
  OK(Socket_send_read(host, socket, reader));
  OK(Socket_wait_pause(host, socket, PATIENTLY));
  peer_send(peer, text("later"));
  peer_close(peer);
  expect_rest();
  JOURNAL_IS("");
  OK(Socket_send_read(host, socket, reader));
  await_entry("ann received later, ann ended OK");
  finish();
}

Test(socket, writes_after_the_input_ends_and_tells_each_reader_once) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  const Reader_ref reader = Agent_as_Reader(spawn("ann", NULL));
  OK(shutdown(peer, SHUT_WR));
  OK(Socket_send_read(host, socket, reader));
  await_entry("ann ended OK");
  OK(Socket_send_read(host, socket, reader));
  OK(Socket_send_write(host, socket, text("answer")));
  peer_expect(peer, text("answer"));
  expect_rest();
  read_as(socket, "bob");
  await_entry("bob ended OK");
  finish();
  JOURNAL_IS("ann ended OK, bob ended OK");
}

Test(socket, a_write_after_a_shutdown_fails_and_spares_earlier_ones) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  OK(Socket_send_write(host, socket, text("early")));
  OK(Socket_send_shutdown(host, socket));
  OK(Socket_send_write(host, socket, text("late")));
  IS(ANSWER(Socket, flush, socket), EPIPE);
  peer_expect(peer, text("early"));
  peer_expect_end(peer);
  finish();
}

Test(socket, tells_its_reader_of_a_peer_that_vanishes) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  read_as(socket, "ann");
  peer_send(peer, text("bye"));
  await_entry("ann received bye");
  peer_vanish(peer);
  await_stop(socket);
  finish();
  JOURNAL_IS("ann received bye, ann ended ECONNRESET");
}

Test(socket, rests_while_paused_on_a_broken_connection) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  peer_send(peer, text("last words"));
  peer_vanish(peer);
  expect_rest();
  read_as(socket, "ann");
  await_stop(socket);
  finish();
  JOURNAL_IS("ann received last words, ann ended ECONNRESET");
}

Test(socket, many_small_writes_keep_their_order) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  write_pattern(host, socket, 100000, 7);
  peer_expect_pattern(peer, 0, 100000);
  finish();
}

Test(socket, descriptors_are_not_inherited_and_do_not_delay) {
  char bound[PATH_SIZE];
  listen_at(spawn("server", NULL), "127.0.0.1:0", bound);
  IS(ANSWER(Socket, connect, create(), bound), OK);
  take_accepted(NULL);
  int count = 0;
  for (int descriptor = 0; descriptor < 256; descriptor++) {
    int value;
    if (getsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &value, &(socklen_t){sizeof value}) == 0)
      count += value && fcntl(descriptor, F_GETFD) & FD_CLOEXEC;
  }
  cr_assert_eq(count, 3);
  finish();
}

Test(socket, errors_have_names_and_descriptions) {
  cr_assert_str_eq(vd_strerror(VD_ERRNO(ECONNREFUSED)), "connection refused");
  IS(VD_ERRNO(EDQUOT), EDQUOT);
  IS(VD_EAI_NONAME, EAI_NONAME);
  IS(VD_ETIMEDOUT, VD_ETIMEDOUT);
  static const int unknown[] = {1, VD_ERRNO(0), VD_ERRNO(999), INT32_MIN, INT32_MAX};
  for (size_t i = 0; i < COUNT_OF(unknown); i++)
    cr_assert_str_eq(vd_strerror(unknown[i]), "unknown error");
  finish();
}
