/* Finds a shortest trace that one state has and another lacks.
 *
 * The search is breadth-first, over a state that a trace leads to and the subset of all that it
 * leads the rival to. A smaller subset fails no later than a larger, so each state keeps an
 * antichain of them (De Wulf, Doyen, Henzinger and Raskin, "Antichains: A New Algorithm for
 * Checking Universality of Finite Automata").
 *
 * Where large graphs differ in a few places, that visits nearly all else first. So a search that
 * fans out tries a second, which only goes where a difference lies within the horizon. */
#include <stdlib.h>

#include "tools/lts/compare/horizon.h"
#include "tools/lts/compare/subsets.h"

/* A wider one would cost more to look through than it saves. */
enum { WIDEST_ANTICHAIN = 64 };

/* A search has fanned out once it has a visit for so many states. */
enum { STATES_FOR_A_VISIT = 32 };

struct visit {
  state_index state;
  subset_id rival;

  uint32_t parent; /* or NO_RECORD */
  label_id label;  /* from the parent */
  uint32_t length; /* of the trace */
  struct visit *next_in_antichain;
};

struct search {
  struct contest *contest;
  struct subsets subsets;
  struct interner visits; /* in order of their traces' lengths */
  struct visit **antichains;
  const struct horizon *horizon; /* beyond which it finds nothing, or NULL */
};

/* Null if the visit is needless. Otherwise drops what it makes so, and gives the antichain's end.
 */
static struct visit **make_room(struct search *search, const struct visit *visit, size_t *width) {
  struct visit **link = &search->antichains[visit->state];
  while (*link) {
    const subset_id other = (*link)->rival;
    if (other == visit->rival || subset_is_smaller_part(&search->subsets, other, visit->rival))
      return NULL;
    if (subset_is_smaller_part(&search->subsets, visit->rival, other)) {
      *link = (*link)->next_in_antichain;
    } else {
      link = &(*link)->next_in_antichain;
      ++*width;
    }
  }
  return link;
}

static bool is_matched(const struct search *search, const struct visit *visit) {
  const struct horizon *horizon = search->horizon;
  if (!horizon)
    return subset_has(&search->subsets, visit->rival, visit->state);
  const uint32_t *looks = horizon->looks[horizon->distance - visit->length];
  return subset_has_look(&search->subsets, visit->rival, looks, looks[visit->state]);
}

static void add_visit(struct search *search, struct visit visit) {
  if (!contest_step(search->contest) || is_matched(search, &visit))
    return;
  size_t width = 0;
  struct visit **end = make_room(search, &visit, &width);
  const uint32_t fresh = search->visits.count;
  if (end && effort_intern(search->contest->effort, &search->visits, &visit) == fresh &&
      width < WIDEST_ANTICHAIN)
    *end = interner_get(&search->visits, fresh);
}

/* Silent steps are followed at once, which keeps the visits in order. */
static void arrive(struct search *search, struct visit first) {
  uint32_t number = search->visits.count;
  add_visit(search, first);
  for (; number < search->visits.count; number++) {
    const struct visit *visit = interner_get(&search->visits, number);
    const struct edge_range edges = lts_edges(&search->contest->lts, visit->state);
    for (const struct edge *edge = edges.first;
         edge < edges.end && contest_is_silent(search->contest, edge->label); edge++)
      add_visit(search,
                (struct visit){edge->target, visit->rival, number, INTERNAL, visit->length, NULL});
  }
}

/* A label that the rival cannot follow, or NO_LABEL. */
static label_id leave(struct search *search, uint32_t number) {
  const struct visit *visit = interner_get(&search->visits, number);
  const struct edge_range edges = lts_edges(&search->contest->lts, visit->state);
  for (const struct edge *edge = edges.first; edge < edges.end; edge++) {
    if (contest_is_silent(search->contest, edge->label))
      continue;
    const subset_id rival = subset_after(&search->subsets, visit->rival, edge->label);
    if (rival == NO_SUBSET)
      return edge->label;
    arrive(search,
           (struct visit){edge->target, rival, number, edge->label, visit->length + 1, NULL});
  }
  return NO_LABEL;
}

static void retrace(const struct search *search, uint32_t number, label_id last,
                    struct comparison *comparison) {
  label_array *trace = &comparison->trace;
  bool has_memory = ARRAY_PUSH(trace, last);
  const struct visit *visit = interner_get(&search->visits, number);
  for (; visit->parent != NO_RECORD; visit = interner_get(&search->visits, visit->parent))
    if (!contest_is_silent(search->contest, visit->label))
      has_memory &= ARRAY_PUSH(trace, visit->label);
  if (!effort_got_memory(search->contest->effort, has_memory))
    trace->count = 0;
  for (size_t i = 0; i < trace->count / 2; i++) {
    const label_id label = trace->items[i];
    trace->items[i] = trace->items[trace->count - 1 - i];
    trace->items[trace->count - 1 - i] = label;
  }
  comparison->owner = visit->state == search->contest->rivals[1];
}

static void find_trace(struct contest *contest, const struct horizon *horizon,
                       struct comparison *comparison);

static void try_within_horizon(struct contest *contest, struct comparison *comparison) {
  struct horizon horizon;
  if (horizon_find(&horizon, contest))
    find_trace(contest, &horizon, comparison);
  horizon_free(&horizon);
}

static void find_trace(struct contest *contest, const struct horizon *horizon,
                       struct comparison *comparison) {
  struct search search = {
      contest,
      subsets_make(contest),
      {.key_size = offsetof(struct visit, parent), .record_size = sizeof(struct visit)},
      effort_allocate(contest->effort, contest->lts.state_count, sizeof(struct visit *)),
      horizon};
  const size_t sides = contest->relation.kind == RELATION_BISIMULATION ? 2 : 1;
  for (size_t i = 0; i < sides; i++)
    arrive(&search, (struct visit){contest->rivals[i],
                                   subset_around(&search.subsets, contest->rivals[1 - i]),
                                   .parent = NO_RECORD});
  bool may_try = !horizon;
  for (uint32_t i = 0;
       i < search.visits.count && comparison->trace.count == 0 && contest_is_on(contest); i++) {
    const struct visit *visit = interner_get(&search.visits, i);
    const label_id last = leave(&search, i);
    if (last != NO_LABEL && contest_is_on(contest)) {
      retrace(&search, i, last, comparison);
    } else if (may_try && visit->length < FURTHEST_HORIZON &&
               search.visits.count > contest->lts.state_count / STATES_FOR_A_VISIT) {
      may_try = false;
      try_within_horizon(contest, comparison);
    }
  }
  subsets_free(&search.subsets);
  interner_free(&search.visits);
  free(search.antichains);
}

bool contest_find_trace(struct contest *contest, struct comparison *comparison) {
  find_trace(contest, NULL, comparison);
  return contest_is_on(contest);
}
