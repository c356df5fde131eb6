/* The breadth-first search. Threads share out each level in portions. When one finds the store too
 * full or its packing too tight, all stop, the store is rebuilt, and the portions that were in hand
 * are done again. */
#include "tools/lts/graph.h"

#include <stdlib.h>

#include "tools/lts/crew.h"
#include "tools/progress.h"

enum { PORTION = 128, SUCCESSORS_AT_ONCE = 512 };

/* Why the threads have to stop. Each is a bit. */
enum need { NEED_SLOTS = 1, NEED_BITS = 2, NEED_TO_GIVE_UP = 4, NEED_TO_END = 8 };

struct hand {
  alignas(CACHE_LINE) struct expansion expansion;
  size_t first; /* the portion in hand */
  size_t end;
  uint64_t transition_count;
  bool *has_failed; /* for each check */
};

struct exploration {
  struct shift shift;
  alignas(CACHE_LINE) _Atomic(unsigned) needs; /* relaxed: the join of the threads follows */
  struct graph *graph;
  struct graph_options options;
  struct hand hands[LARGEST_CREW];
};

static bool is_starting(const struct exploration *exploration) {
  return exploration->graph->level_ends.count == 1;
}

/* Returns its needs. */
static unsigned store_successors(struct exploration *exploration, struct hand *hand) {
  struct successors *out = &hand->expansion.successors;
  if (out->has_given_up || out->is_cramped)
    return out->has_given_up ? NEED_TO_GIVE_UP : NEED_BITS;
  for (size_t i = 0; i < out->failures.count; i++)
    hand->has_failed[out->failures.items[i]] = true;
  const size_t count = out->count;
  out->count = out->failures.count = 0;
  return store_add(&exploration->graph->store, out->keys, count, exploration->options.threads)
             ? 0
             : NEED_SLOTS;
}

/* The same. */
static unsigned expand_portion(struct exploration *exploration, struct hand *hand) {
  const struct successors *out = &hand->expansion.successors;
  const state_index level_end = (state_index)exploration->shift.end;
  const bool is_start = is_starting(exploration);
  uint64_t transition_count = 0;
  for (size_t state = hand->first; state < hand->end; state++) {
    expansion_add(&hand->expansion, is_start ? NO_STATE : (state_index)state, level_end);
    if (out->count < SUCCESSORS_AT_ONCE && state + 1 < hand->end)
      continue;
    transition_count += out->count;
    const unsigned needs = store_successors(exploration, hand);
    if (needs)
      return needs;
  }
  hand->transition_count += is_start ? 0 : transition_count;
  hand->first = hand->end;
  return 0;
}

/* The same, for hand 0 alone. */
static unsigned keep_watch(struct exploration *exploration) {
  progress_count(graph_state_count(exploration->graph));
  exploration->graph->cut = allowance_check(exploration->options.allowance, 0);
  return exploration->graph->cut == CUT_NONE ? 0 : NEED_TO_END;
}

static void work(struct shift *shift, size_t number) {
  struct exploration *exploration = CONTAINER_OF(shift, struct exploration, shift);
  struct hand *hand = &exploration->hands[number];
  while (atomic_load_explicit(&exploration->needs, memory_order_relaxed) == 0 &&
         shift_take(shift, &hand->first, &hand->end)) {
    const unsigned needs =
        expand_portion(exploration, hand) | (number == 0 ? keep_watch(exploration) : 0);
    if (needs)
      atomic_fetch_or_explicit(&exploration->needs, needs, memory_order_relaxed);
  }
}

/* Where many parts outgrow their bits one after another, as a token goes round a ring, each would
 * cost a rebuilding. So after a run of those, every part gets a bit more than it needs. */
static bool make_packing(struct packing *packing, const struct graph *graph) {
  enum { WIDENINGS_FOR_A_BIT = 16, PART_BITS = 32 };
  const unsigned spare = MIN(graph->widenings / WIDENINGS_FOR_A_BIT, PART_BITS - 1);
  const struct space *space = graph->space;
  const size_t count = space->part_count(space);
  part_value *greatest = calloc(count + 1, sizeof *greatest);
  for (size_t i = 0; greatest && i < count; i++)
    greatest[i] =
        (part_value)MIN((((uint64_t)space->greatest(space, i) + 1) << spare) - 1, UINT32_MAX);
  const bool is_made = greatest && packing_make(packing, greatest, count);
  free(greatest);
  return is_made;
}

static enum cut rebuild(struct graph *graph, unsigned bits, struct graph_options options) {
  struct packing packing;
  if (bits > MOST_STORE_BITS)
    return CUT_SIZE;
  if (!make_packing(&packing, graph))
    return CUT_MEMORY;
  const enum cut cut =
      allowance_check(options.allowance, store_rebuilding_cost(&graph->store, &packing, bits));
  if (cut != CUT_NONE) {
    free(packing.berths);
    return cut;
  }
  return store_rebuild(&graph->store, packing, bits, options.threads) ? CUT_NONE : CUT_MEMORY;
}

/* Every expansion must be reset after this. */
static enum cut make_room(struct graph *graph, unsigned needs, struct graph_options options) {
  enum { QUICK_GROWTH_BITS = 20 };
  const unsigned bits = graph->store.bits;
  if (needs & NEED_TO_GIVE_UP)
    return allowance_blame(options.allowance);
  const unsigned more = !(needs & NEED_SLOTS) ? 0 : bits < QUICK_GROWTH_BITS ? 2 : 1;
  graph->widenings = more ? 0 : graph->widenings + 1;
  return rebuild(graph, MAX(bits + more, LEAST_STORE_BITS), options);
}

static enum cut meet_needs(struct exploration *exploration, unsigned needs) {
  struct graph *graph = exploration->graph;
  enum cut cut = needs & NEED_TO_END ? graph->cut : make_room(graph, needs, exploration->options);
  for (size_t i = 0; cut == CUT_NONE && i < exploration->options.threads; i++) {
    struct expansion *expansion = &exploration->hands[i].expansion;
    if (!(expansion->expander ? expansion_reset(expansion)
                              : expansion_open(expansion, graph->space, &graph->store)))
      cut = CUT_MEMORY;
  }
  return cut;
}

/* Finishes the portions that were given up. Returns its needs. */
static unsigned resume(struct exploration *exploration) {
  unsigned needs = 0;
  for (size_t i = 0; !needs && i < exploration->options.threads; i++)
    if (exploration->hands[i].first < exploration->hands[i].end)
      needs = expand_portion(exploration, &exploration->hands[i]);
  return needs;
}

static enum cut expand_level(struct exploration *exploration, size_t first, size_t end) {
  exploration->shift = (struct shift){work, first, end, PORTION};
  enum cut cut = CUT_NONE;
  while (cut == CUT_NONE) {
    unsigned needs = resume(exploration);
    if (!needs) {
      shift_run(&exploration->shift, exploration->options.threads);
      needs = atomic_exchange_explicit(&exploration->needs, 0, memory_order_relaxed);
    }
    if (!needs)
      break;
    cut = meet_needs(exploration, needs);
  }
  return cut;
}

/* True if a decisive check has failed by now. */
static bool note_failures(const struct exploration *exploration, level_number level) {
  const struct graph *graph = exploration->graph;
  bool is_decided = exploration->options.is_decided;
  for (check_id check = 0; check < graph->space->check_count; check++) {
    for (size_t i = 0; i < exploration->options.threads; i++)
      if (exploration->hands[i].has_failed[check])
        graph->failed_at[check] = MIN(graph->failed_at[check], level);
    is_decided |=
        check < exploration->options.decisive_checks && graph->failed_at[check] != NO_LEVEL;
  }
  return is_decided;
}

/* The start counts as a level of one state. */
static enum cut expand_levels(struct exploration *exploration) {
  struct graph *graph = exploration->graph;
  size_t enough = SIZE_MAX;
  for (level_number level = 0;; level++) {
    const state_index first = level > 0 ? graph->level_ends.items[level - 1] : 0;
    const state_index end = graph_state_count(graph);
    if (level > 0 && first == end)
      return CUT_NONE;
    if (end >= enough)
      return CUT_ENOUGH;
    if (!ARRAY_PUSH(&graph->level_ends, end))
      return CUT_MEMORY;
    const enum cut cut = expand_level(exploration, first, level > 0 ? end : 1);
    if (note_failures(exploration, level))
      enough = MIN(enough, MAX(2 * (size_t)end, exploration->options.ample_states));
    if (cut != CUT_NONE)
      return cut;
  }
}

/* False if memory ran out. */
static bool initialise(struct graph *graph, struct space *space) {
  *graph = (struct graph){.space = space,
                          .failed_at = calloc(space->check_count + 1, sizeof(level_number))};
  for (size_t i = 0; graph->failed_at && i < space->check_count; i++)
    graph->failed_at[i] = NO_LEVEL;
  return graph->failed_at != NULL;
}

void graph_explore(struct graph *graph, struct space *space, struct graph_options options) {
  const size_t checks = space->check_count;
  options.threads = MAX(1, MIN(options.threads, LARGEST_CREW));
  struct exploration exploration = {.graph = graph, .options = options};
  bool has_memory = initialise(graph, space);
  graph->threads = options.threads;
  for (size_t i = 0; i < options.threads; i++)
    has_memory &= (exploration.hands[i].has_failed = calloc(checks + 1, sizeof(bool))) != NULL;
  (void)progress_begin_counting("states", UINT64_MAX);
  graph->cut = has_memory ? meet_needs(&exploration, NEED_SLOTS) : CUT_MEMORY;
  if (graph->cut == CUT_NONE)
    graph->cut = expand_levels(&exploration);
  progress_end();
  for (struct hand *hand = exploration.hands; hand < exploration.hands + options.threads; hand++) {
    graph->transition_count += hand->transition_count;
    expansion_close(&hand->expansion);
    free(hand->has_failed);
  }
}

void graph_begin(struct graph *graph, struct space *space, const struct allowance *allowance) {
  const bool has_memory = initialise(graph, space);
  graph->growing = graph;
  graph->allowance = allowance;
  graph->cut = make_room(graph, has_memory ? NEED_SLOTS : NEED_TO_GIVE_UP,
                         (struct graph_options){.threads = 1, .allowance = allowance});
}

/* False if memory ran out. */
static bool count_transitions(struct graph *graph, state_index state, size_t count) {
  while (graph->was_visited.count <= state)
    if (!ARRAY_PUSH(&graph->was_visited, false))
      return false;
  graph->transition_count += graph->was_visited.items[state] ? 0 : count;
  graph->was_visited.items[state] = true;
  return true;
}

bool graph_extend(struct graph *graph, struct expansion *expansion, state_index state) {
  struct successors *out = &expansion->successors;
  while (graph->cut == CUT_NONE) {
    expansion_add(expansion, state, NO_STATE);
    unsigned needs = out->has_given_up ? NEED_TO_GIVE_UP : out->is_cramped ? NEED_BITS : 0;
    if (!needs && !store_add(&graph->store, out->keys, out->count, 1))
      needs = NEED_SLOTS;
    for (size_t i = 0; i < out->failures.count; i++)
      graph->failed_at[out->failures.items[i]] = 0;
    if (!needs && (state == NO_STATE || count_transitions(graph, state, out->count)))
      return true;
    graph->cut = make_room(graph, needs ? needs : NEED_TO_GIVE_UP,
                           (struct graph_options){.threads = 1, .allowance = graph->allowance});
    if (graph->cut == CUT_NONE && !expansion_reset(expansion))
      graph->cut = CUT_MEMORY;
  }
  return false;
}

void graph_free(struct graph *graph) {
  free(graph->was_visited.items);
  store_free(&graph->store);
  free(graph->level_ends.items);
  free(graph->failed_at);
}

level_number graph_level_of(const struct graph *graph, state_index state) {
  size_t low = 0;
  for (size_t high = state == NO_STATE ? 0 : graph->level_ends.count - 1; low < high;) {
    const size_t middle = (low + high) / 2;
    if (state < graph->level_ends.items[middle])
      high = middle;
    else
      low = middle + 1;
  }
  return (level_number)low;
}
