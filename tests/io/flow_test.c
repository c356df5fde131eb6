/* Backpressure, peers that do not read, and output that outlives its writer. */
#include <pthread.h>
#include <sys/socket.h>

#include "peer.h"

TestSuite(flow, .init = start);

/* More than the system's buffers hold, and far more than a run may keep in memory. */
#define MUCH ((size_t)16 * MEGABYTE)
#define FLOOD ((size_t)256 * MEGABYTE)

static Socket_ref shared_socket;
static atomic_size_t written;

static void expect_flat_memory(size_t before) {
#ifndef __SANITIZE_ADDRESS__ /* which keeps what is freed */
  cr_assert_lt(resident_bytes(), before + (size_t)24 * MEGABYTE);
#endif
}

Test(flow, a_slow_reader_holds_back_the_peer) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  const Agent_ref reader = spawn("ann", start_counting);
  const size_t before = resident_bytes();
  OK(Socket_wait_read(host, socket, Agent_as_Reader(reader), PATIENTLY));
  OK(Agent_send_run(host, reader, block, 0));
  await_entry("blocked");
  const size_t sent = peer_flood(peer, FLOOD);
  cr_assert_lt(sent, FLOOD / 4);
  expect_flat_memory(before);
  unblock();
  peer_close(peer);
  await_entry("ann ended OK");
  cr_assert_eq(counted, sent);
  finish();
}

static void write_on(vd_ctx *cx, Agent *self, int64_t piece) {
  OK(Socket_send_write(cx, shared_socket, pattern(written, (size_t)piece)));
  written += (size_t)piece;
  if (written < FLOOD)
    OK(Agent_send_run(cx, Agent_self(cx), write_on, piece));
}

static void hold_back_a_writer(int64_t piece) {
  int peer;
  shared_socket = connect_pair(&peer);
  const size_t before = resident_bytes();
  OK(Socket_send_read(host, shared_socket, Agent_as_Reader(spawn("ann", NULL))));
  OK(Agent_send_run(host, spawn("writer", NULL), write_on, piece));
  AWAIT(written > MEGABYTE);
  expect_rest();
  cr_assert_lt(written, FLOOD / 4);
  peer_send(peer, text("still heard"));
  await_entry("ann received still heard");
  peer_expect_pattern(peer, 0, FLOOD);
  expect_flat_memory(before);
  finish();
}

Test(flow, a_slow_peer_holds_back_large_writes) {
  hold_back_a_writer(MEGABYTE / 4);
}

Test(flow, a_slow_peer_holds_back_small_writes) {
  hold_back_a_writer(512);
}

Test(flow, an_echo_holds_back_a_peer_that_does_not_read) {
  char bound[PATH_SIZE];
  listen_at(spawn("server", start_echoing), "127.0.0.1:0", bound);
  const size_t before = resident_bytes();
  const int peer = peer_connect(bound);
  const size_t sent = peer_flood(peer, FLOOD);
  cr_assert_lt(sent, FLOOD / 2);
  expect_rest();
  expect_flat_memory(before);
  OK(shutdown(peer, SHUT_WR));
  peer_expect_pattern(peer, 0, sent);
  peer_expect_end(peer);
  finish();
}

static void write_much(vd_ctx *cx, Agent *self, int64_t value) {
  write_pattern(cx, shared_socket, MUCH, MEGABYTE);
  written = MUCH;
}

static void fill(Agent_ref writer) {
  OK(Agent_send_run(host, writer, write_much, 0));
  AWAIT(written == MUCH);
}

Test(flow, a_peer_that_never_reads_times_out) {
  int peer;
  shared_socket = connect_pair(&peer);
  OK(Socket_send_set_timeout(host, shared_socket, VD_MILLISECONDS(100)));
  OK(Socket_send_read(host, shared_socket, Agent_as_Reader(spawn("ann", NULL))));
  const Agent_ref writer = spawn("writer", NULL);
  fill(writer);
  OK(vd_join(host, shared_socket.any, PATIENTLY));
  IS(peer_drain(peer), ECONNRESET);
  run_now(writer, start_counting, 0);
  finish();
  JOURNAL_IS("ann ended ETIMEDOUT");
}

Test(flow, a_pending_flush_gets_the_error) {
  int peer;
  shared_socket = connect_pair(&peer);
  OK(Socket_send_set_timeout(host, shared_socket, VD_MILLISECONDS(100)));
  int error = 0;
  for (size_t sent = 0; sent < FLOOD && !error; sent += 100000) {
    OK(Socket_send_write(host, shared_socket, pattern(sent, 100000)));
    error = ANSWER(Socket, flush, shared_socket);
  }
  IS(error, ETIMEDOUT);
  finish();
}

Test(flow, a_peer_that_vanishes_frees_the_writer) {
  int peer;
  shared_socket = connect_pair(&peer);
  const Agent_ref writer = spawn("writer", NULL);
  fill(writer);
  expect_rest();
  peer_vanish(peer);
  run_now(writer, start_counting, 0);
  IS(ANSWER(Socket, flush, shared_socket), ECONNRESET);
  finish();
}

Test(flow, a_steady_peer_outlasts_the_timeout) {
  int peer;
  shared_socket = connect_pair(&peer);
  OK(Socket_send_set_timeout(host, shared_socket, VD_SECONDS(1)));
  fill(spawn("writer", NULL));
  const size_t piece = MEGABYTE / 8;
  for (size_t i = 0; i < 25; i++) {
    peer_expect(peer, pattern(i * piece, piece));
    sleep_for(VD_MILLISECONDS(100));
  }
  peer_expect_pattern(peer, 25 * piece, MUCH);
  IS(ANSWER(Socket, close, shared_socket), OK);
  finish();
}

/* Takes all the output, and keeps sending input that nobody reads. */
static void *read_and_chatter(void *data) {
  const int peer = *(int *)data;
  const size_t piece = MEGABYTE / 16;
  for (size_t offset = 0; offset < MUCH; offset += piece) {
    (void)send(peer, "chatter", 7, MSG_NOSIGNAL | MSG_DONTWAIT);
    peer_expect(peer, pattern(offset, piece));
    sleep_for(VD_MICROSECONDS(200));
  }
  counted = MUCH;
  return NULL;
}

static void write_and_close(vd_ctx *cx, Agent *self, int64_t value) {
  write_much(cx, self, value);
  OK(Socket_send_close(cx, shared_socket));
}

static void write_and_stop(vd_ctx *cx, Agent *self, int64_t value) {
  OK(vd_hand_over(cx, shared_socket.any, vd_self(cx)));
  write_much(cx, self, value);
  OK(vd_stop(cx, vd_self(cx)));
}

static void deliver_everything(act *writing, bool waits) {
  int peer;
  shared_socket = connect_pair(&peer);
  spawn("writer", writing);
  AWAIT(written == MUCH);
  pthread_t thread;
  OK(pthread_create(&thread, NULL, read_and_chatter, &peer));
  if (waits)
    OK(vd_join(host, shared_socket.any, PATIENTLY));
  finish();
  OK(pthread_join(thread, NULL));
  cr_assert_eq(counted, MUCH);
}

Test(flow, a_close_sends_everything_despite_unread_input) {
  deliver_everything(write_and_close, true);
}

Test(flow, an_orphan_sends_everything_despite_unread_input) {
  deliver_everything(write_and_stop, true);
}

Test(flow, finishing_sends_everything_despite_unread_input) {
  deliver_everything(write_much, false);
}

static void *write_before_reading(void *data) {
  const int peer = *(int *)data;
  for (size_t offset = 0; offset < MUCH; offset += MEGABYTE)
    peer_send(peer, pattern(offset, MEGABYTE));
  peer_expect_pattern(peer, 0, MUCH);
  return NULL;
}

Test(flow, finishing_frees_a_peer_that_writes_before_it_reads) {
  int peer;
  shared_socket = connect_pair(&peer);
  fill(spawn("writer", NULL));
  expect_rest();
  pthread_t thread;
  OK(pthread_create(&thread, NULL, write_before_reading, &peer));
  finish();
  OK(pthread_join(thread, NULL));
}

Test(flow, the_linger_is_bounded) {
  int peer;
  const Socket_ref socket = connect_pair(&peer);
  OK(Socket_send_set_timeout(host, socket, VD_MILLISECONDS(200)));
  OK(Socket_send_write(host, socket, pattern(0, MEGABYTE / 4)));
  peer_send(peer, text("unread"));
  IS(ANSWER(Socket, close, socket), OK);
  AWAIT((send(peer, "more", 4, MSG_NOSIGNAL), vd_join(host, socket.any, 0) == 0));
  finish();
}

Test(flow, a_deadline_ends_a_finish_with_unsent_output) {
  int peer;
  shared_socket = connect_pair(&peer);
  fill(spawn("writer", NULL));
  const vd_duration since = now();
  cr_assert_eq(vd_finish_within(host, VD_MILLISECONDS(200)), VD_EXIT_INCONCLUSIVE);
  cr_assert_geq(now() - since, VD_MILLISECONDS(200));
  IS(peer_drain(peer), ECONNRESET);
}
