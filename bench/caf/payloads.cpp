// The workloads that measure a payload, which is a vector, copied or moved.
#include <cstring>

#include "workload.hpp"

namespace {

constexpr int64_t PAIRS = 4, WINDOW = 8;
constexpr char FILLING = 7;

using block = std::vector<char>;

struct source_state {
  actor sink;
  block original;
  int64_t unsent, unanswered, sum = 0;
};

using source = stateful_actor<source_state>;

void count_answer(source *self, const actor &tally, int64_t value) {
  self->state.sum += value;
  if (--self->state.unanswered == 0)
    self->send(tally, add_atom::value, self->state.sum);
}

// copy

behavior copy_sink() {
  return {[](const block &payload) {
    int64_t number;
    memcpy(&number, payload.data(), sizeof number);
    return number + payload.back();
  }};
}

void send_copy(source *self) {
  const int64_t number = self->state.unsent--;
  memcpy(self->state.original.data(), &number, sizeof number);
  self->send(self->state.sink, self->state.original);
}

behavior copy_source(source *self, actor tally, size_t size, int64_t count) {
  self->state = {self->spawn(copy_sink), block(size, FILLING), count, count};
  for (int64_t i = 0; i < std::min(WINDOW, count); i++)
    send_copy(self);
  return {[=](int64_t value) {
    count_answer(self, tally, value);
    if (self->state.unsent > 0)
      send_copy(self);
  }};
}

// move

behavior move_sink() {
  return {[](int64_t number, block &payload) {
    const int64_t value = number + payload.back();
    return make_message(value, std::move(payload));
  }};
}

behavior move_source(source *self, actor tally, size_t size, int64_t count) {
  self->state = {self->spawn(move_sink), {}, count, count};
  for (int64_t i = 0; i < std::min(WINDOW, count); i++)
    self->send(self->state.sink, self->state.unsent--, block(size, FILLING));
  return {[=](int64_t value, block &payload) {
    count_answer(self, tally, value);
    if (self->state.unsent > 0)
      self->send(self->state.sink, self->state.unsent--, std::move(payload));
  }};
}

plan plan_payloads(int64_t count) {
  return {PAIRS * count, PAIRS * (sum_to(count) + count * FILLING)};
}

template <auto kind, size_t size> int64_t run_pairs(scoped_actor &host, int64_t count) {
  for (int64_t i = 0; i < PAIRS; i++)
    host->spawn(kind, actor{host}, size, count);
  return collect(host, PAIRS);
}

} // namespace

workloads payload_workloads() {
  return {{"copy-100", "round trip", 250000, plan_payloads, run_pairs<copy_source, 100>},
          {"copy-4k", "round trip", 150000, plan_payloads, run_pairs<copy_source, 4 << 10>},
          {"copy-1m", "round trip", 200, plan_payloads, run_pairs<copy_source, 1 << 20>},
          {"move-100", "round trip", 400000, plan_payloads, run_pairs<move_source, 100>},
          {"move-4k", "round trip", 400000, plan_payloads, run_pairs<move_source, 4 << 10>},
          {"move-1m", "round trip", 250000, plan_payloads, run_pairs<move_source, 1 << 20>}};
}
