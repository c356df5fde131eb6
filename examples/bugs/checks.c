/* What was checked in one message has changed by the next. */
#include "bugs.h"

/* Visitors read a counter, and then write it. The cure is to do both in one message. */

struct Counter {
  int64_t count;
};
VD_CLASS(Counter);

void Counter_on_get(vd_ctx *cx, Counter *self, Counter_get_promise promise) {
  MUST(Counter_reply_get(cx, promise, self->count));
}

void Counter_on_set(vd_ctx *cx, Counter *self, int64_t count) {
  self->count = count;
}

void Counter_on_increment(vd_ctx *cx, Counter *self) {
  self->count++;
}

struct Visitor {
  Counter_ref counter;
};
VD_CLASS(Visitor);

void Visitor_init(vd_ctx *cx, Visitor *self, Counter_ref counter) {
  self->counter = counter;
}

static void write_back(vd_ctx *cx, void *state, int status, const Counter_get_result *result,
                       uint64_t tag) {
  const Visitor *self = state;
  MUST(status);
  MUST(Counter_send_set(cx, self->counter, result->count + 1));
}

void Visitor_on_visit(vd_ctx *cx, Visitor *self) {
  MUST(is_fixed ? Counter_send_increment(cx, self->counter)
                : Counter_call_get(cx, self->counter, VD_FOREVER, write_back, 0));
}

void lost_update(vd_ctx *host) {
  Counter_ref counter;
  MUST(Counter_spawn(host, "counter", &counter));
  for (int i = 0; i < 2; i++) {
    Visitor_ref visitor;
    MUST(Visitor_spawn(host, NULL, counter, &visitor));
    MUST(Visitor_send_visit(host, visitor));
  }
}

/* Agencies ask whether a seat is free, and then book it. The cure is to let the theatre check. */

struct Theatre {
  int64_t free;
};
VD_CLASS(Theatre);

void Theatre_init(vd_ctx *cx, Theatre *self, int64_t seats) {
  self->free = seats;
}

void Theatre_on_vacancies(vd_ctx *cx, Theatre *self, Theatre_vacancies_promise promise) {
  MUST(Theatre_reply_vacancies(cx, promise, self->free));
}

void Theatre_on_book(vd_ctx *cx, Theatre *self) {
  self->free--;
}

void Theatre_on_book_if_free(vd_ctx *cx, Theatre *self) {
  self->free -= self->free > 0;
}

int64_t Theatre_probe_free(const Theatre *self) {
  return self->free;
}

struct Agency {
  Theatre_ref theatre;
};
VD_CLASS(Agency);

void Agency_init(vd_ctx *cx, Agency *self, Theatre_ref theatre) {
  self->theatre = theatre;
}

static void book(vd_ctx *cx, void *state, int status, const Theatre_vacancies_result *result,
                 uint64_t tag) {
  const Agency *self = state;
  MUST(status);
  if (result->count > 0)
    MUST(is_fixed ? Theatre_send_book_if_free(cx, self->theatre)
                  : Theatre_send_book(cx, self->theatre));
}

void Agency_on_sell(vd_ctx *cx, Agency *self) {
  MUST(Theatre_call_vacancies(cx, self->theatre, VD_FOREVER, book, 0));
}

void overbooking(vd_ctx *host) {
  Theatre_ref theatre;
  MUST(Theatre_spawn(host, "theatre", 2, &theatre));
  for (int i = 0; i < 3; i++) {
    Agency_ref agency;
    MUST(Agency_spawn(host, NULL, theatre, &agency));
    MUST(Agency_send_sell(host, agency));
  }
}

/* Whoever first needs the mailer starts it: it looks for the name, and publishes one if that is
 * free. The cure is to expect a rival, and use the winner's. */

struct Mailer {
  bool unused;
};
VD_CLASS(Mailer);

void Mailer_on_connect(vd_ctx *cx, Mailer *self) {}
void Mailer_on_post(vd_ctx *cx, Mailer *self) {}

struct Notifier {
  Mailer_ref mailer;
};
VD_CLASS(Notifier);

static void publish_mailer(vd_ctx *cx, void *state, int status, const void *result, uint64_t tag) {
  Notifier *self = state;
  MUST(status);
  status = vd_publish(cx, self->mailer.any, "mailer");
  if (is_fixed && status == VD_EEXIST) {
    MUST(vd_stop(cx, self->mailer.any));
    status = Mailer_lookup(cx, "mailer", &self->mailer);
  }
  MUST(status);
  MUST(Mailer_send_post(cx, self->mailer));
}

void Notifier_on_notify(vd_ctx *cx, Notifier *self) {
  if (Mailer_lookup(cx, "mailer", &self->mailer) == 0) {
    MUST(Mailer_send_post(cx, self->mailer));
    return;
  }
  MUST(Mailer_spawn(cx, NULL, &self->mailer));
  MUST(Mailer_call_connect(cx, self->mailer, VD_FOREVER, publish_mailer, 0));
}

void double_start(vd_ctx *host) {
  for (int i = 0; i < 2; i++) {
    Notifier_ref notifier;
    MUST(Notifier_spawn(host, NULL, &notifier));
    MUST(Notifier_send_notify(host, notifier));
  }
}

/* A cache goes on taking mail while it fetches, so an invalidation can come between the fetch and
 * the fill. The cure is a call, which holds it. */

struct Origin {
  int64_t changes;
  Origin_fetch_promise promise;
};
VD_CLASS(Origin);

void Origin_on_fetch(vd_ctx *cx, Origin *self, Origin_fetch_promise promise) {
  self->promise = promise;
  MUST(Origin_send_render(cx, Origin_self(cx), self->changes + 1));
}

void Origin_on_render(vd_ctx *cx, Origin *self, int64_t version) {
  MUST(Origin_reply_fetch(cx, self->promise, version));
}

void Origin_on_change(vd_ctx *cx, Origin *self, Cache_ref cache) {
  MUST(Cache_send_invalidate(cx, cache, ++self->changes + 1));
}

struct Cache {
  Origin_ref origin;
  int64_t version; /* of its entry, or 0 */
};
VD_CLASS(Cache);

void Cache_init(vd_ctx *cx, Cache *self, Origin_ref origin) {
  self->origin = origin;
}

static void fill(vd_ctx *cx, void *state, int status, const Origin_fetch_result *result,
                 uint64_t tag) {
  Cache *self = state;
  MUST(status);
  self->version = result->version;
}

void Cache_on_warm(vd_ctx *cx, Cache *self) {
  MUST(is_fixed ? Origin_call_fetch(cx, self->origin, VD_FOREVER, fill, 0)
                : Origin_ask_fetch(cx, self->origin, VD_FOREVER, fill, 0));
}

void Cache_on_invalidate(vd_ctx *cx, Cache *self, int64_t version) {
  self->version = 0;
}

int64_t Cache_probe_version(const Cache *self) {
  return self->version;
}

void stale_fill(vd_ctx *host) {
  Origin_ref origin;
  Cache_ref cache;
  MUST(Origin_spawn(host, "origin", &origin));
  MUST(Cache_spawn(host, "cache", origin, &cache));
  MUST(Cache_send_warm(host, cache));
  MUST(Origin_send_change(host, origin, cache));
}
