/* Finds a shortest trace that one state has and another lacks.
 *
 * The search is breadth-first, over a state that a trace leads to and the subset of all that it
 * leads the rival to. A smaller subset fails no later than a larger, so each state keeps an
 * antichain of them (De Wulf, Doyen, Henzinger and Raskin, "Antichains: A New Algorithm for
 * Checking Universality of Finite Automata").
 *
 * Where large graphs differ in a few places, that visits nearly all else first, and with ever more
 * subsets. So a search that fans out shares its time with two shortcuts: searches that only go
 * where a difference lies within a growing horizon, and a simulation, which rules out any such
 * trace. */
#include <stdlib.h>

#include "tools/lts/compare/horizon.h"
#include "tools/lts/compare/subsets.h"
#include "tools/lts/refine/keys.h"

/* A wider one would cost more to look through than it saves. */
enum { WIDEST_ANTICHAIN = 64 };

/* A search has fanned out once it has taken a step for so many edges. */
enum { EDGES_FOR_A_STEP = 8 };

/* A difference in branching may show in the traces only some steps later. So each turn has time for
 * this many more horizons. */
enum { SPARE_HORIZONS = 3 };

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
  uint32_t begun_count;   /* of the visits: those that it has begun to leave */
  struct edge_range rest; /* the edges of the last of those that it has yet to follow */

  const struct horizon *horizon; /* beyond which it finds nothing, or NULL */
  ARRAY(uint64_t) rival_looks;   /* sorted, for the visits that are being added */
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

/* As far as the horizon, from the end of a trace of that length. */
static uint32_t look_of(const struct search *search, uint32_t length, state_index state) {
  return search->horizon->looks[search->horizon->distance - length][state];
}

static void sort_looks(struct search *search) {
  search->rival_looks.count = keys_sort(search->rival_looks.items, search->rival_looks.count);
}

static bool has_rival_look(const struct search *search, uint64_t look) {
  const size_t rank = keys_rank(search->rival_looks.items, search->rival_looks.count, look);
  return rank < search->rival_looks.count && search->rival_looks.items[rank] == look;
}

static void look_at_members(struct search *search, subset_id rival, uint32_t length) {
  size_t count;
  const state_index *members = subset_members(&search->subsets, rival, &count);
  search->rival_looks.count = 0;
  for (size_t i = 0; i < count; i++)
    (void)CONTEST_PUSH(search->contest, &search->rival_looks, look_of(search, length, members[i]));
  sort_looks(search);
}

/* Whether the rival has a like edge for each of a run, which spares making their subset. */
static bool is_run_matched(struct search *search, const struct visit *visit,
                           struct edge_range run) {
  const struct edge_range answers =
      edges_labelled(subset_edges(&search->subsets, visit->rival), run.first->label);
  const uint32_t length = visit->length + 1;
  search->rival_looks.count = 0;
  for (const struct edge *answer = answers.first; answer < answers.end; answer++)
    (void)CONTEST_PUSH(search->contest, &search->rival_looks,
                       look_of(search, length, answer->target));
  sort_looks(search);
  while (run.first < run.end && has_rival_look(search, look_of(search, length, run.first->target)))
    run.first++;
  return run.first == run.end;
}

static bool is_matched(const struct search *search, const struct visit *visit) {
  return search->horizon ? has_rival_look(search, look_of(search, visit->length, visit->state))
                         : subset_has(&search->subsets, visit->rival, visit->state);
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

/* Leaves a visit by its edges with one label. False if the rival cannot follow. */
static bool leave(struct search *search, uint32_t number, struct edge_range run) {
  const struct visit *visit = interner_get(&search->visits, number);
  const label_id label = run.first->label;
  const uint32_t length = visit->length + 1;
  if (contest_is_silent(search->contest, label) ||
      (search->horizon && is_run_matched(search, visit, run)))
    return true;
  const subset_id rival = subset_after(&search->subsets, visit->rival, label);
  if (rival == NO_SUBSET)
    return false;
  if (search->horizon)
    look_at_members(search, rival, length);
  for (const struct edge *edge = run.first; edge < run.end; edge++)
    arrive(search, (struct visit){edge->target, rival, number, label, length, NULL});
  return true;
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

static void begin_search(struct search *search, struct contest *contest,
                         const struct horizon *horizon) {
  *search = (struct search){
      contest,
      subsets_make(contest),
      {.key_size = offsetof(struct visit, parent), .record_size = sizeof(struct visit)},
      effort_allocate(contest->effort, contest->lts.state_count, sizeof(struct visit *)),
      .horizon = horizon};
  const size_t sides = contest->relation.kind == RELATION_BISIMULATION ? 2 : 1;
  for (size_t i = 0; i < sides; i++) {
    const subset_id rival = subset_around(&search->subsets, contest->rivals[1 - i]);
    if (horizon && rival != NO_SUBSET)
      look_at_members(search, rival, 0);
    arrive(search, (struct visit){contest->rivals[i], rival, .parent = NO_RECORD});
  }
}

/* Whether it is over. Otherwise it has passed that step of the effort. */
static bool search_until(struct search *search, uint64_t last_step, struct comparison *comparison) {
  struct contest *contest = search->contest;
  while (contest_is_on(contest) && comparison->trace.count == 0) {
    if (search->rest.first == search->rest.end) {
      if (search->begun_count == search->visits.count)
        break;
      const struct visit *visit = interner_get(&search->visits, search->begun_count++);
      search->rest = lts_edges(&contest->lts, visit->state);
    } else if (contest->effort->steps > last_step) {
      return false;
    } else {
      const struct edge_range run = edges_take_run(&search->rest);
      if (!leave(search, search->begun_count - 1, run) && contest_is_on(contest))
        retrace(search, search->begun_count - 1, run.first->label, comparison);
    }
  }
  return true;
}

static void end_search(struct search *search) {
  subsets_free(&search->subsets);
  interner_free(&search->visits);
  free(search->antichains);
  free(search->rival_looks.items);
}

struct shortcuts {
  struct contest *contest;
  uint64_t least_turn; /* in steps, which is also what a horizon is reckoned to cost */
  struct horizon horizon;
  struct search within; /* that horizon; all zeroes before the first */
  bool may_look;
  uint64_t simulation_steps; /* that proved too few; UINT64_MAX if no more would help */
};

/* Begins a search within the next horizon at which the rivals differ, if there is one. */
static bool widen(struct shortcuts *shortcuts) {
  struct contest *contest = shortcuts->contest;
  struct horizon *horizon = &shortcuts->horizon;
  const uint32_t *looks;
  do {
    if (!horizon_extend(horizon))
      return false;
    looks = horizon->looks[horizon->distance];
  } while (looks[contest->rivals[0]] == looks[contest->rivals[1]]);
  end_search(&shortcuts->within);
  begin_search(&shortcuts->within, contest, horizon);
  return effort_steps(contest->effort, shortcuts->least_turn) && contest_is_on(contest);
}

/* Whether it found a trace. */
static bool try_horizons(struct shortcuts *shortcuts, uint64_t turn,
                         struct comparison *comparison) {
  const struct effort *effort = shortcuts->contest->effort;
  const uint64_t last_step = effort->steps + turn + SPARE_HORIZONS * shortcuts->least_turn;
  if (shortcuts->may_look && !shortcuts->within.contest)
    shortcuts->may_look = widen(shortcuts);
  while (shortcuts->may_look && search_until(&shortcuts->within, last_step, comparison) &&
         comparison->trace.count == 0)
    shortcuts->may_look = widen(shortcuts);
  return comparison->trace.count > 0;
}

/* With an effort of its own, since the search goes on if that is cut. */
static bool try_simulation(struct shortcuts *shortcuts) {
  struct contest contest = *shortcuts->contest;
  struct effort effort = {.allowance = contest.effort->allowance, .is_quiet = true};
  contest.effort = &effort;
  contest.last_step = contest_steps_to_simulate(&contest) + 2 * shortcuts->simulation_steps;
  bool is_simulated;
  const bool is_known = contest_simulate(&contest, &is_simulated);
  shortcuts->simulation_steps = !is_known && effort.cut == CUT_ENOUGH ? effort.steps : UINT64_MAX;
  return is_known && is_simulated;
}

/* Each turn of the search is as long as all that came before it. Until the rival has had a choice,
 * a simulation would only do the same work. */
bool contest_find_trace(struct contest *contest, struct comparison *comparison) {
  const struct effort *effort = contest->effort;
  const uint64_t start = effort->steps;
  struct shortcuts shortcuts = {contest,
                                lts_edge_count(&contest->lts) / EDGES_FOR_A_STEP,
                                {.contest = contest},
                                .may_look = true,
                                .simulation_steps =
                                    contest->relation.kind == RELATION_TRACES ? 0 : UINT64_MAX};
  struct search search;
  begin_search(&search, contest, NULL);
  for (uint64_t turn = shortcuts.least_turn;
       !search_until(&search, effort->steps + turn, comparison); turn = effort->steps - start) {
    const struct visit *visit = interner_get(&search.visits, search.begun_count - 1);
    shortcuts.may_look &= visit->length < FURTHEST_HORIZON;
    if (try_horizons(&shortcuts, turn, comparison) ||
        (subsets_show_a_choice(&search.subsets) &&
         effort->steps - start >= shortcuts.simulation_steps && try_simulation(&shortcuts)))
      break;
  }
  end_search(&shortcuts.within);
  horizon_free(&shortcuts.horizon);
  end_search(&search);
  return contest_is_on(contest);
}
