/* Actors whose failures, restarts, watches, timers, lookups and blocking work race with calls and
 * stops, while every message, continuation, notice and fini is accounted for.
 *
 *   turmoil [ROUNDS [FIRST_SEED]]
 */
#include <stdatomic.h>
#include <string.h>

#include "stress.h"
#include "turmoil.vd.h"

enum { TOPS = 4, PEERS = 4, TIMERS = 3, CHILDREN = 6, DEEPEST = 3 };
enum { ACTIONS = 4000, MOST_STIRS = 400, MOST_IDS = ACTIONS + 2 * MOST_STIRS };

#define PATIENTLY VD_SECONDS(100)

/* What became of each action. */
enum { REACTED = 1, BEGUN = 2, ENDED = 4, NEVER_REACTS = 8, ANSWERED = 16 };
static atomic_int fates[MOST_IDS];
static atomic_long next_id;
static atomic_ulong inits;
static atomic_ulong finis;
static atomic_long nudges_at_large;

static void mark(int64_t id, int fate) {
  CHECK(!(atomic_fetch_or(&fates[id], fate) & fate));
}

static vd_buffer gift(void) {
  return (vd_buffer){strdup("gift"), sizeof "gift"};
}

static void use_up(vd_buffer buffer) {
  CHECK(strcmp(buffer.data, "gift") == 0);
  free(buffer.data);
}

static vd_policy any_policy(uint64_t *seed, bool may_escalate) {
  const uint64_t kind = random_below(seed, may_escalate ? 6 : 5);
  return (vd_policy){
      .on_failure = kind < 4 ? VD_RESTART : (kind == 4 ? VD_STOP : VD_ESCALATE),
      .one_for_all = random_below(seed, 2),
      .max_restarts = 1 + (uint32_t)random_below(seed, 8),
      .period = VD_MILLISECONDS(20),
      .past_limit = may_escalate && random_below(seed, 2) ? VD_ESCALATE : VD_STOP,
      .backoff = random_below(seed, 2) ? VD_MICROSECONDS(30) : 0,
      .max_backoff = VD_MICROSECONDS(500),
  };
}

struct alarm {
  vd_timer timer;
  int64_t setting; /* the id of the action */
  bool is_set;
  bool repeats;
};

struct Sprite {
  uint64_t seed;
  Warden_ref warden;
  int64_t depth;
  int64_t turns;
  int holds;
  int unfinished; /* calls and blocking work */
  bool has_failed;
  Sprite_ref peers[PEERS];
  struct alarm alarms[TIMERS];
  vd_ref watched;
  vd_ref children[CHILDREN]; /* null once heard of */
  int child_count;
};

static Sprite_ref *any_peer(Sprite *self) {
  return &self->peers[random_below(&self->seed, PEERS)];
}

static void act(vd_ctx *cx, Sprite *self);

static void take_turn(vd_ctx *cx, Sprite *self) {
  CHECK(self->holds == 0 && !self->has_failed && self->turns > 0);
  self->turns++;
  act(cx, self);
}

static void conclude(vd_ctx *cx, Sprite *self, int status, int64_t id) {
  const bool never_reacts = status == VD_EWITHDRAWN || status == VD_EDEAD || status == VD_ECYCLE;
  CHECK(never_reacts || status == 0 || status == VD_EUNKNOWN || status == VD_ECANCELED);
  mark(id, ENDED | (never_reacts ? NEVER_REACTS : 0) | (status ? 0 : ANSWERED));
  self->unfinished--;
  self->turns++;
  if (status == VD_ECANCELED)
    return;
  CHECK(!self->has_failed);
  act(cx, self);
}

static void after_poke(vd_ctx *cx, void *self, int status, const Sprite_poke_result *result,
                       uint64_t tag) {
  if (result)
    use_up(result->present);
  ((Sprite *)self)->holds -= (int)(tag % 2);
  conclude(cx, self, status, (int64_t)tag / 2);
}

static void call(vd_ctx *cx, Sprite *self, int64_t id) {
  static const vd_duration timeouts[] = {0, VD_MICROSECONDS(100), VD_FOREVER, VD_FOREVER};
  const vd_duration timeout = timeouts[random_below(&self->seed, 4)];
  const bool holds = random_below(&self->seed, 2);
  const Sprite_ref to = *any_peer(self);
  CHECK((holds ? Sprite_call_poke : Sprite_ask_poke)(cx, to, id, Sprite_self(cx), gift(), timeout,
                                                     after_poke, (uint64_t)id * 2 + holds) == 0);
  mark(id, BEGUN);
  self->holds += holds;
  self->unfinished++;
}

static void work(void *fate) {
  CHECK(!(atomic_fetch_or((atomic_int *)fate, REACTED) & (REACTED | ENDED)));
}

static void after_work(vd_ctx *cx, void *self, int status, void *fate) {
  conclude(cx, self, status, (atomic_int *)fate - fates);
}

static void offload(vd_ctx *cx, Sprite *self, int64_t id) {
  CHECK(vd_offload(cx, work, after_work, &fates[id]) == 0);
  mark(id, BEGUN);
  self->unfinished++;
}

static void send_poke(vd_ctx *cx, Sprite *self, int64_t id) {
  const Sprite_ref to = *any_peer(self);
  CHECK(Sprite_send_poke(cx, to, id, *any_peer(self), gift()) == 0);
}

static void send_nudge(vd_ctx *cx, Sprite *self, int64_t id) {
  nudges_at_large++;
  CHECK(Sprite_send_nudge(cx, *any_peer(self), id) == 0);
}

static void reset_alarm(vd_ctx *cx, Sprite *self, int64_t id) {
  const int64_t index = (int64_t)random_below(&self->seed, TIMERS);
  struct alarm *alarm = &self->alarms[index];
  CHECK(vd_cancel(cx, alarm->timer) == (alarm->is_set ? 0 : VD_ENOENT));
  *alarm = (struct alarm){.setting = id, .is_set = true, .repeats = id % 4 == 0};
  const vd_duration delay = VD_MICROSECONDS(alarm->repeats ? 2000 : id % 100);
  CHECK((alarm->repeats ? Sprite_every_alarm : Sprite_after_alarm)(
            cx, Sprite_self(cx), index, id, gift(), delay, &alarm->timer) == 0);
}

static void poke_later(vd_ctx *cx, Sprite *self, int64_t id) {
  CHECK(Sprite_after_poke(cx, *any_peer(self), id, Sprite_self(cx), gift(),
                          VD_MICROSECONDS(id % 200), NULL) == 0);
}

static void watch_another(vd_ctx *cx, Sprite *self, int64_t id) {
  CHECK(vd_unwatch(cx, self->watched) == 0);
  self->watched = any_peer(self)->any;
  CHECK(vd_watch(cx, self->watched) == 0);
}

static void use_a_name(vd_ctx *cx, Sprite *self, int64_t id) {
  const char name[] = {(char)('a' + random_below(&self->seed, 4)), '\0'};
  Sprite_ref found;
  if (Sprite_lookup(cx, name, &found) != 0) {
    const int error = vd_publish(cx, vd_self(cx), name);
    CHECK(error == 0 || error == VD_EEXIST || error == VD_EDEAD);
  } else if (id % 4 == 0) {
    const int error = vd_unpublish(cx, name);
    CHECK(error == 0 || error == VD_ENOENT);
  } else {
    *any_peer(self) = found;
  }
}

static void spawn_child(vd_ctx *cx, Sprite *self, int64_t id) {
  if (self->depth == DEEPEST || self->child_count == CHILDREN)
    return;
  const vd_policy policy = any_policy(&self->seed, true);
  if (self->child_count % 3 == 0)
    CHECK(vd_supervise(cx, &policy) == 0);
  Sprite_ref *child = any_peer(self);
  CHECK(Sprite_spawn(cx, NULL, id, self->warden, Sprite_self(cx), self->depth + 1, gift(), child) ==
        0);
  self->children[self->child_count++] = child->any;
}

static void fail(vd_ctx *cx, Sprite *self, int64_t id) {
  CHECK(vd_fail(cx, "at random") == 0);
  self->has_failed = true;
}

static void stop_someone(vd_ctx *cx, Sprite *self, int64_t id) {
  if (id % 4 == 0)
    CHECK(vd_stop(cx, any_peer(self)->any) == 0);
}

static void act(vd_ctx *cx, Sprite *self) {
  static void (*const actions[])(vd_ctx *, Sprite *, int64_t) = {
      send_poke,   send_poke,   send_poke,   send_poke,     send_nudge,    call,        call,
      call,        offload,     reset_alarm, reset_alarm,   poke_later,    use_a_name,  use_a_name,
      spawn_child, spawn_child, fail,        watch_another, watch_another, stop_someone};
  for (uint64_t count = 1 + random_below(&self->seed, 3); count > 0; count--) {
    const int64_t id = next_id++;
    if (id < ACTIONS)
      actions[random_below(&self->seed, sizeof actions / sizeof *actions)](cx, self, id);
  }
}

static void Sprite_stopped(vd_ctx *cx, Sprite *self, const vd_notice *notice) {
  const bool was_watched = vd_ref_equal(notice->actor, self->watched);
  bool is_first_failure = false;
  for (int i = 0; i < self->child_count; i++)
    if (vd_ref_equal(self->children[i], notice->actor)) {
      is_first_failure = notice->cause == VD_CAUSE_FAILED;
      self->children[i] = (vd_ref){0};
    }
  CHECK(was_watched || is_first_failure);
  CHECK((notice->cause == VD_CAUSE_FAILED) == (*notice->reason != '\0'));
  CHECK(vd_path(cx, notice->actor, NULL, 0) == VD_EDEAD);
  self->watched = was_watched ? (vd_ref){0} : self->watched;
  take_turn(cx, self);
}

static void Sprite_fini(vd_ctx *cx, Sprite *self) {
  CHECK(self->turns > 0 && self->holds == 0 && self->unfinished == 0);
  for (int i = 0; i < self->child_count; i++)
    CHECK(vd_path(cx, self->children[i], NULL, 0) < 0);
  finis++;
}

VD_CLASS(Sprite, .fini = Sprite_fini, .stopped = Sprite_stopped);

void Sprite_init(vd_ctx *cx, Sprite *self, int64_t birth, Warden_ref warden, Sprite_ref peer,
                 int64_t depth, vd_buffer token) {
  use_up(token);
  CHECK(self->turns == 0);
  inits++;
  *self = (Sprite){.seed = vd_random(cx), .warden = warden, .depth = depth, .turns = 1};
  for (int i = 0; i < PEERS; i++)
    self->peers[i] = i % 2 || vd_ref_is_null(peer.any) ? Sprite_self(cx) : peer;
  CHECK(Warden_send_enrol(cx, warden, birth, Sprite_self(cx)) == 0);
  act(cx, self);
}

void Sprite_on_poke(vd_ctx *cx, Sprite *self, int64_t id, Sprite_ref peer, vd_buffer present,
                    Sprite_poke_promise promise) {
  mark(id, REACTED);
  *any_peer(self) = peer;
  take_turn(cx, self);
  if (self->has_failed)
    use_up(present);
  else
    CHECK(Sprite_reply_poke(cx, promise, present) == 0);
}

bool Sprite_nudge_disabled(const Sprite *self, int64_t id) {
  return self->turns % 3 != 0;
}

void Sprite_on_nudge(vd_ctx *cx, Sprite *self, int64_t id) {
  mark(id, REACTED);
  nudges_at_large--;
  take_turn(cx, self);
}

void Sprite_on_alarm(vd_ctx *cx, Sprite *self, int64_t timer, int64_t setting, vd_buffer present) {
  use_up(present);
  struct alarm *alarm = &self->alarms[timer];
  CHECK(alarm->is_set && alarm->setting == setting);
  alarm->is_set = alarm->repeats;
  take_turn(cx, self);
}

void Sprite_on_beat(vd_ctx *cx, Sprite *self) {
  take_turn(cx, self);
}

int64_t Sprite_probe_turns(const Sprite *self) {
  return self->turns;
}

struct Warden {
  vd_ref sprites[MOST_IDS];
  bool has_heard[MOST_IDS];
  int64_t watching;
};

static void Warden_stopped(vd_ctx *cx, Warden *self, const vd_notice *notice) {
  int id = 0;
  while (id < MOST_IDS && !vd_ref_equal(self->sprites[id], notice->actor))
    id++;
  CHECK(id < MOST_IDS && !self->has_heard[id]);
  self->has_heard[id] = true;
  self->watching--;
}

VD_CLASS(Warden, .stopped = Warden_stopped);

/* Each incarnation enrols, and the notice must follow them all. */
void Warden_on_enrol(vd_ctx *cx, Warden *self, int64_t id, Sprite_ref sprite) {
  CHECK(!self->has_heard[id] && vd_watch(cx, sprite.any) == 0);
  self->watching += vd_ref_is_null(self->sprites[id]);
  self->sprites[id] = sprite.any;
}

void Warden_on_tally(vd_ctx *cx, Warden *self, Warden_tally_promise promise) {
  CHECK(Warden_reply_tally(cx, promise, self->watching) == 0);
}

static void ignore_notices(const vd_report *report, void *data) {
  if (report->level != VD_REPORT_NOTICE)
    (void)fputs(report->text, stderr);
}

static void count_dead_letter(const vd_dead_letter *letter, void *data) {
  CHECK(strcmp(letter->message, "alarm") != 0);
  nudges_at_large -= strcmp(letter->message, "nudge") == 0;
}

/* Keeps things going, and replaces the top-level sprites that have stopped. */
static void stir(vd_ctx *cx, Warden_ref warden, Sprite_ref tops[TOPS], uint64_t *seed) {
  for (int64_t id = ACTIONS; id < MOST_IDS && next_id < ACTIONS; id += 2) {
    const Sprite_ref peer = tops[random_below(seed, TOPS)];
    Sprite_ref *top = &tops[random_below(seed, TOPS)];
    if (vd_join(cx, top->any, 0) != VD_ETIMEDOUT) {
      CHECK(Sprite_spawn(cx, NULL, id, warden, peer, 0, gift(), top) == 0);
      CHECK(Sprite_every_beat(cx, *top, VD_MILLISECONDS(1), NULL) == 0);
    }
    const int status = Sprite_wait_poke(cx, *top, id + 1, *top, gift(), VD_MICROSECONDS(200), NULL);
    mark(id + 1, status == VD_EWITHDRAWN || status == VD_EDEAD ? NEVER_REACTS : 0);
  }
}

static void stop_and_count(vd_ctx *cx, Warden_ref warden, const Sprite_ref tops[TOPS]) {
  for (int i = 0; i < TOPS; i++)
    CHECK(vd_ref_is_null(tops[i].any) ||
          (vd_stop(cx, tops[i].any) == 0 && vd_join(cx, tops[i].any, PATIENTLY) == 0));
  Warden_tally_result tally;
  const vd_duration deadline = vd_now(cx) + PATIENTLY;
  /* The first tally follows every enrolment, but may come before the last notices. */
  do
    CHECK(Warden_wait_tally(cx, warden, PATIENTLY, &tally) == 0 && vd_now(cx) < deadline);
  while (tally.watching > 0);
  vd_counters counters;
  CHECK(vd_count(cx, &counters) == 0);
  CHECK(counters.stops == counters.spawns - 1 && inits == counters.stops + counters.restarts);
}

static void audit(void) {
  CHECK(inits == finis && nudges_at_large == 0);
  for (int id = 0; id < MOST_IDS; id++) {
    const int fate = atomic_exchange(&fates[id], 0);
    CHECK(!(fate & BEGUN) == !(fate & ENDED));
    CHECK(!(fate & NEVER_REACTS) || !(fate & REACTED));
    CHECK(!(fate & ANSWERED) || (fate & REACTED));
  }
  next_id = 0;
  inits = 0;
  finis = 0;
}

/* One round in eight is manual. In half of them, finishing finds the turmoil still going on. */
static int run_round(uint64_t seed) {
  const vd_config config = {.threads = (unsigned)(seed % 8),
                            .manual = seed % 8 == 0,
                            .seed = seed + 1,
                            .on_violation = VD_ON_VIOLATION_FAIL,
                            .report = ignore_notices,
                            .dead_letter = count_dead_letter};
  vd_ctx *cx;
  Warden_ref warden;
  Sprite_ref tops[TOPS] = {0};
  CHECK(vd_start(&config, &cx) == 0 && Warden_spawn(cx, "warden", &warden) == 0);
  const vd_policy policy = any_policy(&seed, false);
  CHECK(vd_supervise(cx, &policy) == 0);
  stir(cx, warden, tops, &seed);
  if (random_below(&seed, 2))
    stop_and_count(cx, warden, tops);
  const int verdict = vd_finish(cx);
  audit();
  return verdict;
}

int main(int argc, char **argv) {
  return run_rounds(argc, argv, run_round);
}
