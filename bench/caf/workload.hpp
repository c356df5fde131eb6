// What a workload is in CAF 0.17, and what several of them need.
#ifndef BENCH_CAF_WORKLOAD_HPP
#define BENCH_CAF_WORKLOAD_HPP

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <caf/all.hpp>

using namespace caf;

using start_atom = atom_constant<atom("start")>;

// What a correct run comes to. Working it out is not timed.
struct plan {
  int64_t units;
  int64_t checksum;
};

enum class measure { time, memory, itself };

struct workload {
  std::string name;
  std::string unit;
  int64_t size;
  std::function<plan(int64_t size)> make_plan;
  std::function<int64_t(scoped_actor &host, int64_t size)> run; // returns the checksum
  measure measured = measure::time;
  const char *policy = "stealing"; // CAF's default
};

using workloads = std::vector<workload>;
workloads message_workloads(), actor_workloads(), call_workloads(), savina_workloads(),
    queens_workloads(), payload_workloads(), constraint_workloads(), timer_workloads(),
    host_workloads();

// Waits for `count` values, and adds them up.
int64_t collect(scoped_actor &host, int64_t count);

// An actor ends once nobody refers to it, so this is for those that refer to each other.
void end_all(const std::vector<actor> &actors);

// Adds up `expected` values, and sends the sum to the tally.
behavior counter(event_based_actor *self, actor tally, int64_t expected);

inline int64_t nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline int64_t sum_to(int64_t n) {
  return n * (n + 1) / 2;
}

inline size_t random_below(uint64_t &seed, size_t bound) {
  seed = seed * 48271 % 2147483647;
  return seed % bound;
}

#endif
