/* Climbs once with few data and outsiders, and once with more. Each rung lets the environment send
 * more messages, until the next would be too much work. That is counted in transitions, so the
 * bounds that are reached are the same on any machine. */
#include "tools/prove/ladder.h"

#include <stdlib.h>

enum {
  LEAST_INPUTS = 2,
  MOST_INPUTS = 4096,
  WAITING = 2,
  ACTORS = 8,
  MOST_DATA = 12,
  SMALL_WORK = 30000,    /* in a try with no bound on the messages */
  MODEST_WORK = 300000,  /* transitions in a rung that is not needed */
  GREAT_WORK = 20000000, /* and in one that is */
};

static const int64_t first_data[] = {1, 2, 0, -1};

/* One climb. */
struct climb {
  struct ladder *ladder;
  struct bounds bounds;
  uint64_t work;  /* that a rung may take */
  bool runs_code; /* it has not yet been too much */
  bool wants_more;
  struct size size;
};

static bool is_same_plan(const struct ladder *ladder, enum footing a, enum footing b) {
  return ladder->plans[a].activator == ladder->plans[b].activator &&
         memcmp(ladder->plans[a].guises, ladder->plans[b].guises,
                ladder->world->model.classes.count * sizeof(enum guise)) == 0;
}

/* Skips the footings that are no different from the next. */
static void stand_on(struct ladder *ladder, enum footing footing) {
  while (footing < FOOTING_CODE && is_same_plan(ladder, footing, footing + 1))
    footing++;
  ladder->footing = footing;
}

static struct exploration explore(const struct climb *climb, enum footing footing, uint64_t work) {
  struct ladder *ladder = climb->ladder;
  struct plan plan = ladder->plans[footing];
  struct exploration exploration;
  plan.bounds = climb->bounds;
  plan.most_transitions = work;
  plan.checks_maps &= footing == ladder->footing && !ladder->wrong_map.mishap.kind;
  explore_component(ladder->world, &plan, ladder->allowance, &exploration);
  ladder->strays |= exploration.strays;
  return exploration;
}

/* Specs that allow far more than the code does are too weak as well. */
static bool shows_weakness(const struct climb *climb, enum result result) {
  return result == RESULT_VIOLATION || result == RESULT_STUCK ||
         (result == RESULT_TOO_LARGE && climb->runs_code && climb->bounds.inputs <= LEAST_INPUTS);
}

/* The code goes first, since only its counterexamples are real, and it shows the specs which data
 * it computes. */
static struct exploration explore_rung(struct climb *climb) {
  struct ladder *ladder = climb->ladder;
  struct exploration code = {.result = RESULT_TOO_LARGE};
  if (ladder->footing != FOOTING_CODE && climb->runs_code) {
    code = explore(climb, FOOTING_CODE, MODEST_WORK);
    climb->runs_code = code.result == RESULT_PASS;
    if (code.result != RESULT_PASS && code.result != RESULT_TOO_LARGE)
      return code;
  }
  for (;;) {
    const bool is_trial =
        ladder->footing != FOOTING_CODE && climb->runs_code && climb->bounds.inputs <= LEAST_INPUTS;
    struct exploration exploration =
        explore(climb, ladder->footing, is_trial ? 4 * (uint64_t)MODEST_WORK : climb->work);
    if (code.result == RESULT_PASS) { /* Specs may get on where the code does not. */
      exploration.has_taken_input = code.has_taken_input;
      exploration.has_rested = code.has_rested;
      exploration.wants_more_actors = code.wants_more_actors;
      exploration.is_sampled = code.is_sampled;
      exploration.wants_more_mail |= code.wants_more_mail;
    }
    if (exploration.result == RESULT_NULL) {
      ladder->passes_null = true;
      stand_on(ladder, ladder->footing + 1);
      continue;
    }
    if (ladder->footing == FOOTING_CODE || !shows_weakness(climb, exploration.result))
      return exploration;
    claim_free(&ladder->weakness);
    ladder->weakness = exploration.claim;
    ladder->has_fallen = true;
    ladder->weak_footing = ladder->footing;
    stand_on(ladder, ladder->footing + 1);
  }
}

/* A fault in the code often spoils a map first, and says more. So the climb goes on without it. */
static struct exploration explore_rung_past_maps(struct climb *climb) {
  struct ladder *ladder = climb->ladder;
  const struct exploration exploration = explore_rung(climb);
  if (exploration.result != RESULT_WRONG_MAP)
    return exploration;
  ladder->wrong_map = exploration.claim;
  return explore_rung(climb);
}

/* The bounds that have passed did so on the footing below. Only a subcomponent's weakness is kept,
 * since it leaves the whole in doubt. */
static void step_back(struct ladder *ladder, const struct ladder *below) {
  if (ladder->has_fallen && ladder->weak_footing == FOOTING_COMPONENT_SPECS)
    return;
  ladder->footing = below->footing;
  ladder->has_fallen = below->has_fallen;
  ladder->passes_null = below->passes_null;
}

/* False if it is the last. */
static bool take_rung(struct climb *climb, bool is_needed, struct bounds *reached) {
  struct ladder *ladder = climb->ladder;
  climb->work = !is_needed ? MODEST_WORK : ladder->wanted.inputs ? UINT64_MAX : GREAT_WORK;
  const struct ladder below = *ladder;
  const struct exploration exploration = explore_rung_past_maps(climb);
  if (exploration.result == RESULT_TOO_LARGE && !is_needed) {
    step_back(ladder, &below);
    return false;
  }
  ladder->result = exploration.result;
  ladder->cut = exploration.cut;
  ladder->claim = exploration.claim;
  ladder->has_taken_input |= exploration.has_taken_input;
  ladder->has_rested |= exploration.has_rested;
  ladder->wants_more_mail |= exploration.wants_more_mail;
  ladder->wants_more_actors |= exploration.wants_more_actors;
  const uint64_t before = MAX(climb->size.transitions, 1);
  const uint64_t now = exploration.size.transitions;
  climb->size = exploration.size;
  climb->wants_more = now * now / before <= 2 * (uint64_t)MODEST_WORK;
  if (exploration.result == RESULT_PASS) {
    reached->inputs = climb->bounds.inputs;
    reached->is_sampled |= exploration.is_sampled;
  }
  return exploration.result == RESULT_PASS && exploration.wants_more_inputs;
}

/* Whether the states are so few that the messages need no bound, to pass or to show a fault of the
 * code. Any other failure is left for the rungs to find. */
static bool needs_no_bound(struct climb climb) {
  climb.bounds.inputs = ANY_INPUTS;
  struct exploration exploration = explore(&climb, FOOTING_CODE, SMALL_WORK);
  const bool is_faulty = exploration.result <= RESULT_BROKEN_PART;
  if (exploration.result == RESULT_PASS && climb.ladder->footing != FOOTING_CODE)
    exploration = explore(&climb, climb.ladder->footing, SMALL_WORK);
  claim_free(&exploration.claim);
  return is_faulty || exploration.result == RESULT_PASS;
}

/* Takes over the data. */
static void climb_with(struct ladder *ladder, number_array data, bool is_wide) {
  const struct bounds *wanted = &ladder->wanted;
  struct climb climb = {ladder,
                        {1, wanted->waiting ? wanted->waiting : WAITING,
                         wanted->actors ? wanted->actors : ACTORS, data, .is_wide = is_wide},
                        .runs_code = true};
  struct bounds reached = climb.bounds;
  const uint32_t least = wanted->inputs ? wanted->inputs : LEAST_INPUTS;
  const uint32_t most = wanted->inputs ? wanted->inputs : MOST_INPUTS;
  uint32_t *inputs = &climb.bounds.inputs;
  while (take_rung(&climb, *inputs <= least, &reached) && *inputs < most &&
         (*inputs < least || climb.wants_more)) {
    const bool is_unbounded = !wanted->inputs && *inputs == least && needs_no_bound(climb);
    *inputs = is_unbounded ? ANY_INPUTS : MIN(*inputs + MAX(*inputs / 3, 1), most);
  }
  ladder->size.states += climb.size.states;
  ladder->size.transitions += climb.size.transitions;
  if (ARRAY_PUSH(&ladder->reached, reached))
    return;
  free(data.items);
  ladder->result = RESULT_CUT;
  ladder->cut = CUT_MEMORY;
}

/* False if memory ran out. */
static bool add_data(number_array *data, const int64_t *numbers, size_t count, size_t most) {
  bool has_memory = true;
  for (size_t i = 0; has_memory && i < count && data->count < most; i++)
    has_memory = numbers_add(data, numbers[i]);
  return has_memory;
}

/* The same. The activator's own landmarks go first. */
static bool gather_more_data(const struct ladder *ladder, number_array *data) {
  const struct survey *survey = ladder->world->survey;
  const struct class_survey *own = survey_of(survey, resident_at(ladder->world, ROOT)->class);
  bool has_memory = (!ladder->hints ||
                     add_data(data, ladder->hints->items, ladder->hints->count, MOST_DATA / 2)) &&
                    add_data(data, first_data, COUNT_OF(first_data), MOST_DATA) &&
                    add_data(data, own->landmarks.items, own->landmarks.count, MOST_DATA);
  for (size_t i = 0; has_memory && i < survey->model->classes.count; i++)
    has_memory = !own->has_member[i] || add_data(data, survey->classes[i].landmarks.items,
                                                 survey->classes[i].landmarks.count, MOST_DATA);
  return has_memory;
}

void ladder_climb(struct ladder *ladder) {
  const number_array *wanted = &ladder->wanted.data;
  number_array few = {0};
  number_array more = {0};
  stand_on(ladder, FOOTING_ALL_SPECS);
  ladder->result = RESULT_CUT;
  ladder->cut = CUT_MEMORY;
  if (wanted->count > 0 ? !add_data(&more, wanted->items, wanted->count, SIZE_MAX)
                        : !add_data(&few, first_data, COUNT_OF(first_data), SIZE_MAX) ||
                              !gather_more_data(ladder, &more)) {
    free(few.items);
    free(more.items);
    return;
  }
  if (few.count > 0)
    climb_with(ladder, few, false);
  if (few.count == 0 || (ladder->result == RESULT_PASS &&
                         (more.count > few.count || ladder->reached.items[0].is_sampled)))
    climb_with(ladder, more, true);
  else
    free(more.items);
  if (ladder->wrong_map.mishap.kind && ladder->result > RESULT_BROKEN_PART)
    ladder->result = RESULT_WRONG_MAP;
}

void ladder_free(struct ladder *ladder) {
  for (size_t i = 0; i < ladder->reached.count; i++)
    free(ladder->reached.items[i].data.items);
  free(ladder->reached.items);
  claim_free(&ladder->claim);
  claim_free(&ladder->wrong_map);
  claim_free(&ladder->weakness);
}
