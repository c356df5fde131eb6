/* The workloads that measure a message: ping-pong, nested, ring, counting, fan-in, big and crowded.
 */
#include <string.h>

#include "workload.h"

enum { SHELLS = 4, LINKS = 100, SENDERS = 100, PEERS = 120 };

/* ping-pong: two actors, with one message between them at any time. */

struct Pinger {
  Tally_ref tally;
  Ponger_ref ponger;
  int64_t checksum;
};
VD_CLASS(Pinger);

void Pinger_init(vd_ctx *cx, Pinger *self, Tally_ref tally, Ponger_ref ponger, int64_t rounds) {
  self->tally = tally;
  self->ponger = ponger;
  must(Ponger_send_ping(cx, ponger, Pinger_self(cx), rounds));
}

void Pinger_on_pong(vd_ctx *cx, Pinger *self, int64_t round) {
  self->checksum += round;
  if (round > 1)
    must(Ponger_send_ping(cx, self->ponger, Pinger_self(cx), round - 1));
  else
    must(Tally_send_add(cx, self->tally, self->checksum));
}

struct Ponger {};
VD_CLASS(Ponger);

void Ponger_on_ping(vd_ctx *cx, Ponger *self, Pinger_ref pinger, int64_t round) {
  must(Pinger_send_pong(cx, pinger, round));
}

static struct plan plan_ping_pong(int64_t rounds) {
  return (struct plan){.units = 2 * rounds, .reports = 1, .checksum = sum_to(rounds)};
}

static void start_ping_pong(vd_ctx *cx, Tally_ref tally, int64_t rounds) {
  Ponger_ref ponger;
  must(Ponger_spawn(cx, "ponger", &ponger));
  must(Pinger_spawn(cx, "pinger", tally, ponger, rounds, NULL));
}

const struct workload ping_pong = {"ping-pong", "message", 1000000, .plan = plan_ping_pong,
                                   .start = start_ping_pong};

/* nested: ping-pong with the ponger inside several components, for the cost of observing them. */

struct Shell {};
VD_CLASS(Shell);

void Shell_init(vd_ctx *cx, Shell *self, Lobby_ref lobby, int64_t depth) {
  if (depth > 1) {
    must(Shell_spawn(cx, "shell", lobby, depth - 1, NULL));
    return;
  }
  Ponger_ref ponger;
  must(Ponger_spawn(cx, "ponger", &ponger));
  must(Lobby_send_introduce(cx, lobby, ponger));
}

struct Lobby {
  Tally_ref tally;
  int64_t rounds;
};
VD_CLASS(Lobby);

void Lobby_init(vd_ctx *cx, Lobby *self, Tally_ref tally, int64_t rounds) {
  *self = (Lobby){.tally = tally, .rounds = rounds};
}

void Lobby_on_introduce(vd_ctx *cx, Lobby *self, Ponger_ref ponger) {
  must(Pinger_spawn(cx, "pinger", self->tally, ponger, self->rounds, NULL));
}

static void start_nested(vd_ctx *cx, Tally_ref tally, int64_t rounds) {
  Lobby_ref lobby;
  must(Lobby_spawn(cx, "lobby", tally, rounds, &lobby));
  must(Shell_spawn(cx, "shell", lobby, SHELLS, NULL));
}

const struct workload nested = {"nested", "message", 1000000, .plan = plan_ping_pong,
                                .start = start_nested};

/* ring: one token goes round, and adds up the positions that it passes. */

struct Link {
  Tally_ref tally;
  Link_ref next;
  int64_t position;
};
VD_CLASS(Link);

void Link_init(vd_ctx *cx, Link *self, Tally_ref tally, int64_t position) {
  self->tally = tally;
  self->position = position;
}

void Link_on_connect(vd_ctx *cx, Link *self, Link_ref next) {
  self->next = next;
}

void Link_on_token(vd_ctx *cx, Link *self, int64_t hops, int64_t checksum) {
  if (hops > 1)
    must(Link_send_token(cx, self->next, hops - 1, checksum + self->position));
  else
    must(Tally_send_add(cx, self->tally, checksum + self->position));
}

static struct plan plan_ring(int64_t hops) {
  const int64_t checksum = hops / LINKS * sum_to(LINKS) + sum_to(hops % LINKS);
  return (struct plan){.units = hops, .reports = 1, .checksum = checksum};
}

static void start_ring(vd_ctx *cx, Tally_ref tally, int64_t hops) {
  Link_ref links[LINKS];
  for (int i = 0; i < LINKS; i++)
    must(Link_spawn(cx, NULL, tally, i + 1, &links[i]));
  for (int i = 0; i < LINKS; i++)
    must(Link_send_connect(cx, links[i], links[(i + 1) % LINKS]));
  must(Link_send_token(cx, links[0], hops, 0));
}

const struct workload ring = {"ring", "message", 2000000, .plan = plan_ring, .start = start_ring};

/* counting and fan-in: one producer or many, each sending everything in a single turn. */

struct Producer {};
VD_CLASS(Producer);

void Producer_init(vd_ctx *cx, Producer *self, Counter_ref counter, int64_t count) {
  for (int64_t value = 1; value <= count; value++)
    must(Counter_send_add(cx, counter, value));
}

struct Counter {
  Tally_ref tally;
  int64_t left;
  int64_t checksum;
};
VD_CLASS(Counter);

void Counter_init(vd_ctx *cx, Counter *self, Tally_ref tally, int64_t expected) {
  self->tally = tally;
  self->left = expected;
}

void Counter_on_add(vd_ctx *cx, Counter *self, int64_t value) {
  self->checksum += value;
  if (--self->left == 0)
    must(Tally_send_add(cx, self->tally, self->checksum));
}

static void start_producers(vd_ctx *cx, Tally_ref tally, int producers, int64_t count) {
  Counter_ref counter;
  must(Counter_spawn(cx, "counter", tally, producers * count, &counter));
  for (int i = 0; i < producers; i++)
    must(Producer_spawn(cx, NULL, counter, count, NULL));
}

static struct plan plan_counting(int64_t count) {
  return (struct plan){.units = count, .reports = 1, .checksum = sum_to(count)};
}

static void start_counting(vd_ctx *cx, Tally_ref tally, int64_t count) {
  start_producers(cx, tally, 1, count);
}

const struct workload counting = {"counting", "message", 2000000, .plan = plan_counting,
                                  .start = start_counting};

static struct plan plan_fan_in(int64_t count) {
  return (struct plan){.units = SENDERS * count, .reports = 1, .checksum = SENDERS * sum_to(count)};
}

static void start_fan_in(vd_ctx *cx, Tally_ref tally, int64_t count) {
  start_producers(cx, tally, SENDERS, count);
}

const struct workload fan_in = {"fan-in", "message", 20000, .plan = plan_fan_in,
                                .start = start_fan_in};

/* big: every peer pings a random one, waits for the pong, and pings again. */

struct Peer {
  Tally_ref tally;
  int64_t pings;
  uint64_t seed;
  int64_t checksum;
  Peer_ref peers[PEERS];
};
VD_CLASS(Peer);

static void ping_any(vd_ctx *cx, Peer *self, int64_t round) {
  must(Peer_send_ping(cx, self->peers[random_below(&self->seed, PEERS)], Peer_self(cx), round));
}

void Peer_init(vd_ctx *cx, Peer *self, Tally_ref tally, int64_t pings, int64_t seed) {
  self->tally = tally;
  self->pings = pings;
  self->seed = (uint64_t)seed;
}

void Peer_on_start(vd_ctx *cx, Peer *self, vd_list_Peer peers) {
  memcpy(self->peers, peers.items, sizeof self->peers);
  ping_any(cx, self, self->pings);
}

void Peer_on_ping(vd_ctx *cx, Peer *self, Peer_ref sender, int64_t round) {
  must(Peer_send_pong(cx, sender, round));
}

void Peer_on_pong(vd_ctx *cx, Peer *self, int64_t round) {
  self->checksum += round;
  if (round > 1)
    ping_any(cx, self, round - 1);
  else
    must(Tally_send_add(cx, self->tally, self->checksum));
}

static struct plan plan_big(int64_t pings) {
  return (struct plan){
      .units = 2 * pings * PEERS, .reports = PEERS, .checksum = PEERS * sum_to(pings)};
}

static void start_big(vd_ctx *cx, Tally_ref tally, int64_t pings) {
  Peer_ref peers[PEERS];
  for (int i = 0; i < PEERS; i++)
    must(Peer_spawn(cx, NULL, tally, pings, i + 1, &peers[i]));
  for (int i = 0; i < PEERS; i++)
    must(Peer_send_start(cx, peers[i], (vd_list_Peer){peers, PEERS}));
}

const struct workload big = {"big", "message", 10000, .plan = plan_big, .start = start_big};

/* crowded: big, on more workers than there are cores. */

const struct workload crowded = {"crowded",     "message",        10000,
                                 .crowding = 8, .plan = plan_big, .start = start_big};
