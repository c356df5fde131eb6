// The workloads that send from outside the workers: host-sends, and latency idle and under load.
#include <algorithm>
#include <cinttypes>
#include <thread>

#include "workload.hpp"

namespace {

constexpr int64_t HOST_THREADS = 4, RALLIES = 50;
constexpr std::chrono::microseconds GAP{500};

// host-sends

plan plan_host_sends(int64_t count) {
  return {HOST_THREADS * count, HOST_THREADS * sum_to(count)};
}

int64_t host_sends(scoped_actor &host, int64_t count) {
  const actor target = host->spawn(counter, actor{host}, HOST_THREADS * count);
  std::vector<std::thread> threads;
  for (int64_t i = 0; i < HOST_THREADS; i++)
    threads.emplace_back([&] {
      for (int64_t value = 1; value <= count; value++)
        anon_send(target, add_atom::value, value);
    });
  for (std::thread &each : threads)
    each.join();
  return collect(host, 1);
}

// latency

behavior stopwatch(event_based_actor *self, actor tally, size_t samples) {
  return {[=, delays = std::vector<int64_t>{}](int64_t sent) mutable {
    delays.push_back(nanoseconds() - sent);
    if (delays.size() < samples)
      return;
    std::sort(delays.begin(), delays.end());
    for (const int percent : {50, 99})
      printf("%" PRId64 " ns at p%d\n", delays[samples * percent / 100], percent);
    self->send(tally, add_atom::value, static_cast<int64_t>(delays.size()));
  }};
}

behavior player(event_based_actor *self) {
  return {[=](const actor &from) { self->send(from, actor{self}); }};
}

plan plan_latency(int64_t samples) {
  return {samples, samples};
}

template <int64_t rallies> int64_t latency(scoped_actor &host, int64_t samples) {
  std::vector<actor> servers;
  for (int64_t i = 0; i < rallies; i++) {
    servers.push_back(host->spawn(player));
    anon_send(host->spawn(player), servers.back());
  }
  const actor target = host->spawn(stopwatch, actor{host}, static_cast<size_t>(samples));
  for (int64_t i = 0; i < samples; i++) {
    std::this_thread::sleep_for(GAP);
    anon_send(target, nanoseconds());
  }
  std::this_thread::sleep_for(GAP);
  end_all(servers);
  return collect(host, 1);
}

} // namespace

// Under the default policy the load keeps the samples waiting until it ends.
workloads host_workloads() {
  return {{"host-sends", "message", 250000, plan_host_sends, host_sends},
          {"latency-idle", "sample", 1000, plan_latency, latency<0>, measure::itself},
          {"latency-loaded", "sample", 1000, plan_latency, latency<RALLIES>, measure::itself,
           "sharing"}};
}
