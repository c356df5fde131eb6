/* Numbers the sets of obligations that the tableau leaves, and remembers its answers. */
#include "tools/lts/ltl/buchi.h"

#include <stdlib.h>

enum { MOST_PHASES = 1 << 16, MOST_MOVES = 1 << 30 };

static phase_id phase_of(struct buchi *buchi, obligations due) {
  struct effort *effort = buchi->tableau.negation->effort;
  const phase_id phase = effort_intern(effort, &buchi->phases, &due);
  return effort_needs(effort, phase < MOST_PHASES, CUT_SIZE) ? phase : NO_PHASE;
}

bool buchi_open(struct buchi *buchi, const struct negation *negation, struct goal goal,
                const struct letters *letters) {
  struct effort *effort = negation->effort;
  *buchi = (struct buchi){
      .phases = {.key_size = sizeof(obligations), .record_size = sizeof(obligations)},
      .first_moves = grid_make(letters->sets.count, effort)};
  if (!tableau_open(&buchi->tableau, negation, goal, letters))
    return false;
  buchi->start = phase_of(buchi, tableau_obligation(&buchi->tableau, goal.whole));
  buchi->core = phase_of(buchi, tableau_obligation(&buchi->tableau, goal.core));
  /* This takes the place of NO_MOVE. */
  return effort->cut == CUT_NONE &&
         effort_got_memory(effort, ARRAY_PUSH(&buchi->moves, (struct move){0}));
}

void buchi_close(struct buchi *buchi) {
  tableau_close(&buchi->tableau);
  interner_free(&buchi->phases);
  grid_free(&buchi->first_moves);
  free(buchi->moves.items);
}

bool buchi_make_moves(struct buchi *buchi, phase_id phase, letter_id letter, uint32_t *cell) {
  struct effort *effort = buchi->tableau.negation->effort;
  const obligations *due = interner_get(&buchi->phases, phase);
  struct ways ways;
  if (!effort_may_take(effort, 0) || !tableau_unfold(&buchi->tableau, *due, letter, &ways) ||
      !effort_needs(effort, buchi->moves.count < MOST_MOVES, CUT_SIZE))
    return false;
  move_id first = NO_MOVE;
  for (size_t i = ways.count; i-- > 0;) {
    const struct way way = buchi->tableau.ways.items[ways.first + i];
    const struct move move = {way.postponed, phase_of(buchi, way.next), first};
    first = (move_id)buchi->moves.count;
    if (move.target == NO_PHASE || !effort_got_memory(effort, ARRAY_PUSH(&buchi->moves, move)))
      return false;
  }
  *cell = first + 1;
  return true;
}
