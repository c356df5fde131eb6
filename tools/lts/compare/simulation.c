/* Plays the game of simulation on the fly.
 *
 * The follower keeps to one answer until that is lost, so a game that it wins visits little more
 * than its strategy. In a weak game it need take no silent step after a visible one, since a state
 * simulates all that it silently leads to. */
#include <stdlib.h>

#include "tools/lts/compare/contest.h"

struct place {
  state_index leader;
  state_index follower;
  label_id owed; /* that the follower must now match, or NO_LABEL if the leader is to move */
};

struct position {
  struct place place;
  uint32_t answer;    /* how many of the follower's are lost */
  uint32_t last_wait; /* for it to be lost; or NO_RECORD */
  bool is_lost;       /* for the follower */
};

struct wait {
  uint32_t waiter;
  uint32_t earlier; /* for the same position, or NO_RECORD */
};

struct game {
  struct contest *contest;
  struct interner positions;
  ARRAY(struct wait) waits;
  ARRAY(uint32_t) losses; /* whose waiters have yet to hear */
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
      CONTEST_PUSH(game->contest, &game->waits, (struct wait){waiter, position->last_wait}))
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

/* The follower first tries its edges with the label that it owes, which keeps like systems in step.
 * Then it may stay where it is for a silent label, or take a silent step towards a visible one.
 * False if it has no such answer. */
static bool find_answer(const struct contest *contest, struct place *place, size_t index) {
  const struct edge_range edges = lts_edges(&contest->lts, place->follower);
  const struct edge_range matches = edges_labelled(edges, place->owed);
  const size_t match_count = (size_t)(matches.end - matches.first);
  if (index < match_count) {
    *place = (struct place){place->leader, matches.first[index].target, NO_LABEL};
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

/* For a new position, or again once one that it waited for is lost. */
static void judge(struct game *game, uint32_t number, bool is_new) {
  struct position *position = position_at(game, number);
  if (position->is_lost || !contest_step(game->contest))
    return;
  if (position->place.owed == NO_LABEL ? !is_new || leader_wins(game, number)
                                       : follower_loses(game, number))
    position->is_lost = CONTEST_PUSH(game->contest, &game->losses, number);
}

static void spread_losses(struct game *game) {
  while (game->losses.count > 0) {
    const struct position *lost = position_at(game, game->losses.items[--game->losses.count]);
    for (uint32_t i = lost->last_wait; i != NO_RECORD; i = game->waits.items[i].earlier)
      judge(game, game->waits.items[i].waiter, false);
  }
}

bool contest_simulate(struct contest *contest, bool *is_simulated) {
  struct game game = {
      .contest = contest,
      .positions = {.key_size = sizeof(struct place), .record_size = sizeof(struct position)}};
  const uint32_t start =
      find_position(&game, (struct place){contest->rivals[0], contest->rivals[1], NO_LABEL});
  *is_simulated = true;
  for (uint32_t i = 0; *is_simulated && i < game.positions.count && contest_is_on(contest); i++) {
    judge(&game, i, true);
    spread_losses(&game);
    *is_simulated = !position_at(&game, start)->is_lost;
  }
  interner_free(&game.positions);
  free(game.waits.items);
  free(game.losses.items);
  return !*is_simulated || contest_is_on(contest);
}
