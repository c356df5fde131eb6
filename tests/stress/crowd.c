/* Attached threads flood, relink, replace and look at actors that pause each other in chains and
 * cycles, under tiny limits. Every message must be taken or be a dead letter, and once all have
 * been, no load or pause may be left.
 *
 *   crowd [ROUNDS [FIRST_SEED]]
 */
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "crowd.vd.h"
#include "stress.h"

enum { PLACES = 8, THREADS = 3, STEPS = 150, BURST = 8, MOST_HOPS = 6, PATIENT_POLLS = 60000 };

static _Atomic(uint64_t) places[PLACES];
static atomic_long last_id;
static atomic_long unaccounted; /* tokens and tolls */
static atomic_int working_threads;
static pthread_t host_thread;

static Hop_ref at(size_t place) {
  return (Hop_ref){{places[place]}};
}

static void check_send(int error) {
  CHECK(error == 0 || error == VD_EFULL);
}

static void send_counted(vd_ctx *cx, uint64_t *seed, Hop_ref to, int64_t hops) {
  unaccounted++;
  const int error = random_below(seed, 16) ? Hop_send_token(cx, to, ++last_id, hops)
                                           : Hop_send_toll(cx, to, ++last_id);
  check_send(error);
  unaccounted -= error != 0;
}

static void account_for_dead(const vd_dead_letter *letter, void *data) {
  unaccounted -= strcmp(letter->message, "token") == 0 || strcmp(letter->message, "toll") == 0;
}

struct hop {
  uint64_t seed;
  Hop_ref next;
  bool is_shut;
};

static void pass_on(vd_ctx *cx, struct hop *hop, int64_t hops) {
  hop->is_shut = working_threads > 0 && random_below(&hop->seed, 2);
  if (hops > 0 && !vd_ref_is_null(hop->next.any)) {
    for (uint64_t count = random_below(&hop->seed, 20) ? 1 : 12; count > 0; count--)
      send_counted(cx, &hop->seed, hop->next, hops - 1);
    if (random_below(&hop->seed, 400) == 0)
      check_send(Hop_call_ping(cx, hop->next, VD_MILLISECONDS(1), NULL, 0));
  }
  if (random_below(&hop->seed, 1000) == 0)
    CHECK(vd_fail(cx, "by chance") == 0);
  unaccounted--;
}

#define DEFINE_HOP(X, is_hosted, most)                                       \
  struct X {                                                                 \
    struct hop hop;                                                          \
  };                                                                         \
  VD_CLASS(X, .capacity = (most), .hosted = (is_hosted));                    \
  void X##_init(vd_ctx *cx, struct X *self, int64_t seed) {                  \
    self->hop.seed = (uint64_t)(seed + last_id);                             \
  }                                                                          \
  void X##_on_link(vd_ctx *cx, struct X *self, Hop_ref next) {               \
    self->hop = (struct hop){.seed = self->hop.seed, .next = next};          \
  }                                                                          \
  void X##_on_token(vd_ctx *cx, struct X *self, int64_t id, int64_t hops) {  \
    CHECK((pthread_equal(pthread_self(), host_thread) != 0) == (is_hosted)); \
    pass_on(cx, &self->hop, hops);                                           \
  }                                                                          \
  bool X##_toll_disabled(const struct X *self, int64_t id) {                 \
    return self->hop.is_shut;                                                \
  }                                                                          \
  void X##_on_toll(vd_ctx *cx, struct X *self, int64_t id) {                 \
    unaccounted--;                                                           \
  }                                                                          \
  void X##_on_ping(vd_ctx *cx, struct X *self) {                             \
    self->hop.is_shut = false;                                               \
  }

DEFINE_HOP(Node, false, 0)
DEFINE_HOP(Booth, false, 20)
DEFINE_HOP(Window, true, 0)

static Hop_ref spawn_any(vd_ctx *cx, uint64_t *seed) {
  const uint64_t kind = random_below(seed, 6);
  const int64_t start = (int64_t)random_below(seed, INT32_MAX);
  Node_ref node;
  Booth_ref booth;
  Window_ref window;
  if (kind == 0) {
    CHECK(Booth_spawn(cx, NULL, start, &booth) == 0);
    return Booth_as_Hop(booth);
  }
  if (kind == 1) {
    CHECK(Window_spawn(cx, NULL, start, &window) == 0);
    return Window_as_Hop(window);
  }
  CHECK(Node_spawn(cx, NULL, start, &node) == 0);
  return Node_as_Hop(node);
}

static void replace(vd_ctx *cx, uint64_t *seed) {
  const Hop_ref heir = spawn_any(cx, seed);
  CHECK(Hop_after_link(cx, at(random_below(seed, PLACES)), heir, 0, NULL) == 0);
  check_send(Hop_send_link(cx, heir, at(random_below(seed, PLACES))));
  const vd_ref old = {atomic_exchange(&places[random_below(seed, PLACES)], heir.any.id)};
  CHECK(vd_stop(cx, old) == 0);
  if (random_below(seed, 2))
    CHECK(vd_join(cx, old, VD_SECONDS(60)) == 0);
}

static void look(vd_ctx *cx, int (*describe)(vd_ctx *cx, char **text)) {
  char *text;
  CHECK(describe(cx, &text) == 0);
  free(text);
}

static void take_step(vd_ctx *cx, uint64_t *seed) {
  const Hop_ref target = at(random_below(seed, PLACES));
  const uint64_t choice = random_below(seed, 20);
  if (choice == 0)
    replace(cx, seed);
  else if (choice < 3)
    look(cx, choice == 1 ? vd_dump : vd_metrics);
  else if (choice == 3)
    CHECK(Hop_wait_ping(cx, target, VD_MICROSECONDS(200)) != VD_ENOMEM);
  else if (choice < 8)
    check_send(Hop_send_link(cx, target, at(random_below(seed, PLACES))));
  else
    for (int i = 0; i < BURST; i++)
      send_counted(cx, seed, target, (int64_t)random_below(seed, MOST_HOPS));
}

struct worker {
  vd_ctx *host;
  uint64_t seed;
  pthread_t thread;
};

static void *work(void *data) {
  struct worker *worker = data;
  for (int spell = 0; spell < 2; spell++) {
    vd_ctx *cx;
    CHECK(vd_attach(worker->host, "worker", &cx) == 0);
    for (int i = 0; i < STEPS / 2; i++)
      take_step(cx, &worker->seed);
    CHECK(vd_detach(cx) == 0);
  }
  working_threads--;
  return NULL;
}

static void serve(vd_ctx *host) {
  CHECK(poll(&(struct pollfd){vd_descriptor(host), POLLIN, 0}, 1, 1) >= 0);
  CHECK(vd_poll(host) == 0);
}

static bool is_calm(vd_ctx *host) {
  bool is_calm = unaccounted == 0;
  for (size_t place = 0; place < PLACES; place++) {
    vd_actor_info info;
    CHECK(vd_inspect(host, at(place).any, &info) == 0);
    is_calm &= info.waiting == 0 && !info.is_overloaded && !info.is_paused;
    if (info.waiting > 0)
      check_send(Hop_send_ping(host, at(place)));
  }
  return is_calm;
}

static void await_calm(vd_ctx *host) {
  for (int polls = 0; !is_calm(host); polls++) {
    char *text;
    if (polls == PATIENT_POLLS && vd_dump(host, &text) == 0)
      (void)fprintf(stderr, "%s", text);
    CHECK(polls < PATIENT_POLLS);
    serve(host);
  }
}

static vd_ctx *start(uint64_t *seed) {
  const uint64_t mark = 64U << random_below(seed, 6);
  const vd_config config = {.threads = 1 + (unsigned)random_below(seed, 4),
                            .overload_mark = mark,
                            .mailbox_limit = random_below(seed, 4) ? 0 : 4 * mark,
                            .disabled_limit = random_below(seed, 4) ? 0 : 2,
                            .watchdog = VD_MILLISECONDS(random_below(seed, 2) * 20000),
                            .dead_letter = account_for_dead};
  vd_ctx *host;
  CHECK(vd_start(&config, &host) == 0);
  CHECK(vd_supervise(host, &(vd_policy){.on_failure = VD_RESTART, .max_restarts = VD_UNLIMITED}) ==
        0);
  for (size_t place = 0; place < PLACES; place++)
    places[place] = spawn_any(host, seed).any.id;
  for (size_t place = 0; place < PLACES; place++)
    CHECK(Hop_send_link(host, at(place), at((place + 1) % PLACES)) == 0);
  return host;
}

static int play(uint64_t seed) {
  vd_ctx *host = start(&seed);
  struct worker workers[THREADS];
  working_threads = THREADS;
  for (size_t i = 0; i < THREADS; i++) {
    workers[i] = (struct worker){.host = host, .seed = random_below(&seed, INT32_MAX)};
    CHECK(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
  }
  for (int steps = 0; working_threads > 0; serve(host))
    if (steps++ < STEPS)
      take_step(host, &seed);
  for (size_t i = 0; i < THREADS; i++)
    CHECK(pthread_join(workers[i].thread, NULL) == 0);

  const uint64_t ending = random_below(&seed, 3);
  if (ending == 0)
    await_calm(host);
  const int status = vd_finish_within(host, ending == 1 ? 0 : VD_FOREVER);
  const int verdict = status == VD_ETIMEDOUT ? vd_finish(host) : status;
  CHECK(verdict >= 0 && unaccounted == 0);
  return ending == 1 && verdict == VD_EXIT_INCONCLUSIVE ? 0 : verdict;
}

int main(int argc, char **argv) {
  host_thread = pthread_self();
  const long first = argument(argc, argv, 2, 1);
  for (long seed = first; seed < first + argument(argc, argv, 1, 1); seed++) {
    const int status = play((uint64_t)seed);
    if (status != 0)
      return status;
  }
  return 0;
}
