/* The workload of nested calls: a teller calls an account, which calls another before it answers.
 * Money moves only to a later account, so that the calls form no cycle. An audit ends the run. */
#include <string.h>

#include "workload.h"

enum { TELLERS = 100, ACCOUNTS = 1000, LARGEST_AMOUNT = 100 };

struct transfer {
  size_t from;
  size_t to;
  int64_t amount;
};

static struct transfer random_transfer(uint64_t *seed) {
  const size_t from = random_below(seed, ACCOUNTS - 1);
  const size_t to = from + 1 + random_below(seed, ACCOUNTS - 1 - from);
  return (struct transfer){from, to, 1 + (int64_t)random_below(seed, LARGEST_AMOUNT)};
}

struct Account {
  int64_t balance;
};
VD_CLASS(Account);

static void confirm(vd_ctx *cx, void *state, int status, const void *result, uint64_t tag) {
  must(status);
}

void Account_on_transfer(vd_ctx *cx, Account *self, Account_ref to, int64_t amount) {
  self->balance -= amount;
  must(Account_call_credit(cx, to, amount, VD_SECONDS(5), confirm, 0));
}

void Account_on_credit(vd_ctx *cx, Account *self, int64_t amount) {
  self->balance += amount;
}

void Account_on_audit(vd_ctx *cx, Account *self, Tally_ref tally, int64_t weight) {
  must(Tally_send_add(cx, tally, weight * self->balance));
}

struct Teller {
  Tally_ref tally;
  int64_t left;
  uint64_t seed;
  Account_ref accounts[ACCOUNTS];
};
VD_CLASS(Teller);

static void transfer_next(vd_ctx *cx, void *state, int status, const void *result, uint64_t tag) {
  Teller *self = state;
  must(status);
  if (self->left-- == 0) {
    must(Tally_send_add(cx, self->tally, 0));
    return;
  }
  const struct transfer next = random_transfer(&self->seed);
  must(Account_call_transfer(cx, self->accounts[next.from], self->accounts[next.to], next.amount,
                             VD_SECONDS(5), transfer_next, 0));
}

void Teller_init(vd_ctx *cx, Teller *self, Tally_ref tally, vd_list_Account accounts,
                 int64_t transfers, int64_t seed) {
  self->tally = tally;
  self->left = transfers;
  self->seed = (uint64_t)seed;
  memcpy(self->accounts, accounts.items, sizeof self->accounts);
  transfer_next(cx, self, 0, NULL, 0);
}

/* The audit weighs each balance by its account's number. */
static struct plan plan_bank(int64_t transfers) {
  struct plan plan = {.units = TELLERS * transfers, .reports = TELLERS + ACCOUNTS};
  for (uint64_t teller = 1; teller <= TELLERS; teller++) {
    uint64_t seed = teller;
    for (int64_t i = 0; i < transfers; i++) {
      const struct transfer next = random_transfer(&seed);
      plan.checksum += next.amount * (int64_t)(next.to - next.from);
    }
  }
  return plan;
}

static void start_bank(vd_ctx *cx, Tally_ref tally, int64_t transfers) {
  Account_ref accounts[ACCOUNTS];
  for (int i = 0; i < ACCOUNTS; i++)
    must(Account_spawn(cx, NULL, &accounts[i]));
  for (int i = 1; i <= TELLERS; i++)
    must(Teller_spawn(cx, NULL, tally, (vd_list_Account){accounts, ACCOUNTS}, transfers, i, NULL));
  must(Tally_wait_total(cx, tally, TELLERS, VD_FOREVER, NULL));
  for (int i = 0; i < ACCOUNTS; i++)
    must(Account_send_audit(cx, accounts[i], tally, i));
}

const struct workload bank = {"bank", "transfer", 3000, .plan = plan_bank, .start = start_bank};
