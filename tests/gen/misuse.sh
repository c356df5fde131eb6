#!/bin/sh
# A wrong target, argument or promise fails to compile. A missing handler fails to link, but only
# where VD_CLASS asks for it.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

"$VEDETTE" gen "$fixtures/account.vd"

# Warnings stay warnings here, as under a plain `cc`.
try() {
  cat >try.c <<END
#include "account.vd.h"
int try(vd_ctx *cx, Account_ref account, Auditor_ref auditor, Account_withdraw_promise promise) {
  return $1;
}
END
  compile -Wno-error -c try.c
}

try 'Account_send_deposit(cx, account, 1) + Account_reply_withdraw(cx, promise, 1)'
expect_failure incompatible try 'Account_send_deposit(cx, auditor, 1)'
expect_failure incompatible try 'Account_send_deposit(cx, account.any, 1)'
expect_failure incompatible try 'Auditor_send_audit(cx, auditor, auditor)'
expect_failure incompatible try 'Account_reply_balance(cx, promise, 1)'
expect_failure int-conversion try 'Account_send_deposit(cx, account, "one")'
expect_failure 'too few' try 'Account_send_deposit(cx, account)'

try 'Account_after_deposit(cx, account, 1, VD_SECONDS(1), NULL) + Account_lookup(cx, "a", &account)'
try 'Account_took_deposit(cx, account, NULL) + Account_took_balance(cx, account)'
expect_failure incompatible try 'Account_every_deposit(cx, auditor, 1, VD_SECONDS(1), NULL)'
expect_failure int-conversion try 'Account_after_deposit(cx, account, "one", VD_SECONDS(1), NULL)'
expect_failure 'too few' try 'Account_after_deposit(cx, account, 1, NULL)'
expect_failure incompatible try 'Account_took_deposit(cx, auditor, NULL)'
expect_failure 'too many' try 'Account_took_balance(cx, account, NULL)'
expect_failure int-conversion try 'Account_answer_withdraw(cx, account, "one")'

# Older compilers only warn of these.
strictly() {
  try "$1" && compile -c try.c
}
expect_failure incompatible strictly 'Account_lookup(cx, "a", &auditor)'
expect_failure incompatible strictly 'Account_stub(cx, "a", &auditor)'
expect_failure incompatible strictly 'Account_took_deposit(cx, account, &(Account_withdraw_arguments){0})'
expect_failure Account_answer_deposit strictly 'Account_answer_deposit(cx, account)'

cat >class.c <<'END'
#include "account.vd.h"
struct Account {};
VD_CLASS(Account);
END
cat >handlers.c <<'END'
#include "account.vd.h"
void Account_init(vd_ctx *cx, Account *self, int64_t opening) {}
void Account_on_deposit(vd_ctx *cx, Account *self, int64_t amount) {}
void Account_on_withdraw(vd_ctx *cx, Account *self, int64_t n, Account_withdraw_promise p) {}
void Account_on_balance(vd_ctx *cx, Account *self, Account_balance_promise promise) {}
bool Account_withdraw_disabled(const Account *self, int64_t amount) { return false; }
END
cat >main.c <<'END'
#include "account.vd.h"
int main(void) {
  vd_ctx *cx;
  Account_ref account;
  return vd_start(NULL, &cx) || Account_spawn(cx, NULL, 1, &account) ||
         Account_wait_deposit(cx, account, 1, VD_SECONDS(20)) || vd_finish(cx);
}
END

for level in -O0 -O2; do
  compile $level -c main.c class.c account.vd.c
  build $level main.o class.o account.vd.o handlers.c
  ./program
  for missing in Account_init Account_on_deposit Account_withdraw_disabled; do
    grep -v $missing handlers.c >fewer.c
    expect_failure $missing build $level main.o class.o account.vd.o fewer.c
  done
done
expect_failure Account_vd_class build main.o account.vd.o handlers.c
