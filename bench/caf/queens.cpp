// The workload of load balance: N-queens.
#include "workload.hpp"

namespace {

constexpr int64_t SOLVERS = 20, DEALT_ROWS = 3;
constexpr size_t SMALLEST_WIDTH = 4;

// The published number of solutions at each width, from 0.
constexpr int64_t solutions[] = {1,   1,   0,    0,     2,     10,     4,       40,      92,
                                 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512};

using deal_atom = atom_constant<atom("deal")>;
using solved_atom = atom_constant<atom("solved")>;

struct board {
  int64_t row, columns, rising, falling;
};

template <class Inspector> auto inspect(Inspector &visit, board &shown) {
  return visit(shown.row, shown.columns, shown.rising, shown.falling);
}

int64_t count_solutions(int64_t columns, int64_t rising, int64_t falling) {
  int64_t count = columns == 0;
  for (int64_t safe = columns & ~(rising | falling); safe; safe &= safe - 1) {
    const int64_t square = safe & -safe;
    count += count_solutions(columns ^ square, (rising | square) << 1, (falling | square) >> 1);
  }
  return count;
}

behavior solver(event_based_actor *self) {
  return {[=](const actor &dealer, const board &given) {
    const auto [row, columns, rising, falling] = given;
    if (row == DEALT_ROWS)
      return make_result(solved_atom::value, count_solutions(columns, rising, falling));
    for (int64_t safe = columns & ~(rising | falling); safe; safe &= safe - 1) {
      const int64_t square = safe & -safe;
      self->send(dealer, deal_atom::value,
                 board{row + 1, columns ^ square, (rising | square) << 1, (falling | square) >> 1});
    }
    return make_result(solved_atom::value, int64_t{0});
  }};
}

struct dealer_state {
  std::vector<actor> solvers;
  int64_t dealt = 0, solved = 0, sum = 0;
};

behavior dealer(stateful_actor<dealer_state> *self, actor tally) {
  for (int64_t i = 0; i < SOLVERS; i++)
    self->state.solvers.push_back(self->spawn(solver));
  return {[=](deal_atom, const board &given) {
            self->send(self->state.solvers[self->state.dealt++ % SOLVERS], actor{self}, given);
          },
          [=](solved_atom, int64_t count) {
            self->state.sum += count;
            if (++self->state.solved == self->state.dealt)
              self->send(tally, add_atom::value, self->state.sum);
          }};
}

size_t width_for(int64_t size) {
  size_t width = std::size(solutions) - 1;
  while (width > SMALLEST_WIDTH && solutions[width] > size)
    width--;
  return width;
}

plan plan_queens(int64_t size) {
  return {solutions[width_for(size)], solutions[width_for(size)]};
}

int64_t queens(scoped_actor &host, int64_t size) {
  const board empty{0, (int64_t{1} << width_for(size)) - 1, 0, 0};
  host->send(host->spawn(dealer, actor{host}), deal_atom::value, empty);
  return collect(host, 1);
}

} // namespace

workloads queens_workloads() {
  return {{"queens", "solution", 400000, plan_queens, queens}};
}
