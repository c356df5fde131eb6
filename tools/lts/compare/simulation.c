/* Plays the game of simulation on the fly.
 *
 * The follower keeps to one answer until that is lost, so a game that it wins visits little more
 * than its strategy. In a weak game it need take no silent step after a visible one, since a state
 * simulates all that it silently leads to.
 *
 * What follows a lost answer is no longer needed, and could fill the product of the two systems. So
 * play goes in passes, each of which starts again from the first position and keeps to the present
 * answers. */
#include <stdlib.h>

#include "tools/lts/compare/contest.h"

enum { SHORTEST_PASS = 64 };

struct place {
  state_index leader;
  state_index follower;
  label_id owed; /* that the follower must now match, or NO_LABEL if the leader is to move */
};

struct position {
  struct place place;
  uint32_t answer;     /* how many of the follower's are lost */
  uint32_t last_wait;  /* for it to be lost; or NO_RECORD */
  uint32_t first_need; /* of the waits that it now has */
  uint32_t need_count;
  uint32_t pass; /* the last that met it, from 1 */
  bool is_judged;
  bool is_lost; /* for the follower */
};

struct wait {
  uint32_t waiter;
  uint32_t awaited;
  uint32_t earlier; /* for the same position, or NO_RECORD */
};

struct game {
  struct contest *contest;
  struct interner positions;
  ARRAY(struct wait) waits;
  ARRAY(uint32_t) losses; /* whose waiters have yet to hear */
  ARRAY(uint32_t) queue;  /* of those that this pass has met */
  uint32_t pass;
  bool has_lost; /* anything, in this pass */
};

static struct position *position_at(const struct game *game, uint32_t number) {
  return interner_get(&game->positions, number);
}

static uint32_t find_position(struct game *game, struct place place) {
  return effort_intern(game->contest->effort, &game->positions,
                       &(struct position){place, .last_wait = NO_RECORD});
}

/* Whether the place is known to be lost. If not, `waiter` will hear when it is. */
static bool is_lost(struct game *game, struct place place, uint32_t waiter) {
  const uint32_t number = find_position(game, place);
  if (number == NO_RECORD ||
      !effort_needs(game->contest->effort, game->waits.count < NO_RECORD, CUT_SIZE))
    return false;
  struct position *position = position_at(game, number);
  if (!position->is_lost &&
      CONTEST_PUSH(game->contest, &game->waits, (struct wait){waiter, number, position->last_wait}))
    position->last_wait = (uint32_t)game->waits.count - 1;
  return position->is_lost;
}

static bool leader_wins(struct game *game, uint32_t number) {
  const struct place place = position_at(game, number)->place;
  if (place.leader == place.follower)
    return false;
  const struct edge_range moves = lts_edges(&game->contest->lts, place.leader);
  const struct edge_range answers = lts_edges(&game->contest->lts, place.follower);
  for (const struct edge *move = moves.first; move < moves.end; move++)
    if (!edges_include(answers, *move) &&
        is_lost(game, (struct place){move->target, place.follower, move->label}, number))
      return true;
  return false;
}

static state_index gap(state_index one, state_index other) {
  return MAX(one, other) - MIN(one, other);
}

/* Of some edges with one label, the one whose target has the nearest number. */
static const struct edge *nearest(struct edge_range edges, struct edge wanted) {
  const struct edge *next = edges_first_from(edges, wanted);
  return next == edges.end || (next > edges.first && gap(next[-1].target, wanted.target) <
                                                         gap(next->target, wanted.target))
             ? next - 1
             : next;
}

/* The follower first tries its edges with the label that it owes, from the one that leads to the
 * likeliest state, which keeps like systems in step. Then it may stay where it is for a silent
 * label, or take a silent step towards a visible one. False if it has no such answer. */
static bool find_answer(const struct contest *contest, struct place *place, size_t index) {
  const struct edge_range edges = lts_edges(&contest->lts, place->follower);
  const struct edge_range matches = edges_labelled(edges, place->owed);
  const size_t match_count = (size_t)(matches.end - matches.first);
  if (index < match_count) {
    const size_t first =
        (size_t)(nearest(matches, (struct edge){place->owed, place->leader}) - matches.first);
    const size_t offset = index % 2 ? match_count - (index + 1) / 2 : index / 2;
    *place = (struct place){place->leader, matches.first[(first + offset) % match_count].target,
                            NO_LABEL};
    return true;
  }
  if (contest_is_silent(contest, place->owed)) {
    place->owed = NO_LABEL;
    return index == match_count;
  }
  const struct edge *edge = edges.first + (index - match_count);
  if (edge == edges.end || !contest_is_silent(contest, edge->label))
    return false;
  place->follower = edge->target;
  return true;
}

static bool follower_loses(struct game *game, uint32_t number) {
  for (struct position *position = position_at(game, number);; position->answer++) {
    struct place place = position->place;
    if (!find_answer(game->contest, &place, position->answer))
      return true;
    if (!is_lost(game, place, number))
      return false;
  }
}

static void meet(struct game *game, uint32_t number) {
  struct position *position = position_at(game, number);
  if (position->pass != game->pass && CONTEST_PUSH(game->contest, &game->queue, number))
    position->pass = game->pass;
}

static void meet_needs(struct game *game, const struct position *position) {
  for (uint32_t i = 0; !position->is_lost && i < position->need_count; i++)
    meet(game, game->waits.items[position->first_need + i].awaited);
}

/* For a new position, or again once one that it waited for is lost. */
static void judge(struct game *game, uint32_t number) {
  struct position *position = position_at(game, number);
  if (position->is_lost || !contest_step(game->contest))
    return;
  position->first_need = (uint32_t)game->waits.count;
  if (position->place.owed == NO_LABEL ? position->is_judged || leader_wins(game, number)
                                       : follower_loses(game, number))
    game->has_lost = position->is_lost = CONTEST_PUSH(game->contest, &game->losses, number);
  position->need_count = (uint32_t)game->waits.count - position->first_need;
  position->is_judged = true;
  if (position->pass == game->pass)
    meet_needs(game, position);
}

static void spread_losses(struct game *game) {
  while (game->losses.count > 0) {
    const struct position *lost = position_at(game, game->losses.items[--game->losses.count]);
    for (uint32_t i = lost->last_wait; i != NO_RECORD; i = game->waits.items[i].earlier)
      judge(game, game->waits.items[i].waiter);
  }
}

/* Whether it met all that is needed. After a loss, it stops once it has paid for another. */
static bool run_pass(struct game *game, uint32_t start) {
  size_t credit = SHORTEST_PASS;
  game->pass++;
  game->has_lost = false;
  game->queue.count = 0;
  meet(game, start);
  for (size_t i = 0; i < game->queue.count; i++) {
    if (!contest_is_on(game->contest) || position_at(game, start)->is_lost ||
        (game->has_lost && credit == 0))
      return false;
    const struct position *position = position_at(game, game->queue.items[i]);
    if (position->is_judged) {
      meet_needs(game, position);
      credit++;
    } else {
      judge(game, game->queue.items[i]);
      spread_losses(game);
      credit -= credit > 0;
    }
  }
  return true;
}

static bool play(struct contest *contest, bool *is_simulated) {
  struct game game = {
      .contest = contest,
      .positions = {.key_size = sizeof(struct place), .record_size = sizeof(struct position)}};
  const uint32_t start =
      find_position(&game, (struct place){contest->rivals[0], contest->rivals[1], NO_LABEL});
  *is_simulated = true;
  for (bool is_over = false; !is_over && *is_simulated && contest_is_on(contest);) {
    is_over = run_pass(&game, start);
    *is_simulated = !position_at(&game, start)->is_lost;
  }
  interner_free(&game.positions);
  free(game.waits.items);
  free(game.losses.items);
  free(game.queue.items);
  return !*is_simulated || contest_is_on(contest);
}

/* A strong game is no easier to win, and a wrong answer in it is lost far sooner. */
static bool wins_in_step(struct contest contest) {
  struct effort effort = {.allowance = contest.effort->allowance, .is_quiet = true};
  contest.effort = &effort;
  contest.relation.equivalence = EQUIVALENCE_STRONG;
  contest.last_step = contest_steps_to_simulate(&contest);
  bool is_simulated;
  return play(&contest, &is_simulated) && is_simulated;
}

bool contest_simulate(const struct contest *contest, bool *is_simulated) {
  struct contest copy;
  bool is_known = contest_number_by_likeness(contest, &copy);
  *is_simulated = is_known && !contest_is_strong(contest) && wins_in_step(copy);
  is_known = is_known && (*is_simulated || play(&copy, is_simulated));
  lts_free(&copy.lts);
  return is_known;
}
