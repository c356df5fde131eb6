/* The bank and the account of Jagannath et al., "Mutation Operators for Actor Systems". */
#include <stdio.h>
#include <string.h>

#include "actors.vd.h"

enum { MOST_ACCOUNTS = 16, NAME_SIZE = 32 };

static bool succeeded(int status, const char *action) {
  if (status < 0)
    fprintf(stderr, "cannot %s: %s\n", action, vd_strerror(status));
  return status >= 0;
}

/* An account. A withdrawal or a transfer waits until the balance covers it. */

struct Account {
  int64_t id;
  int64_t balance;
  char first[NAME_SIZE];
  char last[NAME_SIZE];
};
VD_CLASS(Account);

void Account_init(vd_ctx *cx, Account *self, int64_t id, int64_t balance, const char *first,
                  const char *last) {
  self->id = id;
  self->balance = balance;
  snprintf(self->first, sizeof self->first, "%s", first);
  snprintf(self->last, sizeof self->last, "%s", last);
}

int64_t Account_probe_funds(const Account *self) {
  return self->balance;
}

void Account_on_deposit(vd_ctx *cx, Account *self, int64_t amount) {
  self->balance += amount;
}

bool Account_withdraw_disabled(const Account *self, int64_t amount) {
  return amount > self->balance;
}

void Account_on_withdraw(vd_ctx *cx, Account *self, int64_t amount) {
  self->balance -= amount;
}

bool Account_transfer_disabled(const Account *self, Account_ref destination, int64_t amount) {
  return amount > self->balance;
}

static void finish_transfer(vd_ctx *cx, void *self, int status, const void *result, uint64_t tag) {
  succeeded(status, "finish a transfer");
}

void Account_on_transfer(vd_ctx *cx, Account *self, Account_ref destination, int64_t amount) {
  self->balance -= amount;
  succeeded(Account_call_deposit(cx, destination, amount, VD_FOREVER, finish_transfer, 0), "pay");
}

void Account_on_close(vd_ctx *cx, Account *self, Account_close_promise promise) {
  succeeded(Account_reply_close(cx, promise, self->first, self->last, self->balance), "reply");
  memset(self->first, 0, sizeof self->first);
  memset(self->last, 0, sizeof self->last);
}

/* The bank, which numbers accounts from 0, and passes orders on to them. */

struct Bank {
  Account_ref accounts[MOST_ACCOUNTS];
  int64_t count;
  Bank_closeAccount_promise closing; /* the call to the account holds back any other */
};
VD_CLASS(Bank);

/* Nothing can be sent to the null reference, which an unknown number gives. */
static Account_ref find(const Bank *self, int64_t id) {
  return id >= 0 && id < self->count ? self->accounts[id] : (Account_ref){0};
}

/* Answers with the account's number, or with a negative code. A first name has one account. */
void Bank_on_openAccount(vd_ctx *cx, Bank *self, int64_t opening, const char *first,
                         const char *last, Bank_openAccount_promise promise) {
  const int64_t id = self->count;
  int status = VD_EFULL;
  if (id < MOST_ACCOUNTS)
    status = Account_spawn(cx, first, id, opening, first, last, &self->accounts[id]);
  self->count += status == 0;
  succeeded(Bank_reply_openAccount(cx, promise, status == 0 ? id : status), "reply");
}

void Bank_on_deposit(vd_ctx *cx, Bank *self, int64_t id, int64_t amount) {
  succeeded(Account_send_deposit(cx, find(self, id), amount), "deposit");
}

void Bank_on_withdraw(vd_ctx *cx, Bank *self, int64_t id, int64_t amount) {
  succeeded(Account_send_withdraw(cx, find(self, id), amount), "withdraw");
}

void Bank_on_transfer(vd_ctx *cx, Bank *self, int64_t source, int64_t destination, int64_t amount) {
  const Account_ref payee = find(self, destination);
  succeeded(Account_send_transfer(cx, find(self, source), payee, amount), "transfer");
}

static void finish_closing(vd_ctx *cx, void *state, int status, const Account_close_result *end,
                           uint64_t id) {
  const Bank *self = state;
  const Account_close_result none = {"", "", status};
  end = end ? end : &none;
  succeeded(vd_stop(cx, find(self, (int64_t)id).any), "stop an account");
  succeeded(Bank_reply_closeAccount(cx, self->closing, end->first, end->last, end->balance),
            "reply");
}

/* Answers with the holder and the balance, or with a negative code for that. */
void Bank_on_closeAccount(vd_ctx *cx, Bank *self, int64_t id, Bank_closeAccount_promise promise) {
  self->closing = promise;
  const int status =
      Account_call_close(cx, find(self, id), VD_FOREVER, finish_closing, (uint64_t)id);
  if (status < 0)
    finish_closing(cx, self, status, NULL, (uint64_t)id);
}
