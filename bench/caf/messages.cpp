// The workloads that measure a message: ping-pong, ring, counting, fan-in, big and crowded.
#include "workload.hpp"

behavior counter(event_based_actor *self, actor tally, int64_t expected) {
  return {[=, sum = int64_t{0}](add_atom, int64_t value) mutable {
    sum += value;
    if (--expected == 0)
      self->send(tally, add_atom::value, sum);
  }};
}

namespace {

constexpr int64_t LINKS = 100, SENDERS = 100, PEERS = 120;

using token_atom = atom_constant<atom("token")>;

// ping-pong

behavior ponger() {
  return {[](ping_atom, int64_t round) { return make_result(pong_atom::value, round); }};
}

behavior pinger(event_based_actor *self, actor tally, actor partner, int64_t rounds) {
  self->send(partner, ping_atom::value, rounds);
  return {[=, sum = int64_t{0}](pong_atom, int64_t round) mutable {
    sum += round;
    if (round > 1)
      self->send(partner, ping_atom::value, round - 1);
    else
      self->send(tally, add_atom::value, sum);
  }};
}

plan plan_ping_pong(int64_t rounds) {
  return {2 * rounds, sum_to(rounds)};
}

int64_t ping_pong(scoped_actor &host, int64_t rounds) {
  host->spawn(pinger, actor{host}, host->spawn(ponger), rounds);
  return collect(host, 1);
}

// ring

struct link_state {
  actor next;
};

behavior ring_link(stateful_actor<link_state> *self, actor tally, int64_t position) {
  return {[=](connect_atom, const actor &next) { self->state.next = next; },
          [=](token_atom, int64_t hops, int64_t sum) {
            if (hops > 1)
              self->send(self->state.next, token_atom::value, hops - 1, sum + position);
            else
              self->send(tally, add_atom::value, sum + position);
          }};
}

plan plan_ring(int64_t hops) {
  return {hops, hops / LINKS * sum_to(LINKS) + sum_to(hops % LINKS)};
}

int64_t ring(scoped_actor &host, int64_t hops) {
  std::vector<actor> links;
  for (int64_t position = 1; position <= LINKS; position++)
    links.push_back(host->spawn(ring_link, actor{host}, position));
  for (int64_t i = 0; i < LINKS; i++)
    host->send(links[i], connect_atom::value, links[(i + 1) % LINKS]);
  host->send(links[0], token_atom::value, hops, int64_t{0});
  const int64_t checksum = collect(host, 1);
  end_all(links);
  return checksum;
}

// counting and fan-in

void producer(event_based_actor *self, actor target, int64_t count) {
  for (int64_t value = 1; value <= count; value++)
    self->send(target, add_atom::value, value);
}

template <int64_t producers> plan plan_producers(int64_t count) {
  return {producers * count, producers * sum_to(count)};
}

template <int64_t producers> int64_t run_producers(scoped_actor &host, int64_t count) {
  const actor target = host->spawn(counter, actor{host}, producers * count);
  for (int64_t i = 0; i < producers; i++)
    host->spawn(producer, target, count);
  return collect(host, 1);
}

// big

struct peer_state {
  std::vector<actor> peers;
  uint64_t seed;
  int64_t sum = 0;
};

behavior peer(stateful_actor<peer_state> *self, actor tally, int64_t pings, uint64_t seed) {
  self->state.seed = seed;
  const auto ping_any = [=](int64_t round) {
    self->send(self->state.peers[random_below(self->state.seed, PEERS)], ping_atom::value, round);
  };
  return {[](ping_atom, int64_t round) { return make_result(pong_atom::value, round); },
          [=](pong_atom, int64_t round) {
            self->state.sum += round;
            if (round > 1)
              ping_any(round - 1);
            else
              self->send(tally, add_atom::value, self->state.sum);
          },
          [=](start_atom, const std::vector<actor> &peers) {
            self->state.peers = peers;
            ping_any(pings);
          }};
}

plan plan_big(int64_t pings) {
  return {2 * PEERS * pings, PEERS * sum_to(pings)};
}

int64_t big(scoped_actor &host, int64_t pings) {
  std::vector<actor> peers;
  for (uint64_t seed = 1; seed <= PEERS; seed++)
    peers.push_back(host->spawn(peer, actor{host}, pings, seed));
  for (const actor &each : peers)
    host->send(each, start_atom::value, peers);
  const int64_t checksum = collect(host, PEERS);
  end_all(peers);
  return checksum;
}

} // namespace

workloads message_workloads() {
  return {{"ping-pong", "message", 1000000, plan_ping_pong, ping_pong},
          {"ring", "message", 2000000, plan_ring, ring},
          {"counting", "message", 2000000, plan_producers<1>, run_producers<1>},
          {"fan-in", "message", 20000, plan_producers<SENDERS>, run_producers<SENDERS>},
          {"big", "message", 10000, plan_big, big},
          {"crowded", "message", 10000, plan_big, big}};
}
