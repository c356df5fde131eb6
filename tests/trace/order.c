/* Actors on several workers that affect each other with no letter: a name goes through shared
 * memory, and parents stop after their children. Others send bursts that a relayed letter must not
 * overtake, whichever of them a spec sees.
 *
 *   order ROUNDS
 */
#include <stdatomic.h>

#include "order.vd.h"
#include "tests/stress/stress.h"

enum { CHILD_COUNT = 4, WORK = 40, BURST = 30 };

static _Atomic(uint64_t) latest_family;
static atomic_bool is_made;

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
};
VD_CLASS(Teller);

void Teller_init(vd_ctx *cx, Teller *self, int64_t rounds) {
  self->left = rounds;
  CHECK(Teller_send_look(cx, Teller_self(cx)) == 0);
}

/* It waits for each new name, so that its own lane falls behind the maker's. */
void Teller_on_look(vd_ctx *cx, Teller *self) {
  const uint64_t known = latest_family;
  while (latest_family == known && !is_made)
    continue;
  CHECK(Teller_send_tell(cx, Teller_self(cx), (Family_ref){{latest_family}}) == 0);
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

/* It runs its lane ahead of the one that its parent will stop on. */
static void end_child(vd_ctx *cx, Child *self) {
  for (int i = 0; i < WORK; i++)
    (void)vd_random(cx);
}

VD_CLASS(Child, .fini = end_child);

void Child_init(vd_ctx *cx, Child *self, Family_ref family) {}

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
  CHECK(Teller_spawn(cx, "teller", rounds, NULL) == 0);
  CHECK(Maker_spawn(cx, "maker", rounds, NULL) == 0);
  CHECK(Sink_spawn(cx, "sink", &sink) == 0 && Relay_spawn(cx, "relay", sink, &relay) == 0);
  CHECK(Source_spawn(cx, "source", relay, sink, rounds, NULL) == 0);
  return vd_finish(cx);
}
