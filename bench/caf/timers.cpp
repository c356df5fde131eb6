// The workload that measures a timer.
#include "workload.hpp"

namespace {

constexpr size_t LONGEST_DELAY_MS = 20;

behavior sleeper(event_based_actor *self, actor tally, int64_t count) {
  uint64_t seed = 1;
  for (int64_t value = 1; value <= count; value++) {
    const std::chrono::milliseconds delay(1 + random_below(seed, LONGEST_DELAY_MS));
    self->delayed_send(self, delay, add_atom::value, value);
  }
  return counter(self, tally, count);
}

plan plan_timers(int64_t count) {
  return {count, sum_to(count)};
}

int64_t timers(scoped_actor &host, int64_t count) {
  host->spawn(sleeper, actor{host}, count);
  return collect(host, 1);
}

} // namespace

workloads timer_workloads() {
  return {{"timers", "timer", 1000000, plan_timers, timers}};
}
