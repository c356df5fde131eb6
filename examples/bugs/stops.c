/* A stop races a send. */
#include "bugs.h"

/* A cart with nothing to do stops itself, as the shop passes it an item. The cure is to tell the
 * shop, and stop only when that says so. */

struct Cart {
  Shop_ref shop;
};
VD_CLASS(Cart);

void Cart_init(vd_ctx *cx, Cart *self, Shop_ref shop) {
  self->shop = shop;
}

void Cart_on_hold(vd_ctx *cx, Cart *self, int64_t item) {
  MUST(Shop_send_idle(cx, self->shop, Cart_self(cx)));
  if (!is_fixed)
    MUST(vd_stop(cx, vd_self(cx)));
}

void Cart_on_retire(vd_ctx *cx, Cart *self) {
  MUST(vd_stop(cx, vd_self(cx)));
}

struct Shop {
  Cart_ref cart;
};
VD_CLASS(Shop);

void Shop_on_add(vd_ctx *cx, Shop *self, int64_t item) {
  if (vd_ref_is_null(self->cart.any))
    MUST(Cart_spawn(cx, NULL, Shop_self(cx), &self->cart));
  MUST(Cart_send_hold(cx, self->cart, item));
}

void Shop_on_idle(vd_ctx *cx, Shop *self, Cart_ref cart) {
  if (!vd_ref_equal(cart.any, self->cart.any))
    return;
  self->cart = (Cart_ref){0};
  MUST(Cart_send_retire(cx, cart));
}

void idle_stop(vd_ctx *host) {
  Shop_ref shop;
  MUST(Shop_spawn(host, "shop", &shop));
  for (int item = 0; item < 2; item++)
    MUST(Shop_wait_add(host, shop, item, VD_FOREVER));
}

/* The host stops the log once its job is over, but a stop goes ahead of waiting mail. The cure is
 * a message, which keeps its place. */

struct Log {
  bool unused;
};
VD_CLASS(Log);

void Log_on_note(vd_ctx *cx, Log *self, int64_t line) {}

void Log_on_shut(vd_ctx *cx, Log *self) {
  MUST(vd_stop(cx, vd_self(cx)));
}

struct Job {
  bool unused;
};
VD_CLASS(Job);

void Job_on_run(vd_ctx *cx, Job *self, Log_ref log) {
  MUST(Log_send_note(cx, log, 1));
}

void hasty_stop(vd_ctx *host) {
  Log_ref log;
  Job_ref job;
  MUST(Log_spawn(host, "log", &log));
  MUST(Job_spawn(host, "job", &job));
  MUST(Job_wait_run(host, job, log, VD_FOREVER));
  MUST(is_fixed ? Log_send_shut(host, log) : vd_stop(host, log.any));
}
