/* Scenes whose outcomes under every schedule are known. */
#include <poll.h>
#include <pthread.h>

#include "tests/explore/scenes.h"

static int64_t shown;

struct Screen {
  bool unused;
};
VD_CLASS(Screen, .hosted = true);

void Screen_on_total(vd_ctx *cx, Screen *self, Sink_total_promise promise) {
  MUST(Sink_reply_total(cx, promise, shown));
}

void Screen_on_digit(vd_ctx *cx, Screen *self, int64_t value) {
  shown = shown * 10 + value;
}

struct Echo {
  bool unused;
};
VD_CLASS(Echo);

void Echo_on_accepted(vd_ctx *cx, Echo *self, Listener_ref listener, Socket_ref socket,
                      const char *peer) {
  MUST(Socket_send_read(cx, socket, Echo_as_Reader(Echo_self(cx))));
}

void Echo_on_received(vd_ctx *cx, Echo *self, Socket_ref socket, vd_bytes data) {
  MUST(vd_stop(cx, vd_self(cx)));
}

void Echo_on_ended(vd_ctx *cx, Echo *self, Socket_ref socket, int64_t error) {}

struct Stopwatch {
  bool was_read;
};
VD_CLASS(Stopwatch);

static bool was_pressed_early;

void Stopwatch_on_plan(vd_ctx *cx, Stopwatch *self, Stopwatch_ref target, int64_t delay) {
  MUST(Stopwatch_after_press(cx, target, delay, NULL));
}

void Stopwatch_on_read(vd_ctx *cx, Stopwatch *self) {
  self->was_read = true;
}

void Stopwatch_on_press(vd_ctx *cx, Stopwatch *self) {
  was_pressed_early |= self->was_read && vd_now(cx) < VD_MILLISECONDS(1);
}

static void join_all(vd_ctx *cx, const vd_ref *actors, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    MUST(vd_join(cx, actors[i], VD_FOREVER));
}

static int64_t crossed(vd_ctx *cx) {
  const Sink_ref x = new_tally(cx);
  const Sink_ref y = new_tally(cx);
  vd_ref senders[2];
  senders[0] = pass(cx, 1, x, y);
  senders[1] = pass(cx, 2, y, x);
  join_all(cx, senders, 2);
  const int64_t at_x = total_of(cx, x);
  return at_x * 100 + total_of(cx, y);
}

static int64_t crowd(vd_ctx *cx) {
  const Sink_ref tally = new_tally(cx);
  vd_ref senders[9];
  for (int64_t i = 0; i < number; i++)
    senders[i] = pass(cx, i + 1, tally, nobody);
  join_all(cx, senders, number);
  return total_of(cx, tally);
}

static int64_t pairs(vd_ctx *cx) {
  for (int64_t i = 0; i < number; i++)
    (void)pass(cx, i + 1, new_tally(cx), nobody);
  return 0;
}

/* The second digit is caused by the first's sending. */
static int64_t causal(vd_ctx *cx) {
  const Sink_ref tally = new_tally(cx);
  MUST(Sink_send_digit(cx, tally, 1));
  MUST(vd_join(cx, pass(cx, 2, tally, nobody), VD_FOREVER));
  return total_of(cx, tally);
}

/* Gives 1, or the status of a call whose timeout is `number` microseconds. */
static int64_t timeout(vd_ctx *cx) {
  const Sink_ref tally = new_tally(cx);
  const Sender_ref sender = new_sender(cx);
  MUST(Sender_send_query(cx, sender, tally, VD_MICROSECONDS(number)));
  MUST(vd_join(cx, sender.any, VD_FOREVER));
  return total_of(cx, tally);
}

static int64_t restart(vd_ctx *cx) {
  MUST(vd_supervise(cx, &(vd_policy){.on_failure = VD_RESTART}));
  const Sink_ref tally = new_tally(cx);
  MUST(Sink_send_digit(cx, tally, 1) || Sink_send_digit(cx, tally, 2));
  return total_of(cx, tally);
}

/* Gives the hours that pass. */
static int64_t hours(vd_ctx *cx) {
  const Sender_ref sender = new_sender(cx);
  MUST(Sender_send_ring(cx, sender, new_tally(cx)));
  CHECK(vd_join(cx, sender.any, VD_SECONDS(3600 * number)) == VD_ETIMEDOUT);
  return vd_now(cx) / VD_SECONDS(3600);
}

static int64_t deadline(vd_ctx *cx) {
  Clerk_ref clerk;
  MUST(Clerk_spawn(cx, NULL, &clerk) || Clerk_send_order(cx, clerk, VD_MILLISECONDS(number)));
  return vd_join(cx, clerk.any, VD_FOREVER);
}

/* The order comes within the slack, and its answer just in time. */
static int64_t late_order(vd_ctx *cx) {
  Clerk_ref clerk;
  MUST(Clerk_spawn(cx, NULL, &clerk));
  MUST(Clerk_after_order(cx, clerk, VD_MICROSECONDS(999500), VD_MILLISECONDS(1), NULL));
  return vd_join(cx, clerk.any, VD_FOREVER);
}

/* Gives 1 if a stopwatch is read and then pressed, both before the reader's time runs out. */
static int64_t photo_finish(vd_ctx *cx) {
  Stopwatch_ref watches[2];
  MUST(Stopwatch_spawn(cx, NULL, &watches[0]) || Stopwatch_spawn(cx, NULL, &watches[1]));
  MUST(Stopwatch_send_plan(cx, watches[1], watches[1], VD_MILLISECONDS(1)));
  MUST(Stopwatch_send_plan(cx, watches[1], watches[0], VD_MICROSECONDS(500)));
  return Stopwatch_wait_read(cx, watches[0], VD_MILLISECONDS(1)) == VD_EUNKNOWN &&
         was_pressed_early;
}

static int64_t chance(vd_ctx *cx) {
  return (int64_t)(vd_random(cx) % 3);
}

struct errand {
  vd_ctx *host;
  Sink_ref tally;
  char name[2];
};

static void *send_attached(void *data) {
  const struct errand *errand = data;
  vd_ctx *cx;
  MUST(vd_attach(errand->host, errand->name, &cx));
  MUST(Sink_send_digit(cx, errand->tally, *errand->name - '0') || vd_detach(cx));
  return NULL;
}

static void *send_unattached(void *data) {
  const struct errand *errand = data;
  MUST(Sink_send_digit(errand->host, errand->tally, 1));
  return NULL;
}

static int64_t run_threads(vd_ctx *cx, void *(*run)(void *)) {
  const Sink_ref tally = new_tally(cx);
  struct errand errands[9];
  pthread_t threads[9];
  for (int i = 0; i < number; i++) {
    errands[i] = (struct errand){cx, tally, {(char)('1' + i)}};
    MUST(pthread_create(&threads[i], NULL, run, &errands[i]));
  }
  for (int i = 0; i < number; i++)
    MUST(pthread_join(threads[i], NULL));
  return total_of(cx, tally);
}

static int64_t threads(vd_ctx *cx) {
  return run_threads(cx, send_attached);
}

static int64_t unattached(vd_ctx *cx) {
  return run_threads(cx, send_unattached);
}

static int64_t event_loop(vd_ctx *cx) {
  struct pollfd turns = {.fd = vd_descriptor(cx), .events = POLLIN};
  Screen_ref screen;
  MUST(Screen_spawn(cx, NULL, &screen));
  for (int64_t i = 1; i <= 2; i++)
    (void)pass(cx, i, Screen_as_Sink(screen), nobody);
  while (shown < 10)
    MUST(poll(&turns, 1, -1) != 1 || vd_poll(cx));
  return shown;
}

static int64_t manual(vd_ctx *cx) {
  const Sink_ref tally = new_tally(cx);
  for (int64_t i = 1; i <= 2; i++)
    (void)pass(cx, i, tally, nobody);
  MUST(vd_run_until_idle(cx));
  return ((const Tally *)vd_state(cx, tally.any))->digits;
}

static int64_t file(vd_ctx *cx) {
  File_ref zeroes;
  File_open_result opened;
  File_read_result got;
  MUST(File_create(cx, &zeroes));
  MUST(File_wait_open(cx, zeroes, "/dev/zero", FileMode_Read, VD_SECONDS(1), &opened));
  MUST(File_wait_read(cx, zeroes, 7, VD_SECONDS(1), &got));
  return (int64_t)got.data.size;
}

static int64_t sockets(vd_ctx *cx) {
  Echo_ref echo;
  Listener_ref listener;
  Socket_ref client;
  Listener_listen_result listening;
  MUST(Echo_spawn(cx, NULL, &echo) || Listener_create(cx, &listener) || Socket_create(cx, &client));
  MUST(Listener_wait_listen(cx, listener, "127.0.0.1:0", Echo_as_Acceptor(echo), VD_SECONDS(1),
                            &listening));
  MUST(Socket_send_connect(cx, client, listening.bound));
  MUST(Socket_send_write(cx, client, (vd_bytes){"x", 1}));
  return vd_join(cx, echo.any, VD_SECONDS(10));
}

static int64_t assertion(vd_ctx *cx) {
  number = 2;
  CHECK(crowd(cx) == 12);
  return 0;
}

const struct scene outcomes[] = {
    SCENE(crossed), SCENE(crowd),   SCENE(pairs),      SCENE(causal),     SCENE(timeout),
    SCENE(restart), SCENE(hours),   SCENE(deadline),   SCENE(late_order), SCENE(photo_finish),
    SCENE(chance),  SCENE(threads), SCENE(unattached), SCENE(event_loop), SCENE(manual),
    SCENE(file),    SCENE(sockets), SCENE(assertion),  {NULL, NULL},
};
