/* A reply races a timeout. In both, the reply is usually just in time. */
#include "bugs.h"

#define TIMEOUT VD_MILLISECONDS(10)
#define DELAY VD_MICROSECONDS(9200)

/* A seeker that gives up on one question takes its late answer for that of the next. The cure is to
 * look at which question an answer is for. */

struct Oracle {
  bool unused;
};
VD_CLASS(Oracle);

void Oracle_on_ask(vd_ctx *cx, Oracle *self, int64_t question, Seeker_ref seeker) {
  MUST(Seeker_after_answer(cx, seeker, question, question * question, DELAY, NULL));
}

struct Seeker {
  Oracle_ref oracle;
  Mentor_ref mentor;
  int64_t question;
  vd_timer timer;
};
VD_CLASS(Seeker);

static void ask_next(vd_ctx *cx, Seeker *self) {
  if (++self->question > 2) {
    MUST(vd_stop(cx, vd_self(cx)));
    return;
  }
  MUST(Oracle_send_ask(cx, self->oracle, self->question, Seeker_self(cx)));
  MUST(Seeker_after_give_up(cx, Seeker_self(cx), TIMEOUT, &self->timer));
}

void Seeker_init(vd_ctx *cx, Seeker *self, Oracle_ref oracle, Mentor_ref mentor) {
  *self = (Seeker){.oracle = oracle, .mentor = mentor};
  ask_next(cx, self);
}

void Seeker_on_answer(vd_ctx *cx, Seeker *self, int64_t question, int64_t value) {
  if (is_fixed && question != self->question)
    return;
  MUST(vd_cancel(cx, self->timer));
  MUST(Mentor_send_learn(cx, self->mentor, self->question, value));
  ask_next(cx, self);
}

void Seeker_on_give_up(vd_ctx *cx, Seeker *self) {
  ask_next(cx, self);
}

struct Mentor {
  bool unused;
};
VD_CLASS(Mentor);

void Mentor_on_learn(vd_ctx *cx, Mentor *self, int64_t question, int64_t value) {}

void late_reply(vd_ctx *host) {
  Oracle_ref oracle;
  Mentor_ref mentor;
  Seeker_ref seeker;
  MUST(Oracle_spawn(host, "oracle", &oracle));
  MUST(Mentor_spawn(host, "mentor", &mentor));
  MUST(Seeker_spawn(host, "seeker", oracle, mentor, &seeker));
  MUST(vd_join(host, seeker.any, VD_FOREVER));
}

/* A checkout tries again after a timeout, though the gateway may have taken the first call. The
 * cure is for the gateway to know an order again. */

struct Gateway {
  int64_t last_order;
  int64_t charges;
  Gateway_charge_promise promise;
};
VD_CLASS(Gateway);

void Gateway_on_charge(vd_ctx *cx, Gateway *self, int64_t order, Gateway_charge_promise promise) {
  if (is_fixed && order == self->last_order) {
    MUST(Gateway_reply_charge(cx, promise));
    return;
  }
  *self = (Gateway){order, self->charges + 1, promise};
  MUST(Gateway_after_settle(cx, Gateway_self(cx), DELAY, NULL));
}

void Gateway_on_settle(vd_ctx *cx, Gateway *self) {
  (void)Gateway_reply_charge(cx, self->promise); /* its caller may have given up */
}

int64_t Gateway_probe_charges(const Gateway *self) {
  return self->charges;
}

struct Checkout {
  Gateway_ref gateway;
};
VD_CLASS(Checkout);

static void after_charge(vd_ctx *cx, void *state, int status, const void *result, uint64_t order) {
  const Checkout *self = state;
  MUST(status == 0 ? vd_stop(cx, vd_self(cx))
                   : Gateway_call_charge(cx, self->gateway, (int64_t)order, VD_FOREVER,
                                         after_charge, order));
}

void Checkout_init(vd_ctx *cx, Checkout *self, Gateway_ref gateway, int64_t order) {
  self->gateway = gateway;
  MUST(Gateway_call_charge(cx, gateway, order, TIMEOUT, after_charge, (uint64_t)order));
}

void double_charge(vd_ctx *host) {
  Gateway_ref gateway;
  Checkout_ref checkout;
  MUST(Gateway_spawn(host, "gateway", &gateway));
  MUST(Checkout_spawn(host, "checkout", gateway, 7, &checkout));
  MUST(vd_join(host, checkout.any, VD_FOREVER));
}
