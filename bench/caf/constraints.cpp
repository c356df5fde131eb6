// The workloads in which traffic passes 10,000 waiting messages. A skipped message is tried again
// after each that is handled. To test only the oldest, the dam keeps them in a queue of its own.
#include <queue>

#include "workload.hpp"

namespace {

constexpr int64_t BOATS = 10000;

using fill_atom = atom_constant<atom("fill")>;
using pass_atom = atom_constant<atom("pass")>;

struct dam_state {
  int64_t level = 0, passed = 0, sum = 0;
  std::queue<int64_t> boats;
};

using dam = stateful_actor<dam_state>;

void let_pass(dam *self, const actor &tally) {
  self->state.sum += self->state.level;
  if (++self->state.passed == BOATS)
    self->send(tally, add_atom::value, self->state.sum);
}

behavior skipping_dam(dam *self, actor tally) {
  return {[=](pass_atom, int64_t draft) -> result<void> {
            if (self->state.level < draft)
              return skip();
            let_pass(self, tally);
            return unit;
          },
          [=](fill_atom) { return ++self->state.level; }};
}

behavior queueing_dam(dam *self, actor tally) {
  const auto release = [=] {
    for (auto &boats = self->state.boats; !boats.empty() && boats.front() <= self->state.level;
         boats.pop())
      let_pass(self, tally);
  };
  return {[=](fill_atom) {
            self->state.level++;
            release();
            return self->state.level;
          },
          [=](pass_atom, int64_t draft) {
            self->state.boats.push(draft);
            release();
          }};
}

behavior pump(event_based_actor *self, actor target, int64_t strokes) {
  for (int64_t i = 0; i < BOATS; i++)
    self->anon_send(target, pass_atom::value, strokes);
  self->send(target, fill_atom::value);
  return {[=](int64_t level) {
    if (level < strokes)
      self->send(target, fill_atom::value);
  }};
}

plan plan_dam(int64_t strokes) {
  return {strokes, BOATS * strokes};
}

template <auto kind> int64_t run_dam(scoped_actor &host, int64_t strokes) {
  host->spawn(pump, host->spawn(kind, actor{host}), strokes);
  return collect(host, 1);
}

} // namespace

workloads constraint_workloads() {
  return {{"disabled", "round trip", 1000, plan_dam, run_dam<skipping_dam>},
          {"disabled-in-order", "round trip", 1000000, plan_dam, run_dam<queueing_dam>}};
}
