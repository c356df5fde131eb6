/* Actors on several workers that affect each other with no letter: a name goes through shared
 * memory, parents stop after their children, a stop spreads to children and handles, and a call
 * finds that an actor has gone. Others send bursts that a relayed letter must not overtake,
 * whichever of them a spec sees.
 *
 *   order ROUNDS
 */
#include <sched.h>
#include <stdatomic.h>

#include "order.vd.h"
#include "tests/stress/stress.h"

enum { CHILD_COUNT = 4, WORK = 40, BURST = 30, ROUNDS_PER_HEAD = 10 };

static _Atomic(uint64_t) latest_family;
static atomic_bool is_made;
static atomic_bool is_watching;
static atomic_bool has_head_ended;

static void run_lane_ahead(vd_ctx *cx) {
  for (int i = 0; i < WORK; i++)
    (void)vd_random(cx);
}

struct Maker {
  int64_t left;
  Family_ref family;
};
VD_CLASS(Maker);

void Maker_init(vd_ctx *cx, Maker *self, int64_t rounds) {
  self->left = rounds;
  CHECK(Maker_send_make(cx, Maker_self(cx)) == 0);
}

void Maker_on_make(vd_ctx *cx, Maker *self) {
  if (!vd_ref_is_null(self->family.any))
    CHECK(vd_stop(cx, self->family.any) == 0);
  CHECK(Family_spawn(cx, NULL, &self->family) == 0);
  latest_family = self->family.any.id;
  if (--self->left > 0)
    CHECK(Maker_send_make(cx, Maker_self(cx)) == 0);
  else
    is_made = true;
}

struct Teller {
  int64_t left;
  Family_ref latest;
};
VD_CLASS(Teller);

Family_ref Teller_probe_latest(const Teller *self) {
  return self->latest;
}

void Teller_init(vd_ctx *cx, Teller *self, int64_t rounds) {
  self->left = rounds;
  CHECK(Teller_send_look(cx, Teller_self(cx)) == 0);
}

/* It waits for each new name, so that its own lane falls behind the maker's. Every other name is
 * seen only by the probe. */
void Teller_on_look(vd_ctx *cx, Teller *self) {
  const uint64_t known = latest_family;
  while (latest_family == known && !is_made)
    continue;
  self->latest.any.id = latest_family;
  CHECK(Teller_send_tell(cx, Teller_self(cx), self->left % 2 ? self->latest : (Family_ref){0}) ==
        0);
}

void Teller_on_tell(vd_ctx *cx, Teller *self, Family_ref family) {
  if (--self->left > 0)
    CHECK(Teller_send_look(cx, Teller_self(cx)) == 0);
}

struct Family {};
VD_CLASS(Family);

void Family_init(vd_ctx *cx, Family *self) {
  for (int i = 0; i < CHILD_COUNT; i++)
    CHECK(Child_spawn(cx, NULL, Family_self(cx), NULL) == 0);
}

struct Child {};

static void end_child(vd_ctx *cx, Child *self) {
  run_lane_ahead(cx);
}

VD_CLASS(Child, .fini = end_child);

void Child_init(vd_ctx *cx, Child *self, Family_ref family) {}

struct Head {};

static void end_head(vd_ctx *cx, Head *self) {
  while (!is_watching)
    sched_yield();
  run_lane_ahead(cx);
  has_head_ended = true;
}

VD_CLASS(Head, .fini = end_head);

void Head_init(vd_ctx *cx, Head *self) {
  CHECK(Dependant_spawn(cx, NULL, NULL) == 0 && File_create(cx, NULL) == 0);
}

void Head_on_ping(vd_ctx *cx, Head *self) {}

struct Dependant {};
VD_CLASS(Dependant);

struct Witness {
  int count;
};
VD_CLASS(Witness);

/* Either call can tell that an actor has stopped. */
static bool is_missed(vd_ctx *cx, vd_ref actor, bool by_path) {
  return (by_path ? vd_path(cx, actor, NULL, 0) : vd_inspect(cx, actor, &(vd_actor_info){0})) ==
         VD_EDEAD;
}

void Witness_on_dismissed(vd_ctx *cx, Witness *self, Head_ref head) {
  is_watching = true;
  while (!has_head_ended)
    sched_yield();
  for (self->count++; !is_missed(cx, head.any, self->count % 2);)
    sched_yield();
  CHECK(Witness_send_gone(cx, Witness_self(cx)) == 0);
}

void Witness_on_gone(vd_ctx *cx, Witness *self) {}

void Witness_on_ping(vd_ctx *cx, Witness *self) {}

/* A host's lane is ahead of all the others. */
static void dismiss_heads(vd_ctx *host, long count) {
  Witness_ref witness;
  CHECK(Witness_spawn(host, "witness", &witness) == 0);
  for (long i = 0; i < count; i++) {
    Head_ref head;
    is_watching = has_head_ended = false;
    CHECK(Head_spawn(host, NULL, &head) == 0 && Head_wait_ping(host, head, VD_FOREVER) == 0);
    CHECK(Witness_send_dismissed(host, witness, head) == 0 && vd_stop(host, head.any) == 0);
    CHECK(Witness_wait_ping(host, witness, VD_FOREVER) == 0);
  }
}

struct Source {
  Relay_ref relay;
  Sink_ref sink;
  int64_t sent;
  int64_t left;
};
VD_CLASS(Source);

void Source_init(vd_ctx *cx, Source *self, Relay_ref relay, Sink_ref sink, int64_t rounds) {
  *self = (Source){.relay = relay, .sink = sink, .left = rounds};
  CHECK(Source_send_burst(cx, Source_self(cx)) == 0);
}

void Source_on_burst(vd_ctx *cx, Source *self) {
  for (int i = 0; i < BURST; i++, self->sent++)
    CHECK(Sink_send_count(cx, self->sink) == 0);
  CHECK(Relay_send_pass(cx, self->relay, self->sent) == 0);
  if (--self->left > 0)
    CHECK(Source_send_burst(cx, Source_self(cx)) == 0);
  else /* these are dead letters that no spec may see */
    for (int i = 0; i < BURST; i++)
      CHECK(Source_send_burst(cx, Source_self(cx)) == 0 && vd_stop(cx, vd_self(cx)) == 0);
}

struct Relay {
  Sink_ref sink;
};
VD_CLASS(Relay);

void Relay_init(vd_ctx *cx, Relay *self, Sink_ref sink) {
  self->sink = sink;
}

void Relay_on_pass(vd_ctx *cx, Relay *self, int64_t total) {
  CHECK(Sink_send_expect(cx, self->sink, total) == 0);
}

struct Sink {
  int64_t count;
};
VD_CLASS(Sink);

void Sink_on_count(vd_ctx *cx, Sink *self) {
  self->count++;
}

void Sink_on_expect(vd_ctx *cx, Sink *self, int64_t total) {
  CHECK(self->count >= total);
}

int main(int argc, char **argv) {
  const long rounds = argument(argc, argv, 1, 1000);
  vd_ctx *cx;
  Sink_ref sink;
  Relay_ref relay;
  CHECK(vd_start(&(vd_config){.threads = 3}, &cx) == 0);
  dismiss_heads(cx, rounds / ROUNDS_PER_HEAD);
  for (int i = 0; i < CHILD_COUNT; i++)
    CHECK(Resolver_create(cx, NULL) == 0 && Family_spawn(cx, NULL, NULL) == 0);
  CHECK(Teller_spawn(cx, "teller", rounds, NULL) == 0);
  CHECK(Maker_spawn(cx, "maker", rounds, NULL) == 0);
  CHECK(Sink_spawn(cx, "sink", &sink) == 0 && Relay_spawn(cx, "relay", sink, &relay) == 0);
  CHECK(Source_spawn(cx, "source", relay, sink, rounds, NULL) == 0);
  return vd_finish(cx);
}
