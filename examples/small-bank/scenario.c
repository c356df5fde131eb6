/* A day at the small bank. It looks at no result, so that whatever notices a fault is a spec. */
#define VD_NO_SITES /* This is the test, and not the code to be mutated. */

#include <stdio.h>

#include "actors.vd.h"

enum { ADA, ALAN, GRACE }; /* the numbers that their accounts get */

static bool open_accounts(vd_ctx *cx, Bank_ref bank) {
  return Bank_send_openAccount(cx, bank, 100, "Ada", "Lovelace") == 0 &&
         Bank_send_openAccount(cx, bank, 20, "Alan", "Turing") == 0 &&
         Bank_send_openAccount(cx, bank, 50, "Grace", "Murray") == 0;
}

/* Constraints are tried at their edges: an order comes when it lacks 1, or takes all there is. */
static bool move_money(vd_ctx *cx, Bank_ref bank) {
  return Bank_send_withdraw(cx, bank, ALAN, 21) == 0 && Bank_send_deposit(cx, bank, ALAN, 1) == 0 &&
         Bank_send_transfer(cx, bank, ADA, GRACE, 101) == 0 &&
         Bank_send_transfer(cx, bank, GRACE, ADA, 1) == 0 &&
         Bank_send_deposit(cx, bank, GRACE, 5) == 0 &&
         Bank_send_withdraw(cx, bank, GRACE, 155) == 0;
}

static bool start_afresh(vd_ctx *cx, Bank_ref bank) {
  return Bank_send_deposit(cx, bank, ALAN, 7) == 0 && Bank_send_closeAccount(cx, bank, ALAN) == 0 &&
         Bank_send_openAccount(cx, bank, 7, "Alan", "Kay") == 0;
}

int main(void) {
  vd_ctx *cx;
  if (vd_start(NULL, &cx) < 0)
    return VD_EXIT_BAD_INPUT;
  Bank_ref bank;
  if (Bank_spawn(cx, "bank", &bank) < 0 || !open_accounts(cx, bank) || !move_money(cx, bank) ||
      !start_afresh(cx, bank))
    fputs("cannot reach the bank\n", stderr);
  return vd_finish(cx);
}
