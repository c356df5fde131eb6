/* The workload that measures a call: each client calls random accounts, one after another, and
 * adds up the balances that they answer with. */
#include <string.h>

#include "workload.h"

enum { CALLERS = 100, LEDGERS = 1000 };

struct Ledger {
  int64_t balance;
};
VD_CLASS(Ledger);

void Ledger_on_deposit(vd_ctx *cx, Ledger *self, int64_t amount, Ledger_deposit_promise promise) {
  self->balance += amount;
  must(Ledger_reply_deposit(cx, promise, self->balance));
}

struct Caller {
  Tally_ref tally;
  int64_t left;
  uint64_t seed;
  int64_t checksum;
  Ledger_ref ledgers[LEDGERS];
};
VD_CLASS(Caller);

static void call_any(vd_ctx *cx, Caller *self);

static void take_balance(vd_ctx *cx, void *state, int status, const Ledger_deposit_result *result,
                         uint64_t tag) {
  Caller *self = state;
  must(status);
  self->checksum += result->balance;
  if (--self->left > 0)
    call_any(cx, self);
  else
    must(Tally_send_add(cx, self->tally, self->checksum));
}

static void call_any(vd_ctx *cx, Caller *self) {
  const Ledger_ref ledger = self->ledgers[random_below(&self->seed, LEDGERS)];
  must(Ledger_call_deposit(cx, ledger, 1, VD_SECONDS(5), take_balance, 0));
}

void Caller_init(vd_ctx *cx, Caller *self, Tally_ref tally, int64_t calls, int64_t seed) {
  self->tally = tally;
  self->left = calls;
  self->seed = (uint64_t)seed;
}

void Caller_on_start(vd_ctx *cx, Caller *self, vd_list_Ledger ledgers) {
  memcpy(self->ledgers, ledgers.items, sizeof self->ledgers);
  call_any(cx, self);
}

/* In any order, an account that is called n times answers 1, 2, … n. */
static struct plan plan_call(int64_t calls) {
  struct plan plan = {.units = CALLERS * calls, .reports = CALLERS};
  int64_t balances[LEDGERS] = {0};
  for (uint64_t caller = 1; caller <= CALLERS; caller++) {
    uint64_t seed = caller;
    for (int64_t i = 0; i < calls; i++)
      plan.checksum += ++balances[random_below(&seed, LEDGERS)];
  }
  return plan;
}

static void start_call(vd_ctx *cx, Tally_ref tally, int64_t calls) {
  Ledger_ref ledgers[LEDGERS];
  for (int i = 0; i < LEDGERS; i++)
    must(Ledger_spawn(cx, NULL, &ledgers[i]));
  for (int i = 1; i <= CALLERS; i++) {
    Caller_ref caller;
    must(Caller_spawn(cx, NULL, tally, calls, i, &caller));
    must(Caller_send_start(cx, caller, (vd_list_Ledger){ledgers, LEDGERS}));
  }
}

const struct workload call = {"call", "call", 10000, .plan = plan_call, .start = start_call};
