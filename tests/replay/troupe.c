/* Actors and host threads that use all of the runtime at random, and print a digest of all that
 * they were told. A replay must print the same.
 *
 *   troupe ENERGY
 */
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "tests/stress/stress.h"
#include "troupe.vd.h"

enum { PEERS = 4, TROUPES = 3, THREADS = 2, NOTES = 16, CARGO_SIZE = 24 };

/* A note points to one of these, at an address that differs from run to run. */
static int notes[NOTES];
static atomic_uint_least64_t grand_digest;

struct part {
  uint64_t digest;
  int64_t energy;
  int64_t turns;
  Player_ref peers[PEERS];
  vd_timer timer;
  bool has_promise;
  Player_linger_promise promise;
};

static void fold(struct part *self, int64_t number) {
  self->digest = (self->digest ^ (uint64_t)number) * 0x100000001B3 + 1;
}

static void fold_text(struct part *self, const char *text) {
  while (*text)
    fold(self, *text++);
}

static void fold_note(struct part *self, const void *note) {
  fold(self, note ? (const int *)note - notes : -1);
}

static void fold_cargo(struct part *self, vd_buffer cargo) {
  fold_text(self, cargo.data);
  free(cargo.data);
}

static uint64_t choose(vd_ctx *cx, uint64_t count) {
  return vd_random(cx) % count;
}

static Player_ref *any_peer(vd_ctx *cx, struct part *self) {
  return &self->peers[choose(cx, PEERS)];
}

static void *any_note(vd_ctx *cx) {
  return &notes[choose(cx, NOTES)];
}

static vd_buffer pack(const struct part *self) {
  vd_buffer cargo = {calloc(1, CARGO_SIZE), CARGO_SIZE};
  CHECK(cargo.data);
  snprintf(cargo.data, cargo.size, "%" PRIx64, self->digest);
  return cargo;
}

/* The sender keeps a buffer that it could not send. */
static int settle(int status, vd_buffer cargo) {
  if (status < 0)
    free(cargo.data);
  return status;
}

static void act(vd_ctx *cx, struct part *self);

static void fold_quiz(struct part *self, const Player_quiz_result *result) {
  fold(self, result->word);
  fold_note(self, result->note);
  fold_cargo(self, result->cargo);
}

static void after_quiz(vd_ctx *cx, void *self, int status, const Player_quiz_result *result,
                       uint64_t tag) {
  fold(self, status + (int64_t)tag);
  if (result)
    fold_quiz(self, result);
  act(cx, self);
}

static void after_linger(vd_ctx *cx, void *self, int status, const Player_linger_result *result,
                         uint64_t tag) {
  fold(self, result ? result->word : status);
  act(cx, self);
}

static void work(void *data) {
  *(int64_t *)data *= 3;
}

static void after_work(vd_ctx *cx, void *self, int status, void *data) {
  fold(self, status + *(int64_t *)data);
  free(data);
}

static int offload(vd_ctx *cx, const struct part *self) {
  int64_t *number = malloc(sizeof *number);
  CHECK(number);
  *number = self->turns;
  const int status = vd_offload(cx, work, after_work, number);
  if (status < 0)
    free(number);
  return status;
}

static int spawn(vd_ctx *cx, struct part *self, int64_t energy) {
  const vd_policy policy = {
      .on_failure = VD_RESTART, .max_restarts = 2, .one_for_all = choose(cx, 2)};
  fold(self, vd_supervise(cx, choose(cx, 2) ? &policy : NULL));
  const char *name = choose(cx, 2) ? "twin" : NULL;
  const Player_ref peer = *any_peer(cx, self);
  void *note = any_note(cx);
  vd_ref *child = &any_peer(cx, self)->any;
  switch (choose(cx, 5)) {
  case 0:
    return Usher_spawn(cx, name, energy, peer, note, (Usher_ref *)child);
  case 1:
    return Prompter_spawn(cx, name, energy, peer, note, (Prompter_ref *)child);
  default:
    return Mime_spawn(cx, name, energy, peer, note, (Mime_ref *)child);
  }
}

static int converse(vd_ctx *cx, struct part *self, Player_ref peer) {
  const double weights[] = {0.5, (double)self->turns};
  const Parcel parcel = {"fragile", {weights, choose(cx, 3)}, peer};
  const vd_duration timeout = choose(cx, 2) ? VD_MILLISECONDS(3) : 0;
  const int64_t word = (int64_t)self->digest;
  switch (choose(cx, 9)) {
  case 0:
    return Player_call_quiz(cx, peer, word, "1234", timeout, after_quiz, 1);
  case 1:
    return Player_ask_quiz(cx, peer, word, "4321", timeout, after_quiz, (uint64_t)self->turns);
  case 2:
    return Player_ask_linger(cx, peer, timeout, after_linger, 0);
  case 3:
    return Player_send_odd(cx, peer, word);
  case 4: {
    const vd_buffer cargo = pack(self);
    return settle(Player_send_hand(cx, peer, any_note(cx), cargo), cargo);
  }
  case 5: {
    const vd_buffer cargo = pack(self);
    void *note = any_note(cx);
    return settle(choose(cx, 4)
                      ? Player_after_hand(cx, peer, note, cargo, timeout, &self->timer)
                      : Player_every_hand(cx, peer, note, cargo, VD_MILLISECONDS(4), &self->timer),
                  cargo);
  }
  default:
    return Player_send_chat(cx, peer, word, *any_peer(cx, self), parcel);
  }
}

static int look(vd_ctx *cx, struct part *self, vd_ref peer) {
  char path[12] = "";
  fold(self, vd_path(cx, peer, path, sizeof path));
  fold_text(self, path);
  vd_actor_info info = {.class_name = ""};
  fold(self, vd_inspect(cx, peer, &info));
  fold_text(self, info.class_name);
  vd_counters counters;
  CHECK(vd_count(cx, &counters) == 0);
  fold(self, (int64_t)(counters.turns + info.waiting) + vd_now(cx));
  char *text;
  CHECK((choose(cx, 2) ? vd_dump : vd_metrics)(cx, &text) == 0);
  fold_text(self, text);
  free(text);
  return 0;
}

static int look_up(vd_ctx *cx, struct part *self) {
  Player_ref found;
  const int status = choose(cx, 2) ? Player_lookup(cx, "star", &found)
                                   : Usher_lookup(cx, "star", (Usher_ref *)&found);
  if (status == 0)
    *any_peer(cx, self) = found;
  return status;
}

/* Hosts do this too, and so try what only an actor may. */
static int improvise(vd_ctx *cx, struct part *self) {
  const Player_ref peer = *any_peer(cx, self);
  switch (choose(cx, 40)) {
  case 0:
  case 1:
    return spawn(cx, self, self->energy / 4);
  case 2:
    return vd_publish(cx, peer.any, choose(cx, 4) ? "star" : NULL);
  case 3:
  case 4:
    return look_up(cx, self);
  case 5:
    return choose(cx, 2) ? vd_unpublish(cx, "star") : vd_unwatch(cx, peer.any);
  case 6:
    return vd_watch(cx, peer.any);
  case 7:
    return vd_cancel(cx, self->timer);
  case 8:
    return offload(cx, self);
  case 9:
    return look(cx, self, peer.any);
  case 10:
    return choose(cx, 8) ? 0 : choose(cx, 2) ? vd_fail(cx, "stage fright") : vd_stop(cx, peer.any);
  default:
    return converse(cx, self, peer);
  }
}

static void act(vd_ctx *cx, struct part *self) {
  self->turns++;
  if (self->has_promise && choose(cx, 2)) {
    fold(self, Player_reply_linger(cx, self->promise, self->turns));
    self->has_promise = choose(cx, 8) == 0; /* so that it answers twice */
  }
  for (int i = 0; i < 2 && self->energy > 0; i++, self->energy--)
    fold(self, improvise(cx, self));
}

static void enter(vd_ctx *cx, struct part *self, int64_t energy, Player_ref peer, void *note) {
  self->energy = energy;
  for (size_t i = 0; i < PEERS; i++)
    self->peers[i] = i % 2 ? peer : (Player_ref){vd_self(cx)};
  fold_note(self, note);
  act(cx, self);
}

static void hear(vd_ctx *cx, struct part *self, int64_t word, Player_ref peer, Parcel parcel) {
  fold(self, word + (int64_t)parcel.owner.any.id);
  fold_text(self, parcel.label);
  for (size_t i = 0; i < parcel.weights.count; i++)
    fold(self, (int64_t)(parcel.weights.items[i] * 2));
  if (!vd_ref_is_null(peer.any))
    *any_peer(cx, self) = peer;
  act(cx, self);
}

static void answer(vd_ctx *cx, struct part *self, int64_t word, const char *pin,
                   Player_quiz_promise promise) {
  fold_text(self, pin);
  const vd_buffer cargo = pack(self);
  fold(self, settle(Player_reply_quiz(cx, promise, word / 2, any_note(cx), cargo), cargo));
  act(cx, self);
}

static void mourn(vd_ctx *cx, struct part *self, const vd_notice *notice) {
  fold(self, (int64_t)notice->actor.id + notice->cause);
  fold_text(self, notice->reason);
  act(cx, self);
}

static void leave(vd_ctx *cx, struct part *self) {
  act(cx, self);
  grand_digest += self->digest;
}

#define DEFINE_PLAYER(X, ...)                                                                  \
  struct X {                                                                                   \
    struct part part;                                                                          \
  };                                                                                           \
  static void X##_fini(vd_ctx *cx, struct X *self) {                                           \
    leave(cx, &self->part);                                                                    \
  }                                                                                            \
  static void X##_stopped(vd_ctx *cx, struct X *self, const vd_notice *notice) {               \
    mourn(cx, &self->part, notice);                                                            \
  }                                                                                            \
  VD_CLASS(X, .fini = X##_fini, .stopped = X##_stopped, __VA_ARGS__);                          \
  void X##_init(vd_ctx *cx, struct X *self, int64_t energy, Player_ref peer, void *note) {     \
    enter(cx, &self->part, energy, peer, note);                                                \
  }                                                                                            \
  void X##_on_chat(vd_ctx *cx, struct X *self, int64_t word, Player_ref peer, Parcel parcel) { \
    hear(cx, &self->part, word, peer, parcel);                                                 \
  }                                                                                            \
  void X##_on_hand(vd_ctx *cx, struct X *self, void *note, vd_buffer cargo) {                  \
    fold_note(&self->part, note);                                                              \
    fold_cargo(&self->part, cargo);                                                            \
    act(cx, &self->part);                                                                      \
  }                                                                                            \
  void X##_on_quiz(vd_ctx *cx, struct X *self, int64_t word, const char *pin,                  \
                   Player_quiz_promise promise) {                                              \
    answer(cx, &self->part, word, pin, promise);                                               \
  }                                                                                            \
  void X##_on_linger(vd_ctx *cx, struct X *self, Player_linger_promise promise) {              \
    self->part.has_promise = true;                                                             \
    self->part.promise = promise;                                                              \
  }                                                                                            \
  bool X##_odd_disabled(const struct X *self, int64_t word) {                                  \
    return self->part.turns % 2 == 0;                                                          \
  }                                                                                            \
  void X##_on_odd(vd_ctx *cx, struct X *self, int64_t word) {                                  \
    fold(&self->part, word);                                                                   \
    act(cx, &self->part);                                                                      \
  }                                                                                            \
  int64_t X##_probe_digest(const struct X *self) {                                             \
    return (int64_t)self->part.digest;                                                         \
  }

DEFINE_PLAYER(Mime, .capacity = 0)
DEFINE_PLAYER(Usher, .capacity = 2)
DEFINE_PLAYER(Prompter, .hosted = true)

struct director {
  vd_ctx *first_host;
  char name[2];
  int64_t energy;
  pthread_t thread;
};

static void direct(vd_ctx *cx, int64_t energy, bool is_first) {
  struct part self = {0};
  for (int i = 0; i < TROUPES; i++)
    fold(&self, spawn(cx, &self, energy));
  for (int64_t i = 0; i < energy; i++) {
    fold(&self, improvise(cx, &self));
    Player_quiz_result result;
    const Player_ref peer = *any_peer(cx, &self);
    if (i % 8 == 0 && Player_wait_quiz(cx, peer, i, "0000", VD_MILLISECONDS(1), &result) == 0)
      fold_quiz(&self, &result);
    if (i % 32 == 0)
      fold(&self, vd_join(cx, peer.any, VD_MICROSECONDS(100)));
    if (is_first && i % 4 == 0)
      CHECK(vd_poll(cx) == 0);
  }
  grand_digest += self.digest;
}

static void *direct_attached(void *data) {
  const struct director *director = data;
  vd_ctx *cx;
  CHECK(vd_attach(director->first_host, director->name, &cx) == 0);
  direct(cx, director->energy, false);
  CHECK(vd_detach(cx) == 0);
  return NULL;
}

static void count_dead_letter(const vd_dead_letter *letter, void *data) {
  grand_digest += strlen(letter->message);
}

static void ignore(const vd_report *report, void *data) {}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  const int64_t energy = strtol(argv[1], NULL, 10);
  vd_ctx *cx;
  CHECK(vd_start(&(vd_config){.report = ignore, .dead_letter = count_dead_letter}, &cx) == 0);
  struct director directors[THREADS];
  for (int i = 0; i < THREADS; i++) {
    directors[i] = (struct director){.first_host = cx, .name = {(char)('a' + i)}, .energy = energy};
    CHECK(pthread_create(&directors[i].thread, NULL, direct_attached, &directors[i]) == 0);
  }
  direct(cx, energy, true);
  for (int i = 0; i < THREADS; i++)
    CHECK(pthread_join(directors[i].thread, NULL) == 0);
  const int status = vd_finish(cx);
  printf("%" PRIx64 "\n", (uint64_t)grand_digest);
  return status;
}
