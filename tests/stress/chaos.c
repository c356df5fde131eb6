/* Actors that send, call, spawn and stop at random, while every promise about calls is audited.
 *
 *   chaos [ROUNDS [FIRST_SEED]]
 */
#include <stdatomic.h>
#include <string.h>

#include "chaos.vd.h"
#include "stress.h"

enum { DENS = 4, PEERS = 6, ACTIONS = 6000, MOST_IDS = ACTIONS + 200, DEEPEST = 4 };

/* What became of each message. */
enum { REACTED = 1, CALLED = 2, RESUMED = 4, NEVER_REACTS = 8, ANSWERED = 16 };
static atomic_int fates[MOST_IDS];
static atomic_long next_id;
static atomic_long living;

static void mark(int64_t id, int fate) {
  CHECK(!(atomic_fetch_or(&fates[id], fate) & fate));
}

struct Imp {
  uint64_t seed;
  int64_t depth;
  int64_t turns;
  int holds;
  bool has_promise;
  Chatty_linger_promise promise;
  Imp_ref peers[PEERS];
};

static void Imp_fini(vd_ctx *cx, Imp *self) {
  CHECK(self->holds == 0);
  CHECK(Imp_send_chat(cx, self->peers[0], -1 - (int64_t)vd_self(cx).id, Imp_self(cx), "bye") == 0);
  living--;
}

VD_CLASS(Imp, .fini = Imp_fini);

static Imp_ref *any_peer(Imp *self) {
  return &self->peers[random_below(&self->seed, PEERS)];
}

static void act(vd_ctx *cx, Imp *self);

static void conclude(vd_ctx *cx, Imp *self, int status, uint64_t tag) {
  const bool never_reacts = status == VD_EWITHDRAWN || status == VD_EDEAD || status == VD_ECYCLE;
  CHECK(never_reacts || status == 0 || status == VD_EUNKNOWN || status == VD_ECANCELED);
  const bool was_held = tag % 2;
  CHECK(was_held || self->holds == 0);
  self->holds -= was_held;
  self->turns++;
  mark((int64_t)tag / 2, RESUMED | (never_reacts ? NEVER_REACTS : 0) | (status ? 0 : ANSWERED));
  if (status != VD_ECANCELED)
    act(cx, self);
}

static void after_plain(vd_ctx *cx, void *self, int status, const void *result, uint64_t tag) {
  conclude(cx, self, status, tag);
}

static void after_query(vd_ctx *cx, void *self, int status, const Imp_query_result *result,
                        uint64_t tag) {
  if (result)
    *any_peer(self) = result->peer;
  conclude(cx, self, status, tag);
}

static void after_linger(vd_ctx *cx, void *self, int status, const Imp_linger_result *result,
                         uint64_t tag) {
  conclude(cx, self, status, tag);
}

static void make_call(vd_ctx *cx, Imp *self, int64_t id) {
  static const vd_duration timeouts[] = {0, VD_MICROSECONDS(20), VD_MICROSECONDS(300),
                                         VD_MILLISECONDS(40), VD_FOREVER};
  const vd_duration timeout = timeouts[random_below(&self->seed, 5)];
  const vd_duration brief = VD_MICROSECONDS(50); /* for what may never be answered */
  const bool holds = random_below(&self->seed, 2);
  const uint64_t tag = (uint64_t)id * 2 + holds;
  const Imp_ref to = *any_peer(self);
  const Imp_ref peer = *any_peer(self);
  int error;
  switch (random_below(&self->seed, 8)) {
  case 0:
    error = (holds ? Imp_call_linger : Imp_ask_linger)(cx, to, id, brief, after_linger, tag);
    break;
  case 1:
    error = (holds ? Imp_call_even : Imp_ask_even)(cx, to, id, brief, after_plain, tag);
    break;
  case 2:
  case 3:
    error = (holds ? Imp_call_query : Imp_ask_query)(cx, to, id, peer, (vd_buffer){calloc(9, 1), 9},
                                                     timeout, after_query, tag);
    break;
  default:
    error = (holds ? Imp_call_chat : Imp_ask_chat)(cx, to, id, peer, "", timeout, after_plain, tag);
  }
  CHECK(error == 0);
  mark(id, CALLED);
  self->holds += holds;
}

static void act_once(vd_ctx *cx, Imp *self, int64_t id) {
  const uint64_t choice = random_below(&self->seed, 100);
  const Imp_ref peer = *any_peer(self);
  if (choice < 45) {
    CHECK(Imp_send_chat(cx, *any_peer(self), id, choice < 15 ? Imp_self(cx) : peer, "hello") == 0);
  } else if (choice < 50) {
    CHECK(Imp_send_odd(cx, peer, id) == 0);
  } else if (choice < 85) {
    make_call(cx, self, id);
  } else if (choice < 97 && self->depth < DEEPEST) {
    CHECK(Imp_spawn(cx, NULL, id, peer, self->depth + 1, any_peer(self)) == 0);
  } else if (self->depth > 0) {
    CHECK(vd_stop(cx, vd_self(cx)) == 0);
  }
}

static void act(vd_ctx *cx, Imp *self) {
  for (uint64_t count = 1 + random_below(&self->seed, 3); count > 0; count--) {
    const int64_t id = next_id++;
    if (id < ACTIONS)
      act_once(cx, self, id);
  }
}

static void react(vd_ctx *cx, Imp *self, int64_t id) {
  CHECK(self->holds == 0);
  self->turns++;
  if (id >= 0)
    mark(id, REACTED);
  if (self->has_promise && random_below(&self->seed, 2)) {
    CHECK(Imp_reply_linger(cx, self->promise, *any_peer(self)) == 0);
    self->has_promise = false;
  }
  act(cx, self);
}

void Imp_init(vd_ctx *cx, Imp *self, int64_t seed, Imp_ref peer, int64_t depth) {
  living++;
  *self = (Imp){.seed = (uint64_t)seed, .depth = depth, .turns = 1};
  for (int i = 0; i < PEERS; i++)
    self->peers[i] = i % 2 || vd_ref_is_null(peer.any) ? Imp_self(cx) : peer;
  act(cx, self);
}

void Imp_on_chat(vd_ctx *cx, Imp *self, int64_t id, Imp_ref peer, const char *text) {
  CHECK(strlen(text) <= 5);
  *any_peer(self) = peer;
  react(cx, self, id);
}

void Imp_on_query(vd_ctx *cx, Imp *self, int64_t id, Imp_ref peer, vd_buffer gift,
                  Imp_query_promise promise) {
  free(gift.data);
  *any_peer(self) = peer;
  react(cx, self, id);
  CHECK(Imp_reply_query(cx, promise, *any_peer(self)) == 0);
}

void Imp_on_linger(vd_ctx *cx, Imp *self, int64_t id, Imp_linger_promise promise) {
  react(cx, self, id);
  self->promise = promise;
  self->has_promise = true;
}

bool Imp_odd_disabled(const Imp *self, int64_t id) {
  return (self->turns + id) % 3 != 0;
}

bool Imp_even_disabled(const Imp *self, int64_t id) {
  return self->turns % 2 != 0;
}

void Imp_on_odd(vd_ctx *cx, Imp *self, int64_t id) {
  CHECK(!Imp_odd_disabled(self, id));
  react(cx, self, id);
}

void Imp_on_even(vd_ctx *cx, Imp *self, int64_t id) {
  CHECK(!Imp_even_disabled(self, id));
  react(cx, self, id);
}

int64_t Imp_probe_turns(const Imp *self) {
  return self->turns;
}

struct Den {
  Imp_ref imp;
};
VD_CLASS(Den);

void Den_init(vd_ctx *cx, Den *self, int64_t seed, Imp_ref peer) {
  CHECK(Imp_spawn(cx, "imp", seed, peer, 0, &self->imp) == 0);
}

void Den_on_meet(vd_ctx *cx, Den *self, Den_meet_promise promise) {
  CHECK(Den_reply_meet(cx, promise, self->imp) == 0);
}

static void ignore_notices(const vd_report *report, void *data) {
  if (report->level != VD_REPORT_NOTICE)
    (void)fputs(report->text, stderr);
}

static void audit(void) {
  CHECK(living == 0);
  for (int id = 0; id < MOST_IDS; id++) {
    const int fate = atomic_exchange(&fates[id], 0);
    CHECK(!(fate & CALLED) == !(fate & RESUMED));
    CHECK(!(fate & NEVER_REACTS) || !(fate & REACTED));
    CHECK(!(fate & ANSWERED) || (fate & REACTED));
  }
  next_id = 0;
}

static int run_round(uint64_t seed) {
  const vd_config config = {.threads = 1 + seed % 8, .report = ignore_notices};
  vd_ctx *cx;
  CHECK(vd_start(&config, &cx) == 0);
  Den_ref dens[DENS];
  Den_meet_result met[DENS + 1] = {0};
  for (int i = 0; i < DENS; i++) {
    CHECK(Den_spawn(cx, NULL, (int64_t)random_below(&seed, INT32_MAX), met[i].imp, &dens[i]) == 0);
    CHECK(Den_wait_meet(cx, dens[i], VD_FOREVER, &met[i + 1]) == 0);
  }
  /* Keeps things stirring, since a round can come to rest with every imp held. */
  for (int64_t id = ACTIONS; id < MOST_IDS && next_id < ACTIONS; id++) {
    const Imp_ref to = met[1 + random_below(&seed, DENS)].imp;
    const Imp_ref peer = met[1 + random_below(&seed, DENS)].imp;
    const int status = Imp_wait_chat(cx, to, id, peer, NULL, VD_MICROSECONDS(100));
    CHECK(status == 0 || status == VD_EWITHDRAWN || status == VD_EUNKNOWN);
    mark(id, status == VD_EWITHDRAWN ? NEVER_REACTS : 0);
  }
  CHECK(vd_stop(cx, dens[0].any) == 0);
  const int verdict = vd_finish(cx);
  audit();
  return verdict;
}

int main(int argc, char **argv) {
  return run_rounds(argc, argv, run_round);
}
