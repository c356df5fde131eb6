// The workloads in which many compete for one: chameneos, philosophers and bounded-buffer.
#include <array>
#include <queue>

#include "workload.hpp"

namespace {

constexpr int64_t CREATURES = 100, COLORS = 3, SEATS = 20, MAKERS = 40;
constexpr size_t SLOTS = 50;

using visit_atom = atom_constant<atom("visit")>;
using meet_atom = atom_constant<atom("meet")>;
using change_atom = atom_constant<atom("change")>;
using hungry_atom = atom_constant<atom("hungry")>;
using eat_atom = atom_constant<atom("eat")>;
using denied_atom = atom_constant<atom("denied")>;
using finished_atom = atom_constant<atom("finished")>;

// chameneos

behavior mall(event_based_actor *self, int64_t meetings) {
  return {[=, waiting = actor{}](visit_atom, const actor &visitor, int64_t color) mutable {
    if (meetings == 0) {
      self->send(visitor, leave_atom::value);
    } else if (!waiting) {
      waiting = visitor;
    } else {
      self->send(waiting, meet_atom::value, visitor, color);
      waiting = nullptr;
      meetings--;
    }
  }};
}

struct creature_state {
  int64_t color;
  int64_t meetings = 0;
};

behavior creature(stateful_actor<creature_state> *self, actor tally, actor place, int64_t first) {
  const auto visit = [=](int64_t color) {
    self->state.color = color;
    self->send(place, visit_atom::value, actor{self}, color);
  };
  visit(first);
  return {[=](meet_atom, const actor &other, int64_t color) {
            const int64_t own = self->state.color;
            const int64_t complement = color == own ? color : COLORS - color - own;
            self->send(other, change_atom::value, complement);
            self->state.meetings++;
            visit(complement);
          },
          [=](change_atom, int64_t color) {
            self->state.meetings++;
            visit(color);
          },
          [=](leave_atom) { self->send(tally, add_atom::value, self->state.meetings); }};
}

plan plan_chameneos(int64_t meetings) {
  return {meetings, 2 * meetings};
}

int64_t chameneos(scoped_actor &host, int64_t meetings) {
  const actor place = host->spawn(mall, meetings);
  for (int64_t i = 0; i < CREATURES; i++)
    host->spawn(creature, actor{host}, place, i % COLORS);
  return collect(host, CREATURES);
}

// philosophers

struct waiter_state {
  std::array<bool, SEATS> is_eating{};
  std::array<int64_t, SEATS> served{};
};

behavior waiter(stateful_actor<waiter_state> *self) {
  return {[=](hungry_atom, int64_t seat) {
            auto &[is_eating, served] = self->state;
            if (is_eating[(seat + 1) % SEATS] || is_eating[(seat + SEATS - 1) % SEATS])
              return make_message(denied_atom::value);
            is_eating[seat] = true;
            return make_message(eat_atom::value, ++served[seat]);
          },
          [=](finished_atom, int64_t seat) { self->state.is_eating[seat] = false; }};
}

behavior philosopher(event_based_actor *self, actor tally, actor table, int64_t seat,
                     int64_t meals) {
  self->send(table, hungry_atom::value, seat);
  return {[=](denied_atom) { self->send(table, hungry_atom::value, seat); },
          [=, sum = int64_t{0}](eat_atom, int64_t meal) mutable {
            sum += meal;
            self->send(table, finished_atom::value, seat);
            if (meal < meals)
              self->send(table, hungry_atom::value, seat);
            else
              self->send(tally, add_atom::value, sum);
          }};
}

plan plan_philosophers(int64_t meals) {
  return {SEATS * meals, SEATS * sum_to(meals)};
}

int64_t philosophers(scoped_actor &host, int64_t meals) {
  const actor table = host->spawn(waiter);
  for (int64_t seat = 0; seat < SEATS; seat++)
    host->spawn(philosopher, actor{host}, table, seat, meals);
  return collect(host, SEATS);
}

// bounded-buffer: the shelf keeps the promises of those who must wait, which is faster than
// skipping their messages.

struct shelf_state {
  std::queue<int64_t> items; // those beyond SLOTS are still their waiting makers'
  std::queue<response_promise> makers;
  std::queue<response_promise> takers;
};

behavior shelf(stateful_actor<shelf_state> *self) {
  return {[=](put_atom, int64_t item) -> result<ok_atom> {
            auto &[items, makers, takers] = self->state;
            if (!takers.empty()) {
              takers.front().deliver(item);
              takers.pop();
              return ok_atom::value;
            }
            items.push(item);
            if (items.size() <= SLOTS)
              return ok_atom::value;
            makers.push(self->make_response_promise());
            return delegated<ok_atom>{};
          },
          [=](get_atom) -> result<int64_t> {
            auto &[items, makers, takers] = self->state;
            if (items.empty()) {
              takers.push(self->make_response_promise());
              return delegated<int64_t>{};
            }
            if (!makers.empty()) {
              makers.front().deliver(ok_atom::value);
              makers.pop();
            }
            const int64_t item = items.front();
            items.pop();
            return item;
          }};
}

void maker(event_based_actor *self, actor store, int64_t left) {
  if (left > 0)
    self->request(store, infinite, put_atom::value, left).then([=](ok_atom) {
      maker(self, store, left - 1);
    });
}

void taker(event_based_actor *self, actor tally, actor store, int64_t left, int64_t sum) {
  if (left == 0)
    self->send(tally, add_atom::value, sum);
  else
    self->request(store, infinite, get_atom::value).then([=](int64_t item) {
      taker(self, tally, store, left - 1, sum + item);
    });
}

plan plan_bounded_buffer(int64_t items) {
  return {MAKERS * items, MAKERS * sum_to(items)};
}

int64_t bounded_buffer(scoped_actor &host, int64_t items) {
  const actor store = host->spawn(shelf);
  for (int64_t i = 0; i < MAKERS; i++)
    host->spawn(maker, store, items);
  for (int64_t i = 0; i < MAKERS; i++)
    host->spawn(taker, actor{host}, store, items, int64_t{0});
  return collect(host, MAKERS);
}

} // namespace

workloads savina_workloads() {
  return {{"chameneos", "meeting", 500000, plan_chameneos, chameneos},
          {"philosophers", "meal", 25000, plan_philosophers, philosophers},
          {"bounded-buffer", "item", 7500, plan_bounded_buffer, bounded_buffer}};
}
