/* A random small program for each seed. What an actor does next follows from the seed and from all
 * that it has been told. At the end one line, with every actor's history and the reports, is added
 * to a file.
 *
 *   farce SEED FUEL FILE [tame [jitter]]
 *
 * Each deed takes one unit of fuel, and passes some of the rest on. A tame program cannot tell
 * whether turns overlap, or how late a timer is. With `jitter`, they take a random while, so that
 * plain runs differ. */
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/random.h"
#include "farce.vd.h"
#include "tests/stress/stress.h"

enum { PEERS = 3, HISTORY_SIZE = 200, MOST_ENTRIES = 64, WORDS = 10 };

/* A program has a few of these, so that they meet one another often. */
enum feature {
  CONSTRAINTS,
  CALLS,
  PROMISES,
  TIMERS,
  STOPS,
  FAILURES,
  CHILDREN,
  NAMES,
  WORK,
  CAPACITY,
  HOSTING,
  OUTSIDERS,
  WAITS,
  THREADS,
  FEATURE_COUNT
};

static uint64_t seed;
static int64_t first_fuel;
static unsigned features;
static bool has_jitter;

static pthread_mutex_t entries_lock = PTHREAD_MUTEX_INITIALIZER;
static char entries[MOST_ENTRIES][HISTORY_SIZE];
static size_t entry_count;

struct part {
  uint64_t dice;
  int64_t tag;
  int64_t turns;
  int64_t children;
  Player_ref peers[PEERS];
  vd_timer timer;
  bool has_promise;
  Player_quiz_promise promise;
  char history[HISTORY_SIZE];
};

static bool has(enum feature feature) {
  return features >> feature & 1;
}

static void add_entry(const char *text) {
  pthread_mutex_lock(&entries_lock);
  CHECK(entry_count < MOST_ENTRIES);
  snprintf(entries[entry_count++], HISTORY_SIZE, "%s", text);
  pthread_mutex_unlock(&entries_lock);
}

static void remember(struct part *self, char what, int64_t number) {
  const size_t length = strlen(self->history);
  snprintf(self->history + length, HISTORY_SIZE - length, "%c%" PRId64, what, number);
  self->dice = mix(self->dice + (uint64_t)what, (uint64_t)number);
}

static void check(struct part *self, int status) {
  if (status != 0)
    remember(self, '!', -status);
}

static int64_t choose(struct part *self, int64_t count) {
  return (int64_t)(next_random(&self->dice) % (uint64_t)count);
}

static Player_ref any_peer(struct part *self) {
  const int64_t place = choose(self, 2 * PEERS - 1);
  return self->peers[(place + 1) / 2];
}

static void begin(struct part *self, int64_t tag, Player_ref own, Player_ref peer) {
  *self = (struct part){.dice = seed, .tag = tag, .peers = {own, peer, peer}};
  remember(self, '#', tag);
}

/* One is within the usual slack, and one is not. */
static vd_duration any_delay(struct part *self) {
  return choose(self, 3) ? VD_MICROSECONDS(100) : VD_MILLISECONDS(5);
}

static vd_duration any_timeout(struct part *self) {
  return has(TIMERS) && choose(self, 2) ? any_delay(self) : VD_FOREVER;
}

static void act(vd_ctx *cx, struct part *self, int64_t fuel);

static void after_quiz(vd_ctx *cx, void *self, int status, const Player_quiz_result *result,
                       uint64_t fuel) {
  remember(self, 'a', result ? result->word : status);
  act(cx, self, (int64_t)fuel);
}

static void work(void *data) {}

static void after_work(vd_ctx *cx, void *self, int status, void *data) {
  remember(self, 'w', status);
}

static int spawn(vd_ctx *cx, struct part *self, const char *name, Player_ref *child) {
  const vd_policy restart = {.on_failure = VD_RESTART, .one_for_all = choose(self, 3) == 0};
  if (has(FAILURES))
    check(self, vd_supervise(cx, choose(self, 2) ? &restart : NULL));
  const int64_t tag = self->tag * 10 + ++self->children;
  const int64_t kind = choose(self, 4);
  const Player_ref peer = self->peers[1];
  if (kind < 2 && has(kind == 0 ? CAPACITY : HOSTING))
    return kind == 0 ? Usher_spawn(cx, name, tag, peer, (Usher_ref *)child)
                     : Prompter_spawn(cx, name, tag, peer, (Prompter_ref *)child);
  return kind == 2 ? Diva_spawn(cx, name, tag, peer, (Diva_ref *)child)
                   : Mime_spawn(cx, name, tag, peer, (Mime_ref *)child);
}

static int send_note(vd_ctx *cx, struct part *self, Player_ref peer, int64_t fuel) {
  const int64_t word = choose(self, WORDS);
  return Player_send_note(cx, peer, word, fuel, any_peer(self));
}

static int quiz(vd_ctx *cx, struct part *self, Player_ref peer, int64_t fuel) {
  const int64_t word = choose(self, WORDS);
  const int64_t kept = choose(self, fuel + 1);
  const vd_duration timeout = any_timeout(self);
  return choose(self, 2)
             ? Player_call_quiz(cx, peer, word, fuel - kept, timeout, after_quiz, (uint64_t)kept)
             : Player_ask_quiz(cx, peer, word, fuel - kept, timeout, after_quiz, (uint64_t)kept);
}

static int use_timer(vd_ctx *cx, struct part *self, Player_ref peer, int64_t fuel) {
  if (self->timer.id && choose(self, 2))
    return vd_cancel(cx, self->timer);
  const int64_t word = choose(self, WORDS);
  return Player_after_note(cx, peer, word, fuel, peer, any_delay(self), &self->timer);
}

static int use_name(vd_ctx *cx, struct part *self, Player_ref peer) {
  char path[32];
  switch (choose(self, 6)) {
  case 0:
    return vd_unpublish(cx, "star");
  case 1:
    return vd_path(cx, peer.any, path, sizeof path) < 0;
  case 2:
  case 3:
    return vd_publish(cx, peer.any, "star");
  default:
    return Player_lookup(cx, "star", &self->peers[2]);
  }
}

/* Returns the fuel that it did not pass on. */
static int64_t do_deed(vd_ctx *cx, struct part *self, int64_t fuel) {
  const Player_ref peer = any_peer(self);
  const int64_t given = choose(self, fuel + 1);
  enum feature feature = (enum feature)choose(self, CAPACITY);
  for (int tries = 0; tries < 3 && !has(feature); tries++)
    feature = (enum feature)choose(self, CAPACITY);
  const int64_t word = choose(self, WORDS);
  Player_ref child;
  switch (has(feature) ? feature : FEATURE_COUNT) {
  case CONSTRAINTS:
    check(self, choose(self, 2) ? Player_send_gated(cx, peer, word, given)
                                : Player_send_queued(cx, peer, word, given));
    return fuel - given;
  case CALLS:
  case PROMISES:
    check(self, quiz(cx, self, peer, given));
    return fuel - given;
  case TIMERS:
    check(self, use_timer(cx, self, peer, given));
    return fuel - given;
  case STOPS:
    check(self, word < 5 ? vd_stop(cx, peer.any) : vd_watch(cx, peer.any));
    return fuel;
  case FAILURES:
    check(self, word < 6 ? vd_fail(cx, "stage fright") : vd_watch(cx, peer.any));
    return fuel;
  case CHILDREN:
    if (spawn(cx, self, word < 5 ? "twin" : NULL, &child) != 0)
      break;
    self->peers[2] = child;
    check(self, send_note(cx, self, child, given));
    return fuel - given;
  case NAMES:
    check(self, use_name(cx, self, peer));
    return fuel;
  case WORK:
    check(self, vd_offload(cx, work, after_work, NULL));
    return fuel;
  default:
    break;
  }
  check(self, send_note(cx, self, peer, given));
  return fuel - given;
}

static void dawdle(void) {
  uint8_t chance = 0;
  if (has_jitter && getrandom(&chance, sizeof chance, 0) > 0 && chance < 100)
    usleep(chance * 3);
}

static void act(vd_ctx *cx, struct part *self, int64_t fuel) {
  self->turns++;
  dawdle();
  if (self->has_promise)
    check(self, Player_reply_quiz(cx, self->promise, self->turns));
  self->has_promise = false;
  while (fuel > 0) {
    fuel = do_deed(cx, self, fuel - 1);
    dawdle();
  }
}

static void answer(vd_ctx *cx, struct part *self, int64_t word, int64_t fuel,
                   Player_quiz_promise promise) {
  remember(self, 'q', word);
  act(cx, self, fuel);
  self->has_promise = has(PROMISES) && choose(self, 2);
  self->promise = promise;
  if (!self->has_promise)
    check(self, Player_reply_quiz(cx, promise, self->turns));
}

#define DEFINE_PLAYER(X, ...)                                                                 \
  struct X {                                                                                  \
    struct part part;                                                                         \
  };                                                                                          \
  static void X##_fini(vd_ctx *cx, struct X *self) {                                          \
    add_entry(self->part.history);                                                            \
  }                                                                                           \
  static void X##_stopped(vd_ctx *cx, struct X *self, const vd_notice *notice) {              \
    remember(&self->part, 's', notice->cause);                                                \
  }                                                                                           \
  VD_CLASS(X, .fini = X##_fini, .stopped = X##_stopped, __VA_ARGS__);                         \
  void X##_init(vd_ctx *cx, struct X *self, int64_t tag, Player_ref peer) {                   \
    const Player_ref own = {vd_self(cx)};                                                     \
    begin(&self->part, tag, own, vd_ref_is_null(peer.any) ? own : peer);                      \
  }                                                                                           \
  void X##_on_note(vd_ctx *cx, struct X *self, int64_t word, int64_t fuel, Player_ref peer) { \
    remember(&self->part, 'n', word);                                                         \
    self->part.peers[2] = peer;                                                               \
    act(cx, &self->part, fuel);                                                               \
  }                                                                                           \
  bool X##_gated_disabled(const struct X *self, int64_t word, int64_t fuel) {                 \
    return (self->part.turns + word) % 2;                                                     \
  }                                                                                           \
  void X##_on_gated(vd_ctx *cx, struct X *self, int64_t word, int64_t fuel) {                 \
    remember(&self->part, 'g', word);                                                         \
    act(cx, &self->part, fuel);                                                               \
  }                                                                                           \
  bool X##_queued_disabled(const struct X *self, int64_t word, int64_t fuel) {                \
    return self->part.turns < word / 3;                                                       \
  }                                                                                           \
  void X##_on_queued(vd_ctx *cx, struct X *self, int64_t word, int64_t fuel) {                \
    remember(&self->part, 'o', word);                                                         \
    act(cx, &self->part, fuel);                                                               \
  }                                                                                           \
  void X##_on_quiz(vd_ctx *cx, struct X *self, int64_t word, int64_t fuel,                    \
                   Player_quiz_promise promise) {                                             \
    answer(cx, &self->part, word, fuel, promise);                                             \
  }

DEFINE_PLAYER(Mime, .capacity = 0)
DEFINE_PLAYER(Usher, .capacity = 1)
DEFINE_PLAYER(Prompter, .hosted = true)
DEFINE_PLAYER(Diva, .capacity = 0)

/* Two or three players, each of which knows the one before, and two of which get fuel. */
static void open_play(vd_ctx *cx, struct part *self, int64_t fuel) {
  const int64_t count = fuel > 2 ? 2 + choose(self, 2) : 2;
  for (int64_t i = 0; i < count; i++) {
    Player_ref player;
    CHECK(spawn(cx, self, NULL, &player) == 0);
    self->peers[2] = vd_ref_is_null(self->peers[1].any) ? player : self->peers[1];
    self->peers[0] = self->peers[1] = player;
  }
  check(self, Player_send_note(cx, self->peers[1], 3, fuel / 2, self->peers[2]));
  check(self, Player_send_note(cx, self->peers[2], 4, fuel - fuel / 2, self->peers[1]));
}

struct Stage {
  struct part part;
};
VD_CLASS(Stage);

void Stage_init(vd_ctx *cx, struct Stage *self, Player_ref outsider) {
  begin(&self->part, 1, outsider, outsider);
  open_play(cx, &self->part, first_fuel);
}

static void meddle(vd_ctx *cx, struct part *self) {
  Player_quiz_result result = {0};
  const int64_t word = choose(self, WORDS);
  dawdle();
  if (has(WAITS)) {
    check(self, Player_wait_quiz(cx, self->peers[1], word, 0, any_delay(self), &result));
    remember(self, 'a', result.word);
  }
  if (!has(WAITS) || choose(self, 2))
    check(self, Player_send_note(cx, self->peers[1], choose(self, WORDS), 0, self->peers[1]));
  add_entry(self->history);
}

struct meddler {
  vd_ctx *first_host;
  struct part part;
};

static void *meddle_attached(void *data) {
  struct meddler *meddler = data;
  vd_ctx *cx;
  CHECK(vd_attach(meddler->first_host, "meddler", &cx) == 0);
  meddle(cx, &meddler->part);
  CHECK(vd_detach(cx) == 0);
  return NULL;
}

static void direct(vd_ctx *cx) {
  struct part self;
  Player_ref outsider = {0};
  begin(&self, 0, outsider, outsider);
  if (has(OUTSIDERS) || has(WAITS) || has(THREADS))
    CHECK(Mime_spawn(cx, NULL, 2, outsider, (Mime_ref *)&outsider) == 0);
  self.peers[1] = outsider;
  struct meddler meddler = {.first_host = cx};
  begin(&meddler.part, 9, outsider, outsider);
  pthread_t thread;
  const bool has_thread = has(THREADS);
  CHECK(!has_thread || pthread_create(&thread, NULL, meddle_attached, &meddler) == 0);
  CHECK(Stage_spawn(cx, NULL, outsider, NULL) == 0);
  if (has(WAITS))
    meddle(cx, &self);
  CHECK(!has_thread || pthread_join(thread, NULL) == 0);
  /* Timers fire no more once vd_finish has begun. */
  if (has(TIMERS) && choose(&self, 3))
    check(&self, vd_join(cx, outsider.any, VD_MILLISECONDS(50)));
}

static void note_report(const vd_report *report, void *data) {
  if (report->level == VD_REPORT_VIOLATION || strcmp(report->kind, "cycle") == 0 ||
      strcmp(report->kind, "stuck") == 0)
    add_entry(report->spec ? report->spec : report->kind);
}

static int compare_entries(const void *left, const void *right) {
  return strcmp(left, right);
}

/* Reports that repeat count once. */
static void write_outcome(const char *path) {
  char line[sizeof entries];
  char *end = line;
  qsort(entries, entry_count, sizeof *entries, compare_entries);
  for (size_t i = 0; i < entry_count; i++)
    if (i == 0 || *entries[i] == '#' || strcmp(entries[i - 1], entries[i]) != 0)
      end = stpcpy(stpcpy(end, entries[i]), " ");
  *end++ = '\n';
  const int file = open(path, O_WRONLY | O_APPEND | O_CREAT, 0600);
  CHECK(file >= 0 && write(file, line, (size_t)(end - line)) == end - line);
}

int main(int argc, char **argv) {
  CHECK(argc >= 4);
  uint64_t dice = seed = strtoull(argv[1], NULL, 10);
  first_fuel = strtol(argv[2], NULL, 10);
  has_jitter = argc > 5;
  for (int i = 0; i < 3; i++)
    features |= 1U << next_random(&dice) % (i == 0 ? CAPACITY : FEATURE_COUNT);
  if (argc > 4)
    features &= ~(1U << STOPS | 1U << FAILURES | 1U << NAMES | 1U << CAPACITY | 1U << TIMERS);
  vd_ctx *cx;
  CHECK(vd_start(&(vd_config){.report = note_report}, &cx) == 0);
  direct(cx);
  const int status = vd_finish(cx);
  write_outcome(argv[3]);
  return status;
}
