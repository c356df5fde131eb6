/* A goal's generalised Büchi automaton, with acceptance on its moves. It accepts a run that
 * postpones no obligation for ever.
 *
 * Its states are called phases, to tell them from those of the graph. Only the phases and letters
 * that meet in a search are ever worked out. */
#ifndef TOOLS_LTS_LTL_BUCHI_H
#define TOOLS_LTS_LTL_BUCHI_H

#include "tools/lts/ltl/grid.h"
#include "tools/lts/ltl/tableau.h"

/* These two vary from run to run. */
typedef uint32_t phase_id;
typedef uint32_t move_id;

#define NO_PHASE NO_RECORD
#define NO_MOVE 0

struct move {
  obligations postponed;
  phase_id target;
  move_id sibling; /* the next with the same source and letter, or NO_MOVE */
};

struct buchi {
  struct tableau tableau;
  struct interner phases; /* the obligations of each */
  phase_id start;
  phase_id core;           /* where it would start for the goal's core */
  struct grid first_moves; /* by phase and letter, each an id plus 1 once it is known */
  ARRAY(struct move) moves;
};

/* Either way, buchi_close follows. */
bool buchi_open(struct buchi *buchi, const struct negation *negation, struct goal goal,
                const struct letters *letters);
void buchi_close(struct buchi *buchi);

bool buchi_make_moves(struct buchi *buchi, phase_id phase, letter_id letter, uint32_t *cell);

/* Their order is the same in every run. This may move `moves`. */
static inline bool buchi_first_move(struct buchi *buchi, phase_id phase, letter_id letter,
                                    move_id *first) {
  uint32_t *cell = grid_cell(&buchi->first_moves, phase, letter);
  if (UNLIKELY(!cell || (*cell == 0 && !buchi_make_moves(buchi, phase, letter, cell))))
    return false;
  *first = *cell - 1;
  return true;
}

#endif
