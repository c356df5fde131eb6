/* The bank: it opens accounts, numbers them from 0, and passes orders on to them. */
#include <stdlib.h>

#include "bank.vd.h"
#include "example.h"

struct Bank {
  Account_ref *accounts;
  int64_t count;
  int64_t capacity;
};

static void close_bank(vd_ctx *cx, Bank *self) {
  free(self->accounts);
}

VD_CLASS(Bank, .fini = close_bank);

static int make_room(Bank *self) {
  if (self->count < self->capacity)
    return 0;
  const int64_t capacity = 2 * self->capacity + 8;
  Account_ref *accounts = realloc(self->accounts, (size_t)capacity * sizeof *accounts);
  if (!accounts)
    return VD_ENOMEM;
  self->accounts = accounts;
  self->capacity = capacity;
  return 0;
}

/* Answers with the new account's number, or with a negative error code. */
void Bank_on_openAccount(vd_ctx *cx, Bank *self, const char *holder, int64_t opening,
                         Bank_openAccount_promise promise) {
  int status = make_room(self);
  if (status == 0)
    status = Account_spawn(cx, holder, self->count, opening, &self->accounts[self->count]);
  succeeded(Bank_reply_openAccount(cx, promise, status == 0 ? self->count++ : status), "reply");
}

static bool has_account(const Bank *self, int64_t id) {
  return succeeded(id >= 0 && id < self->count ? 0 : VD_EINVAL, "find an account");
}

void Bank_on_deposit(vd_ctx *cx, Bank *self, int64_t id, int64_t amount) {
  if (has_account(self, id))
    succeeded(Account_send_deposit(cx, self->accounts[id], amount), "pass on a deposit");
}

void Bank_on_withdraw(vd_ctx *cx, Bank *self, int64_t id, int64_t amount, Payee_ref payee) {
  if (has_account(self, id))
    succeeded(Account_send_withdraw(cx, self->accounts[id], amount, payee), "pass on a withdrawal");
}

void Bank_on_transfer(vd_ctx *cx, Bank *self, int64_t source, int64_t destination, int64_t amount) {
  if (source != destination && has_account(self, source) && has_account(self, destination))
    succeeded(Account_send_transfer(cx, self->accounts[source],
                                    Account_as_Holder(self->accounts[destination]), amount),
              "pass on a transfer");
}
