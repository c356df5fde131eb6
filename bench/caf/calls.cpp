// The workloads that measure a call: call, and bank, whose calls nest. Unlike the others' calls,
// these have no timeout, which in CAF would be work for the clock's thread each time.
#include "workload.hpp"

namespace {

constexpr uint64_t CLIENTS = 100, ACCOUNTS = 1000, LARGEST_AMOUNT = 100;

using deposit_atom = atom_constant<atom("deposit")>;
using transfer_atom = atom_constant<atom("transfer")>;
using audit_atom = atom_constant<atom("audit")>;

struct account_state {
  int64_t balance = 0;
};

behavior account(stateful_actor<account_state> *self) {
  return {[=](deposit_atom, int64_t amount) { return self->state.balance += amount; },
          [=](transfer_atom, const actor &to, int64_t amount) {
            self->state.balance -= amount;
            auto promise = self->make_response_promise();
            self->request(to, infinite, deposit_atom::value, amount).await([=](int64_t) mutable {
              promise.deliver(ok_atom::value);
            });
            return promise;
          },
          [=](audit_atom, int64_t weight) {
            return make_result(add_atom::value, weight * self->state.balance);
          }};
}

struct client_state {
  actor tally;
  std::vector<actor> accounts;
  uint64_t seed;
  int64_t left;
  int64_t sum = 0;
};

using client = stateful_actor<client_state>;

std::vector<actor> open_accounts(scoped_actor &host) {
  std::vector<actor> accounts;
  while (accounts.size() < ACCOUNTS)
    accounts.push_back(host->spawn(account));
  return accounts;
}

int64_t run_clients(scoped_actor &host, const std::vector<actor> &accounts, int64_t calls,
                    void (*begin)(client *)) {
  for (uint64_t seed = 1; seed <= CLIENTS; seed++)
    host->spawn([=, tally = actor{host}](client *self) {
      self->state = {tally, accounts, seed, calls};
      begin(self);
    });
  return collect(host, CLIENTS);
}

// call

void deposit_next(client *self) {
  client_state &state = self->state;
  if (state.left-- == 0) {
    self->send(state.tally, add_atom::value, state.sum);
    return;
  }
  const actor &target = state.accounts[random_below(state.seed, ACCOUNTS)];
  self->request(target, infinite, deposit_atom::value, int64_t{1}).then([=](int64_t balance) {
    self->state.sum += balance;
    deposit_next(self);
  });
}

plan plan_call(int64_t calls) {
  plan expected{int64_t{CLIENTS} * calls, 0};
  std::vector<int64_t> balances(ACCOUNTS);
  for (uint64_t first = 1; first <= CLIENTS; first++) {
    uint64_t seed = first;
    for (int64_t i = 0; i < calls; i++)
      expected.checksum += ++balances[random_below(seed, ACCOUNTS)];
  }
  return expected;
}

int64_t call(scoped_actor &host, int64_t calls) {
  return run_clients(host, open_accounts(host), calls, deposit_next);
}

// bank

struct transfer {
  size_t from;
  size_t to;
  int64_t amount;

  explicit transfer(uint64_t &seed)
      : from(random_below(seed, ACCOUNTS - 1)),
        to(from + 1 + random_below(seed, ACCOUNTS - 1 - from)),
        amount(1 + random_below(seed, LARGEST_AMOUNT)) {}
};

void transfer_next(client *self) {
  client_state &state = self->state;
  if (state.left-- == 0) {
    self->send(state.tally, add_atom::value, int64_t{0});
    return;
  }
  const transfer next{state.seed};
  self->request(state.accounts[next.from], infinite, transfer_atom::value, state.accounts[next.to],
                next.amount)
      .then([=](ok_atom) { transfer_next(self); });
}

plan plan_bank(int64_t transfers) {
  plan expected{int64_t{CLIENTS} * transfers, 0};
  for (uint64_t first = 1; first <= CLIENTS; first++) {
    uint64_t seed = first;
    for (int64_t i = 0; i < transfers; i++) {
      const transfer next{seed};
      expected.checksum += next.amount * (next.to - next.from);
    }
  }
  return expected;
}

int64_t bank(scoped_actor &host, int64_t transfers) {
  const std::vector<actor> accounts = open_accounts(host);
  run_clients(host, accounts, transfers, transfer_next);
  int64_t weight = 0;
  for (const actor &each : accounts)
    host->send(each, audit_atom::value, weight++);
  return collect(host, ACCOUNTS);
}

} // namespace

workloads call_workloads() {
  return {{"call", "call", 10000, plan_call, call}, {"bank", "transfer", 3000, plan_bank, bank}};
}
