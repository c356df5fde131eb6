/* A customer who spends first and pays in afterwards. Its orders often have to wait for the money,
 * but none waits for ever. */
#include "audit.h"
#include "example.h"

enum { LARGEST_AMOUNT = 200 };

struct Customer {
  Bank_ref bank;
  int64_t account;
  int64_t accounts;
  uint64_t seed;
};
VD_CLASS(Customer);

void Customer_init(vd_ctx *cx, Customer *self, Bank_ref bank, int64_t account, int64_t accounts,
                   int64_t seed) {
  *self =
      (Customer){.bank = bank, .account = account, .accounts = accounts, .seed = (uint64_t)seed};
}

static void withdraw(vd_ctx *cx, Customer *self, int64_t amount) {
  audit_order(self->account, -amount);
  audit_cash_due(amount);
  const Payee_ref payee = Customer_as_Payee(Customer_self(cx));
  succeeded(Bank_send_withdraw(cx, self->bank, self->account, amount, payee), "withdraw");
}

static void transfer(vd_ctx *cx, Customer *self, int64_t amount) {
  const int64_t distance = random_between(&self->seed, 1, self->accounts - 1);
  const int64_t destination = (self->account + distance) % self->accounts;
  audit_order(self->account, -amount);
  audit_order(destination, amount);
  succeeded(Bank_send_transfer(cx, self->bank, self->account, destination, amount), "transfer");
}

static void deposit(vd_ctx *cx, Customer *self, int64_t amount) {
  audit_order(self->account, amount);
  succeeded(Bank_send_deposit(cx, self->bank, self->account, amount), "deposit");
}

void Customer_on_splurge(vd_ctx *cx, Customer *self, int64_t amount) {
  withdraw(cx, self, amount);
  deposit(cx, self, amount);
}

void Customer_on_shop(vd_ctx *cx, Customer *self, int64_t rounds) {
  const int64_t amount = random_between(&self->seed, 1, LARGEST_AMOUNT);
  if (one_in(&self->seed, 2))
    withdraw(cx, self, amount);
  else
    transfer(cx, self, amount);
  deposit(cx, self, amount);
  if (rounds > 1)
    succeeded(Customer_send_shop(cx, Customer_self(cx), rounds - 1), "go on shopping");
}

void Customer_on_cash(vd_ctx *cx, Customer *self, int64_t amount) {
  audit_cash_due(-amount);
}
