/* Greatest fixpoints over all pairs of states, and a search over all pairs of sets. */
#include "tests/compare/naive_relations.h"

#define EVERY_STATE ((1U << TINY_STATES) - 1)

#define FOR_EACH_STATE(state, set)                               \
  /* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares. */ \
  for (unsigned state = 0; (state) < TINY_STATES; (state)++)     \
    if ((set) >> (state)&1)

static state_set step(const struct tiny *tiny, state_set from, label_id label) {
  state_set to = 0;
  FOR_EACH_STATE(state, from) {
    to |= tiny->targets[state][label];
  }
  return to;
}

static state_set closure(const struct tiny *tiny, state_set set) {
  while (step(tiny, set, INTERNAL) & ~set)
    set |= step(tiny, set, INTERNAL);
  return set;
}

static state_set after(const struct tiny *tiny, state_set from, label_id label, bool is_strong) {
  if (is_strong)
    return step(tiny, from, label);
  from = closure(tiny, from);
  return label == INTERNAL ? from : closure(tiny, step(tiny, from, label));
}

/* Those of the set that can take internal steps within it for ever. */
static state_set divergent(const struct tiny *tiny, state_set set) {
  for (unsigned round = 0; round < TINY_STATES; round++) {
    FOR_EACH_STATE(state, set) {
      if (!(tiny->targets[state][INTERNAL] & set))
        set &= ~(1U << state);
    }
  }
  return set;
}

static bool can_answer(const struct tiny *tiny, enum equivalence equivalence,
                       const state_set *related, unsigned source, struct edge edge,
                       unsigned rival) {
  if (equivalence == EQUIVALENCE_STRONG || equivalence == EQUIVALENCE_WEAK)
    return after(tiny, 1U << rival, edge.label, equivalence == EQUIVALENCE_STRONG) &
           related[edge.target];
  const state_set ready = closure(tiny, 1U << rival) & related[source];
  return (step(tiny, ready, edge.label) | (edge.label == INTERNAL ? ready : 0)) &
         related[edge.target];
}

/* Each endless internal run meets a state that is related to one beyond the rival. Asking that only
 * of runs through related states would not be monotone, and so could lose a pair too early. */
static bool follows_divergence(const struct tiny *tiny, const state_set *related, unsigned state,
                               unsigned rival) {
  const state_set beyond = closure(tiny, step(tiny, 1U << rival, INTERNAL));
  state_set unmatched = 0;
  FOR_EACH_STATE(other, EVERY_STATE) {
    unmatched |= related[other] & beyond ? 0 : 1U << other;
  }
  return !(divergent(tiny, unmatched) >> state & 1);
}

static bool follows(const struct tiny *tiny, enum equivalence equivalence, const state_set *related,
                    unsigned state, unsigned rival) {
  for (label_id label = 0; label < TINY_LABELS; label++) {
    FOR_EACH_STATE(target, tiny->targets[state][label]) {
      if (!can_answer(tiny, equivalence, related, state, (struct edge){label, target}, rival))
        return false;
    }
  }
  return equivalence != EQUIVALENCE_DIVERGENT_BRANCHING ||
         follows_divergence(tiny, related, state, rival);
}

bool naive_is_related(const struct tiny *tiny, struct relation relation) {
  state_set related[TINY_STATES];
  for (unsigned state = 0; state < TINY_STATES; state++)
    related[state] = EVERY_STATE;
  for (bool has_changed = true; has_changed;) {
    state_set lost[TINY_STATES] = {0};
    FOR_EACH_STATE(state, EVERY_STATE) {
      FOR_EACH_STATE(rival, related[state]) {
        if (!follows(tiny, relation.equivalence, related, state, rival)) {
          lost[state] |= 1U << rival;
          lost[rival] |= relation.kind == RELATION_BISIMULATION ? 1U << state : 0;
        }
      }
    }
    has_changed = false;
    for (unsigned state = 0; state < TINY_STATES; state++) {
      has_changed |= lost[state] != 0;
      related[state] &= ~lost[state];
    }
  }
  return related[0] >> SIDE_STATES & 1;
}

size_t naive_shortest_difference(const struct tiny *tiny, size_t side, bool is_strong) {
  const state_set own = ((1U << SIDE_STATES) - 1) << side * SIDE_STATES;
  uint16_t queue[EVERY_STATE + 1] = {1 | 1U << SIDE_STATES};
  uint16_t lengths[EVERY_STATE + 1] = {0};
  for (size_t next = 0, count = 1; next < count; next++) {
    for (label_id label = !is_strong; label < TINY_LABELS; label++) {
      const state_set both = after(tiny, queue[next], label, is_strong);
      if (both && !(both & ~own))
        return (size_t)lengths[queue[next]] + 1;
      if ((both & own) && both != queue[0] && lengths[both] == 0) {
        lengths[both] = lengths[queue[next]] + 1;
        queue[count++] = (uint16_t)both;
      }
    }
  }
  return SIZE_MAX;
}

bool naive_has_trace(const struct tiny *tiny, size_t side, bool is_strong,
                     const label_array *trace) {
  state_set set = 1U << side * SIDE_STATES;
  for (size_t i = 0; i < trace->count; i++)
    set = after(tiny, set, trace->items[i], is_strong);
  return set != 0;
}
