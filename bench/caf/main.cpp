// Runs one workload, checks its result, and prints its cost per unit. The time runs from the first
// spawn until every actor has ended.
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <unistd.h>

#include "workload.hpp"

int64_t collect(scoped_actor &host, int64_t count) {
  int64_t sum = 0, received = 0;
  host->receive_for(received, count)([&](add_atom, int64_t value) { sum += value; });
  return sum;
}

void end_all(const std::vector<actor> &actors) {
  for (const actor &each : actors)
    anon_send_exit(each, exit_reason::user_shutdown);
}

static double resident_bytes() {
  double mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

// It ends the process itself, since idle's actors would keep the system from ending.
[[noreturn]] static void run(const workload &chosen, int64_t size, int64_t threads) {
  const plan expected = chosen.make_plan(size);
  actor_system_config config;
  config.set("scheduler.max-threads", threads);
  config.set("scheduler.policy", atom_from_string(chosen.policy));
  actor_system system{config};
  scoped_actor host{system};

  const double bytes_before = resident_bytes();
  const int64_t started = nanoseconds();
  const int64_t checksum = chosen.run(host, size);
  if (chosen.measured == measure::time)
    host->await_all_other_actors_done();
  const double elapsed = nanoseconds() - started;

  if (checksum != expected.checksum) {
    fprintf(stderr, "the checksum is %" PRId64 ", not %" PRId64 "\n", checksum, expected.checksum);
    _exit(EXIT_FAILURE);
  }
  const bool is_timed = chosen.measured == measure::time;
  if (chosen.measured != measure::itself)
    printf("%.1f %s per %s, %" PRId64 " times\n",
           (is_timed ? elapsed : resident_bytes() - bytes_before) / expected.units,
           is_timed ? "ns" : "bytes", chosen.unit.c_str(), expected.units);
  _exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

int main(int argc, char **argv) {
  for (auto topic :
       {message_workloads, actor_workloads, call_workloads, savina_workloads, queens_workloads,
        payload_workloads, constraint_workloads, timer_workloads, host_workloads})
    for (const workload &each : topic())
      if (argc == 4 && each.name == argv[1])
        run(each, std::max<int64_t>(1, each.size * std::stod(argv[2]) + 0.5), std::stoi(argv[3]));
  fputs("usage: workloads NAME SCALE THREADS\n", stderr);
  return 2;
}
