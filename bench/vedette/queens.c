/* The workload of load balance: N-queens, after the Savina suite. A dealer hands boards to solvers
 * in turn. A solver sends back the ways to fill the next row, or from a certain row on, counts the
 * solutions itself. */
#include "workload.h"

enum { SOLVERS = 20, DEALT_ROWS = 3, SMALLEST_WIDTH = 4 };

/* The published number of solutions at each width. */
static const int64_t solutions[] = {
    [SMALLEST_WIDTH] = 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512};

static int64_t safe_squares(Board board) {
  return board.columns & ~(board.rising | board.falling);
}

static Board place(Board board, int64_t square) {
  return (Board){.row = board.row + 1,
                 .columns = board.columns ^ square,
                 .rising = (board.rising | square) << 1,
                 .falling = (board.falling | square) >> 1};
}

static int64_t count_solutions(int64_t columns, int64_t rising, int64_t falling) {
  int64_t count = columns == 0;
  for (int64_t safe = columns & ~(rising | falling); safe; safe &= safe - 1) {
    const int64_t square = safe & -safe;
    count += count_solutions(columns ^ square, (rising | square) << 1, (falling | square) >> 1);
  }
  return count;
}

struct Solver {};
VD_CLASS(Solver);

void Solver_on_solve(vd_ctx *cx, Solver *self, Dealer_ref dealer, Board board) {
  int64_t count = 0;
  if (board.row == DEALT_ROWS)
    count = count_solutions(board.columns, board.rising, board.falling);
  else
    for (int64_t safe = safe_squares(board); safe; safe &= safe - 1)
      must(Dealer_send_deal(cx, dealer, place(board, safe & -safe)));
  must(Dealer_send_solved(cx, dealer, count));
}

struct Dealer {
  Tally_ref tally;
  int64_t dealt;
  int64_t solved;
  int64_t solutions;
  Solver_ref solvers[SOLVERS];
};
VD_CLASS(Dealer);

void Dealer_init(vd_ctx *cx, Dealer *self, Tally_ref tally) {
  self->tally = tally;
  for (int i = 0; i < SOLVERS; i++)
    must(Solver_spawn(cx, NULL, &self->solvers[i]));
}

void Dealer_on_deal(vd_ctx *cx, Dealer *self, Board board) {
  must(Solver_send_solve(cx, self->solvers[self->dealt++ % SOLVERS], Dealer_self(cx), board));
}

void Dealer_on_solved(vd_ctx *cx, Dealer *self, int64_t count) {
  self->solutions += count;
  if (++self->solved == self->dealt)
    must(Tally_send_add(cx, self->tally, self->solutions));
}

/* The size is the most solutions that the board may have, so that the work follows the scale. */
static size_t width_for(int64_t size) {
  size_t width = sizeof solutions / sizeof *solutions - 1;
  while (width > SMALLEST_WIDTH && solutions[width] > size)
    width--;
  return width;
}

static struct plan plan_queens(int64_t size) {
  const int64_t count = solutions[width_for(size)];
  return (struct plan){.units = count, .reports = 1, .checksum = count};
}

static void start_queens(vd_ctx *cx, Tally_ref tally, int64_t size) {
  Dealer_ref dealer;
  must(Dealer_spawn(cx, "dealer", tally, &dealer));
  must(Dealer_send_deal(cx, dealer, (Board){.columns = (INT64_C(1) << width_for(size)) - 1}));
}

const struct workload queens = {"queens", "solution", 400000, .plan = plan_queens,
                                .start = start_queens};
