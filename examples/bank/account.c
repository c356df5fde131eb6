/* An account. A withdrawal or a transfer stays in the mailbox until the balance covers it. */
#include "account.h"

#include "audit.h"
#include "example.h"

enum fault planted_fault;

struct Account {
  int64_t id;
  int64_t balance;
  Holder_ref destination; /* of the transfer under way; the call holds back any other */
};

static void close_account(vd_ctx *cx, Account *self) {
  audit_closing_balance(self->id, self->balance);
}

VD_CLASS(Account, .fini = close_account);

void Account_init(vd_ctx *cx, Account *self, int64_t id, int64_t opening) {
  self->id = id;
  self->balance = opening;
}

int64_t Account_probe_balance(const Account *self) {
  return self->balance;
}

void Account_on_deposit(vd_ctx *cx, Account *self, int64_t amount) {
  self->balance += amount;
}

void Account_on_credit(vd_ctx *cx, Account *self, int64_t amount) {
  self->balance += amount;
}

bool Account_withdraw_disabled(const Account *self, int64_t amount, Payee_ref payee) {
  return amount > self->balance && planted_fault != FAULT_OVERDRAFT;
}

void Account_on_withdraw(vd_ctx *cx, Account *self, int64_t amount, Payee_ref payee) {
  self->balance -= amount;
  succeeded(Payee_send_cash(cx, payee, amount), "pay out");
}

/* Two accounts that transfer to each other at once would wait for ever, so the runtime fails one
 * call with VD_ECYCLE, which means that its credit will never be taken. That account refunds
 * itself and tries again, behind the credit that the other is waiting on. */
static void finish_transfer(vd_ctx *cx, void *state, int status, const void *result,
                            uint64_t amount) {
  const Account *self = state;
  if (status != VD_ECYCLE) {
    if (planted_fault == FAULT_DOUBLE_CREDIT)
      succeeded(Holder_send_credit(cx, self->destination, (int64_t)amount), "credit again");
    succeeded(status, "transfer");
    return;
  }
  const Account_ref own = Account_self(cx);
  if (succeeded(Account_send_credit(cx, own, (int64_t)amount), "refund a transfer"))
    succeeded(Account_send_transfer(cx, own, self->destination, (int64_t)amount),
              "retry a transfer");
}

bool Account_transfer_disabled(const Account *self, Holder_ref destination, int64_t amount) {
  return amount > self->balance;
}

void Account_on_transfer(vd_ctx *cx, Account *self, Holder_ref destination, int64_t amount) {
  self->balance -= amount;
  self->destination = destination;
  if (planted_fault == FAULT_LOST_TRANSFER)
    return;
  succeeded(
      Holder_call_credit(cx, destination, amount, VD_FOREVER, finish_transfer, (uint64_t)amount),
      "start a transfer");
}
