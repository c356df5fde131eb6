// The workloads that measure an actor: fork-join, skynet, chain and idle.
#include "workload.hpp"

namespace {

constexpr int64_t FAN_OUT = 10, IDLE_BATCH = 1000;

using work_atom = atom_constant<atom("work")>;

plan plan_each(int64_t count) {
  return {count, sum_to(count)};
}

// fork-join: lazy_init saves scheduling a job before its message is there.

behavior job(event_based_actor *self) {
  return {[=](work_atom, int64_t value) {
    self->quit();
    return make_result(add_atom::value, value);
  }};
}

behavior forker(event_based_actor *self, actor tally, int64_t children) {
  for (int64_t value = 1; value <= children; value++)
    self->send(self->spawn<lazy_init>(job), work_atom::value, value);
  return counter(self, tally, children);
}

int64_t fork_join(scoped_actor &host, int64_t children) {
  host->spawn(forker, actor{host}, children);
  return collect(host, 1);
}

// skynet

int64_t leaves_before(int64_t leaves, int64_t child) {
  return leaves * child / FAN_OUT;
}

behavior branch(event_based_actor *self, actor parent, int64_t first, int64_t leaves) {
  if (leaves == 1) {
    self->send(parent, add_atom::value, first);
    return {};
  }
  int64_t children = 0;
  for (int64_t i = 0; i < FAN_OUT; i++) {
    const int64_t skipped = leaves_before(leaves, i);
    const int64_t share = leaves_before(leaves, i + 1) - skipped;
    if (share > 0) {
      self->spawn(branch, actor{self}, first + skipped, share);
      children++;
    }
  }
  return counter(self, parent, children);
}

int64_t count_branches(int64_t leaves) {
  int64_t count = leaves > 0;
  for (int64_t i = 0; leaves > 1 && i < FAN_OUT; i++)
    count += count_branches(leaves_before(leaves, i + 1) - leaves_before(leaves, i));
  return count;
}

plan plan_skynet(int64_t leaves) {
  return {count_branches(leaves), sum_to(leaves)};
}

int64_t skynet(scoped_actor &host, int64_t leaves) {
  host->spawn(branch, actor{host}, int64_t{1}, leaves);
  return collect(host, 1);
}

// chain

behavior heir(event_based_actor *self, actor parent, int64_t height) {
  if (height == 1) {
    self->send(parent, add_atom::value, height);
    return {};
  }
  self->spawn(heir, actor{self}, height - 1);
  return {[=](add_atom, int64_t value) {
    self->send(parent, add_atom::value, value + height);
    self->quit();
  }};
}

int64_t chain(scoped_actor &host, int64_t height) {
  host->spawn(heir, actor{host}, height);
  return collect(host, 1);
}

// idle

behavior idler(event_based_actor *self, actor tally) {
  self->send(tally, add_atom::value, int64_t{1});
  return {[=](close_atom) { self->quit(); }};
}

plan plan_idle(int64_t count) {
  return {count, count};
}

int64_t idle(scoped_actor &host, int64_t count) {
  static std::vector<actor> idlers; // keeps them alive until they have been measured
  idlers.reserve(count);
  int64_t started = 0;
  while (started < count) {
    const int64_t batch = std::min(IDLE_BATCH, count - started);
    for (int64_t i = 0; i < batch; i++)
      idlers.push_back(host->spawn(idler, actor{host}));
    started += collect(host, batch);
  }
  return started;
}

} // namespace

// Under the default policy a thief walks the whole run queue, which makes fork-join quadratic.
workloads actor_workloads() {
  return {{"fork-join", "actor", 1000000, plan_each, fork_join, measure::time, "sharing"},
          {"skynet", "actor", 1000000, plan_skynet, skynet},
          {"chain", "actor", 1000000, plan_each, chain},
          {"idle", "actor", 1000000, plan_idle, idle, measure::memory}};
}
