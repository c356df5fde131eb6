/* Hashes each state's edges by the looks of their targets, one distance at a time. */
#include "tools/lts/compare/horizon.h"

#include <stdlib.h>

#include "base/random.h"
#include "tools/lts/cycles.h"
#include "tools/lts/refine/keys.h"

/* A difference in branching may show in the traces only some steps later. */
enum { SLACK = 2 };

struct survey {
  const struct contest *contest;
  struct effort effort;
  state_index *order; /* in which each silent step leads back; NULL if there are none */
  ARRAY(uint64_t) keys;
};

/* No silent cycle has more than one state. */
static bool put_in_order(struct survey *survey) {
  const struct lts *lts = &survey->contest->lts;
  struct partition cycles;
  if (lts_find_cycles(lts, true, &survey->effort, &cycles))
    survey->order = effort_allocate(&survey->effort, lts->state_count, sizeof *survey->order);
  for (state_index state = 0; survey->order && state < lts->state_count; state++)
    survey->order[cycles.classes[state]] = state;
  free(cycles.classes);
  return survey->order != NULL;
}

static bool look_further(struct survey *survey, const uint32_t *nearer, uint32_t *looks) {
  const struct lts *lts = &survey->contest->lts;
  for (state_index i = 0; i < lts->state_count; i++) {
    const state_index state = survey->order ? survey->order[i] : i;
    const size_t degree = lts_degree(lts, state);
    if (!effort_steps(&survey->effort, degree) || !ARRAY_RESERVE(&survey->keys, degree))
      return false;
    uint64_t *keys = survey->keys.items;
    size_t count = 0;
    LTS_FOR_EACH_EDGE (edge, lts, state) {
      const bool is_silent = contest_is_silent(survey->contest, edge->label);
      keys[count++] = key_of(edge->label, (is_silent ? looks : nearer)[edge->target]);
    }
    uint64_t hash = 0;
    for (count = keys_sort(keys, count); count > 0; count--)
      hash += mix(0, keys[count - 1]);
    looks[state] = (uint32_t)(hash >> 32);
  }
  return true;
}

bool horizon_find(struct horizon *horizon, const struct contest *contest) {
  struct survey survey = {contest, .effort.allowance = contest->effort->allowance};
  const state_index *rivals = contest->rivals;
  bool is_well = contest_is_strong(contest) || put_in_order(&survey);
  uint32_t differences = 0;
  *horizon = (struct horizon){0};
  for (uint32_t distance = 0; is_well && differences <= SLACK && distance <= FURTHEST_HORIZON;
       distance++) {
    uint32_t *looks = effort_allocate(&survey.effort, contest->lts.state_count, sizeof *looks);
    horizon->looks[distance] = looks;
    horizon->distance = distance;
    is_well =
        looks && (distance == 0 || look_further(&survey, horizon->looks[distance - 1], looks));
    differences += is_well && looks[rivals[0]] != looks[rivals[1]];
  }
  free(survey.order);
  free(survey.keys.items);
  return is_well && differences > 0;
}

void horizon_free(struct horizon *horizon) {
  for (size_t i = 0; i < COUNT_OF(horizon->looks); i++)
    free(horizon->looks[i]);
}
