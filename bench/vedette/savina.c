/* Three workloads after the Savina suite, in which many actors compete for one: chameneos,
 * philosophers and bounded-buffer. */
#include "workload.h"

enum { CREATURES = 100, COLORS = 3, SEATS = 20, MAKERS = 40, TAKERS = 40, SLOTS = 50 };

/* chameneos: a mall pairs its visitors. Both take the color that neither had, and come again. */

struct Mall {
  int64_t meetings_left;
  Creature_ref waiting;
};
VD_CLASS(Mall);

void Mall_init(vd_ctx *cx, Mall *self, int64_t meetings) {
  self->meetings_left = meetings;
}

void Mall_on_visit(vd_ctx *cx, Mall *self, Creature_ref visitor, int64_t color) {
  if (self->meetings_left == 0) {
    must(Creature_send_leave(cx, visitor));
  } else if (vd_ref_is_null(self->waiting.any)) {
    self->waiting = visitor;
  } else {
    must(Creature_send_meet(cx, self->waiting, visitor, color));
    self->waiting = (Creature_ref){0};
    self->meetings_left--;
  }
}

struct Creature {
  Tally_ref tally;
  Mall_ref mall;
  int64_t color;
  int64_t meetings;
};
VD_CLASS(Creature);

void Creature_init(vd_ctx *cx, Creature *self, Tally_ref tally, Mall_ref mall, int64_t color) {
  *self = (Creature){.tally = tally, .mall = mall, .color = color};
  must(Mall_send_visit(cx, mall, Creature_self(cx), color));
}

void Creature_on_change(vd_ctx *cx, Creature *self, int64_t color) {
  self->color = color;
  self->meetings++;
  must(Mall_send_visit(cx, self->mall, Creature_self(cx), color));
}

void Creature_on_meet(vd_ctx *cx, Creature *self, Creature_ref other, int64_t color) {
  const int64_t complement = color == self->color ? color : COLORS - color - self->color;
  must(Creature_send_change(cx, other, complement));
  Creature_on_change(cx, self, complement);
}

void Creature_on_leave(vd_ctx *cx, Creature *self) {
  must(Tally_send_add(cx, self->tally, self->meetings));
}

static struct plan plan_chameneos(int64_t meetings) {
  return (struct plan){.units = meetings, .reports = CREATURES, .checksum = 2 * meetings};
}

static void start_chameneos(vd_ctx *cx, Tally_ref tally, int64_t meetings) {
  Mall_ref mall;
  must(Mall_spawn(cx, "mall", meetings, &mall));
  for (int i = 0; i < CREATURES; i++)
    must(Creature_spawn(cx, NULL, tally, mall, i % COLORS, NULL));
}

const struct workload chameneos = {"chameneos", "meeting", 500000, .plan = plan_chameneos,
                                   .start = start_chameneos};

/* philosophers: a waiter hands out both forks or neither. One who is denied asks again at once. */

struct Waiter {
  bool is_eating[SEATS];
  int64_t served[SEATS];
};
VD_CLASS(Waiter);

void Waiter_on_hungry(vd_ctx *cx, Waiter *self, Philosopher_ref guest, int64_t seat) {
  if (self->is_eating[(seat + 1) % SEATS] || self->is_eating[(seat + SEATS - 1) % SEATS]) {
    must(Philosopher_send_denied(cx, guest));
    return;
  }
  self->is_eating[seat] = true;
  must(Philosopher_send_eat(cx, guest, ++self->served[seat]));
}

void Waiter_on_finished(vd_ctx *cx, Waiter *self, int64_t seat) {
  self->is_eating[seat] = false;
}

struct Philosopher {
  Tally_ref tally;
  Waiter_ref waiter;
  int64_t seat;
  int64_t meals;
  int64_t checksum;
};
VD_CLASS(Philosopher);

static void ask_for_forks(vd_ctx *cx, const Philosopher *self) {
  must(Waiter_send_hungry(cx, self->waiter, Philosopher_self(cx), self->seat));
}

void Philosopher_init(vd_ctx *cx, Philosopher *self, Tally_ref tally, Waiter_ref waiter,
                      int64_t seat, int64_t meals) {
  *self = (Philosopher){.tally = tally, .waiter = waiter, .seat = seat, .meals = meals};
  ask_for_forks(cx, self);
}

void Philosopher_on_denied(vd_ctx *cx, Philosopher *self) {
  ask_for_forks(cx, self);
}

void Philosopher_on_eat(vd_ctx *cx, Philosopher *self, int64_t meal) {
  self->checksum += meal;
  must(Waiter_send_finished(cx, self->waiter, self->seat));
  if (meal < self->meals)
    ask_for_forks(cx, self);
  else
    must(Tally_send_add(cx, self->tally, self->checksum));
}

static struct plan plan_philosophers(int64_t meals) {
  return (struct plan){.units = SEATS * meals, .reports = SEATS, .checksum = SEATS * sum_to(meals)};
}

static void start_philosophers(vd_ctx *cx, Tally_ref tally, int64_t meals) {
  Waiter_ref waiter;
  must(Waiter_spawn(cx, "waiter", &waiter));
  for (int seat = 0; seat < SEATS; seat++)
    must(Philosopher_spawn(cx, NULL, tally, waiter, seat, meals, NULL));
}

const struct workload philosophers = {"philosophers", "meal", 25000, .plan = plan_philosophers,
                                      .start = start_philosophers};

/* bounded-buffer: makers and takers call a shelf, whose constraints make them wait while it is
 * full or empty. */

struct Shelf {
  int64_t put;
  int64_t taken;
  int64_t items[SLOTS];
};
VD_CLASS(Shelf);

bool Shelf_put_disabled(const Shelf *self, int64_t item) {
  return self->put - self->taken == SLOTS;
}

void Shelf_on_put(vd_ctx *cx, Shelf *self, int64_t item) {
  self->items[self->put++ % SLOTS] = item;
}

bool Shelf_get_disabled(const Shelf *self) {
  return self->put == self->taken;
}

void Shelf_on_get(vd_ctx *cx, Shelf *self, Shelf_get_promise promise) {
  must(Shelf_reply_get(cx, promise, self->items[self->taken++ % SLOTS]));
}

struct Maker {
  Shelf_ref shelf;
  int64_t left;
};
VD_CLASS(Maker);

static void put_next(vd_ctx *cx, void *state, int status, const void *result, uint64_t tag) {
  Maker *self = state;
  must(status);
  if (self->left > 0)
    must(Shelf_call_put(cx, self->shelf, self->left--, VD_FOREVER, put_next, 0));
}

void Maker_init(vd_ctx *cx, Maker *self, Shelf_ref shelf, int64_t items) {
  *self = (Maker){.shelf = shelf, .left = items};
  put_next(cx, self, 0, NULL, 0);
}

struct Taker {
  Tally_ref tally;
  Shelf_ref shelf;
  int64_t left;
  int64_t checksum;
};
VD_CLASS(Taker);

static void take_item(vd_ctx *cx, void *state, int status, const Shelf_get_result *result,
                      uint64_t tag) {
  Taker *self = state;
  must(status);
  self->checksum += result->item;
  if (--self->left > 0)
    must(Shelf_call_get(cx, self->shelf, VD_FOREVER, take_item, 0));
  else
    must(Tally_send_add(cx, self->tally, self->checksum));
}

void Taker_init(vd_ctx *cx, Taker *self, Tally_ref tally, Shelf_ref shelf, int64_t items) {
  *self = (Taker){.tally = tally, .shelf = shelf, .left = items};
  must(Shelf_call_get(cx, shelf, VD_FOREVER, take_item, 0));
}

_Static_assert(MAKERS == TAKERS, "each taker takes as many items as a maker makes");

static struct plan plan_bounded_buffer(int64_t items) {
  return (struct plan){
      .units = MAKERS * items, .reports = TAKERS, .checksum = MAKERS * sum_to(items)};
}

static void start_bounded_buffer(vd_ctx *cx, Tally_ref tally, int64_t items) {
  Shelf_ref shelf;
  must(Shelf_spawn(cx, "shelf", &shelf));
  for (int i = 0; i < MAKERS; i++)
    must(Maker_spawn(cx, NULL, shelf, items, NULL));
  for (int i = 0; i < TAKERS; i++)
    must(Taker_spawn(cx, NULL, tally, shelf, items, NULL));
}

const struct workload bounded_buffer = {"bounded-buffer", "item", 7500, .plan = plan_bounded_buffer,
                                        .start = start_bounded_buffer};
