/* Actors wait for one another. */
#include "bugs.h"

/* Two wallets pay each other, and each is held by its call. The cure is to ask, which does not
 * hold. */

struct Wallet {
  int64_t balance;
};
VD_CLASS(Wallet);

void Wallet_on_transfer(vd_ctx *cx, Wallet *self, Wallet_ref payee) {
  self->balance--;
  MUST(is_fixed ? Wallet_ask_credit(cx, payee, VD_FOREVER, NULL, 0)
                : Wallet_call_credit(cx, payee, VD_FOREVER, NULL, 0));
}

void Wallet_on_credit(vd_ctx *cx, Wallet *self) {
  self->balance++;
}

void call_cycle(vd_ctx *host) {
  Wallet_ref ann;
  Wallet_ref bob;
  MUST(Wallet_spawn(host, "ann", &ann));
  MUST(Wallet_spawn(host, "bob", &bob));
  MUST(Wallet_send_transfer(host, ann, bob));
  MUST(Wallet_wait_credit(host, bob, VD_FOREVER));
  MUST(Wallet_send_transfer(host, bob, ann));
}

/* If each philosopher picks up one fork, all requests for a second stay disabled. The cure is for
 * one to start with the other hand. */

struct Fork {
  bool is_taken;
};
VD_CLASS(Fork);

bool Fork_pick_up_disabled(const Fork *self) {
  return self->is_taken;
}

void Fork_on_pick_up(vd_ctx *cx, Fork *self) {
  self->is_taken = true;
}

void Fork_on_put_down(vd_ctx *cx, Fork *self) {
  self->is_taken = false;
}

struct Philosopher {
  Fork_ref forks[2];
};
VD_CLASS(Philosopher);

static void reach(vd_ctx *cx, void *state, int status, const void *result, uint64_t held) {
  const Philosopher *self = state;
  if (status == 0 && held < 2)
    MUST(Fork_call_pick_up(cx, self->forks[held], VD_FOREVER, reach, held + 1));
  for (int i = 0; status == 0 && held == 2 && i < 2; i++)
    MUST(Fork_send_put_down(cx, self->forks[i]));
}

void Philosopher_init(vd_ctx *cx, Philosopher *self, Fork_ref first, Fork_ref second) {
  *self = (Philosopher){{first, second}};
  reach(cx, self, 0, NULL, 0);
}

void hungry_philosophers(vd_ctx *host) {
  enum { SEATS = 3 };
  Fork_ref forks[SEATS];
  for (int i = 0; i < SEATS; i++)
    MUST(Fork_spawn(host, NULL, &forks[i]));
  for (int i = 0; i < SEATS; i++) {
    const int swap = is_fixed && i == 0;
    MUST(Philosopher_spawn(host, NULL, forks[(i + swap) % SEATS], forks[(i + 1 - swap) % SEATS],
                           NULL));
  }
}
