/* Refines by the signatures of weak steps, without making an edge for each: a signature is a tree
 * that shares most of itself with those of the states below. After a split, only the states that
 * reach one that moved are looked at again, and the largest part never moves.
 *
 * The states of a block agree on every block that has not split since they were last compared. So
 * signatures name only the *watched* blocks, which are at first those that have just split. That
 * keeps them small where most states reach a huge part of the system that has long been stable. */
#include <stdlib.h>
#include <string.h>

#include "tools/lts/refine/forest.h"
#include "tools/lts/refine/keys.h"
#include "tools/lts/refine/stages.h"

enum { FEW_STALE = 16, STATES_FOR_A_SPLIT = 64 };

#define UNKNOWN_TREE UINT32_MAX

/* Each state has two facts, numbered from twice its own number. One that is known rests only on
 * others that are, and both are known for each state that is neither alone nor stale. */
enum {
  CLOSURE, /* the watched blocks that it reaches by any number of internal steps */
  STEPS,   /* by label, those that it reaches by a weak step */
};
typedef uint32_t fact_id;

struct block {
  state_index first; /* place in the order */
  state_index size;
  uint32_t name;       /* in signatures, from 1; or 0 unless it is watched */
  uint32_t last_split; /* how many whole rounds had begun by then */
  bool is_put_off;
};

struct frame {
  fact_id fact;
  edge_index next;
};

struct weakening {
  const struct lts *lts;
  struct lts reverse;
  struct effort *effort;
  struct forest forest;
  tree *facts;
  uint32_t watched_count;
  uint32_t whole_rounds;
  state_index *blocks;
  state_index *order; /* by block */
  state_index *places;
  ARRAY(struct block) ranges;
  ARRAY(state_index) stale;   /* those whose steps have become unknown */
  ARRAY(state_index) moved;   /* in this round, or newly watched */
  ARRAY(state_index) put_off; /* stale ones that wait for a whole round */
  ARRAY(struct frame) path;
  ARRAY(fact_id) forgotten;
  ARRAY(uint64_t) keys;
};

#define PUSH(weakening, array, ...) \
  effort_got_memory((weakening)->effort, ARRAY_PUSH(&(weakening)->array, __VA_ARGS__))

static fact_id fact_of(state_index state, unsigned kind) {
  return 2 * state + kind;
}

static bool is_well(const struct weakening *weakening) {
  return weakening->effort->cut == CUT_NONE;
}

static void ask(struct weakening *weakening, fact_id fact) {
  (void)PUSH(weakening, path, (struct frame){fact, weakening->lts->first_edge[fact / 2]});
}

/* Otherwise it asks for it. */
static bool is_known(struct weakening *weakening, fact_id fact) {
  if (weakening->facts[fact] == UNKNOWN_TREE)
    ask(weakening, fact);
  return weakening->facts[fact] != UNKNOWN_TREE;
}

static tree gather_closure(struct weakening *weakening, state_index state) {
  struct forest *forest = &weakening->forest;
  LTS_FOR_EACH_EDGE (edge, weakening->lts, state)
    if (edge->label == INTERNAL)
      pile_add(forest, weakening->facts[fact_of(edge->target, CLOSURE)]);
  const uint32_t name = weakening->ranges.items[weakening->blocks[state]].name;
  if (name != 0)
    pile_add(forest, set_of(forest, name));
  return pile_unite(forest, 0);
}

static tree gather_steps(struct weakening *weakening, state_index state) {
  struct forest *forest = &weakening->forest;
  for (struct edge_range rest = lts_edges(weakening->lts, state); rest.first < rest.end;) {
    const struct edge_range run = edges_take_run(&rest);
    const size_t kept = forest->pile.count;
    const unsigned kind = run.first->label == INTERNAL ? STEPS : CLOSURE;
    for (const struct edge *edge = run.first; edge < run.end; edge++)
      pile_add(forest, weakening->facts[fact_of(edge->target, kind)]);
    if (kind == CLOSURE)
      pile_into_map(forest, kept, run.first->label);
  }
  pile_add(forest, map_of(forest, INTERNAL, weakening->facts[fact_of(state, CLOSURE)]));
  return pile_unite(forest, 0);
}

/* Goes on with the last fact on the path, until it is known or needs another. */
static void derive(struct weakening *weakening) {
  struct frame *frame = &weakening->path.items[weakening->path.count - 1];
  const state_index state = frame->fact / 2;
  const unsigned kind = frame->fact % 2;
  for (; frame->next < weakening->lts->first_edge[state + 1]; frame->next++) {
    const struct edge edge = weakening->lts->edges[frame->next];
    if ((edge.label == INTERNAL || kind == STEPS) &&
        !is_known(weakening, fact_of(edge.target, edge.label == INTERNAL ? kind : CLOSURE)))
      return;
  }
  if (kind == STEPS && !is_known(weakening, fact_of(state, CLOSURE)))
    return;
  weakening->facts[frame->fact] = (kind == STEPS ? gather_steps : gather_closure)(weakening, state);
  weakening->path.count--;
  (void)effort_steps(weakening->effort, 1 + (size_t)lts_degree(weakening->lts, state));
}

static void learn_steps(struct weakening *weakening, state_index state) {
  (void)is_known(weakening, fact_of(state, STEPS));
  while (weakening->path.count > 0 && is_well(weakening))
    derive(weakening);
}

static void forget(struct weakening *weakening, fact_id fact) {
  if (weakening->facts[fact] == UNKNOWN_TREE)
    return;
  weakening->facts[fact] = UNKNOWN_TREE;
  (void)(PUSH(weakening, forgotten, fact) && fact % 2 == STEPS && PUSH(weakening, stale, fact / 2));
}

static void forget_moved(struct weakening *weakening) {
  for (size_t i = 0; i < weakening->moved.count; i++)
    forget(weakening, fact_of(weakening->moved.items[i], CLOSURE));
  weakening->moved.count = 0;
  while (weakening->forgotten.count > 0) {
    const fact_id fact = weakening->forgotten.items[--weakening->forgotten.count];
    forget(weakening, fact_of(fact / 2, STEPS));
    LTS_FOR_EACH_EDGE (edge, &weakening->reverse, fact / 2)
      if (edge->label == INTERNAL || fact % 2 == CLOSURE)
        forget(weakening, fact_of(edge->target, edge->label == INTERNAL ? fact % 2 : STEPS));
  }
}

static void put(struct weakening *weakening, state_index state, state_index place) {
  const state_index other = weakening->order[place];
  weakening->order[weakening->places[other] = weakening->places[state]] = other;
  weakening->order[weakening->places[state] = place] = state;
}

static void watch(struct weakening *weakening, state_index number) {
  struct block *block = &weakening->ranges.items[number];
  if (block->name != 0)
    return;
  block->name = ++weakening->watched_count;
  for (state_index place = block->first; place < block->first + block->size; place++) {
    weakening->blocks[weakening->order[place]] = number;
    (void)PUSH(weakening, moved, weakening->order[place]);
  }
}

static void move_out(struct weakening *weakening, struct block part) {
  part.last_split = weakening->whole_rounds;
  if (part.size > 0 && PUSH(weakening, ranges, part))
    watch(weakening, (state_index)weakening->ranges.count - 1);
}

/* Of two parts, returns the larger and makes a block of the other. */
static struct block keep_larger(struct weakening *weakening, struct block one, struct block other) {
  move_out(weakening, one.size < other.size ? one : other);
  return one.size < other.size ? other : one;
}

/* The keys end with all the block's stale states. Each of those reaches a newly watched block, so
 * it differs from all the rest. */
static void split(struct weakening *weakening, state_index block, uint64_t *keys, size_t count) {
  for (size_t i = 0; i < count; i++)
    keys[i] = key_of(weakening->facts[fact_of(key_low(keys[i]), STEPS)], key_low(keys[i]));
  (void)keys_sort(keys, count);
  const struct block whole = weakening->ranges.items[block];
  for (size_t i = 0; i < count; i++)
    put(weakening, key_low(keys[i]), whole.first + (state_index)i);
  struct block kept = {whole.first + (state_index)count, .size = whole.size - (state_index)count};
  for (size_t first = 0, end; first < count; first = end) {
    end = keys_end_of_run(keys, count, first);
    kept = keep_larger(
        weakening, kept,
        (struct block){whole.first + (state_index)first, .size = (state_index)(end - first)});
  }
  if (kept.size == whole.size)
    return;
  kept.name = whole.name;
  kept.last_split = weakening->whole_rounds;
  weakening->ranges.items[block] = kept;
  watch(weakening, block);
}

/* Leaves in `keys` the stale states that are not alone, by block. */
static void sort_stale(struct weakening *weakening) {
  weakening->keys.count = 0;
  for (size_t i = 0; i < weakening->stale.count; i++) {
    const state_index state = weakening->stale.items[i];
    const state_index block = weakening->blocks[state];
    (void)(weakening->ranges.items[block].size > 1 && PUSH(weakening, keys, key_of(block, state)));
  }
  weakening->stale.count = 0;
  weakening->keys.count = keys_sort(weakening->keys.items, weakening->keys.count);
}

/* It puts off each block with more than `most` stale states. */
static void run_round(struct weakening *weakening, size_t most) {
  forget_moved(weakening);
  sort_stale(weakening);
  uint64_t *keys = weakening->keys.items;
  const size_t count = weakening->keys.count;
  for (size_t first = 0, end; is_well(weakening) && first < count; first = end) {
    end = keys_end_of_run(keys, count, first);
    bool *is_put_off = &weakening->ranges.items[key_high(keys[first])].is_put_off;
    *is_put_off = most < SIZE_MAX && (*is_put_off || end - first > most);
    for (size_t i = first; i < end; i++)
      if (*is_put_off)
        (void)PUSH(weakening, put_off, key_low(keys[i]));
      else
        learn_steps(weakening, key_low(keys[i]));
  }
  for (size_t first = 0, end; is_well(weakening) && first < count; first = end) {
    end = keys_end_of_run(keys, count, first);
    if (!weakening->ranges.items[key_high(keys[first])].is_put_off)
      split(weakening, key_high(keys[first]), keys + first, end - first);
  }
}

/* Returns how many steps it took. */
static uint64_t run_whole_round(struct weakening *weakening) {
  const uint64_t start = weakening->effort->steps;
  while (weakening->put_off.count > 0)
    (void)PUSH(weakening, stale, weakening->put_off.items[--weakening->put_off.count]);
  weakening->whole_rounds++;
  run_round(weakening, SIZE_MAX);
  return weakening->effort->steps - start;
}

static bool is_stable(const struct weakening *weakening) {
  return weakening->moved.count == 0 && weakening->put_off.count == 0;
}

/* Fells the forest, since nothing is freed singly, and watches only what has split since the last
 * whole round began. */
static void start_afresh(struct weakening *weakening) {
  const state_index count = weakening->lts->state_count;
  forest_close(&weakening->forest);
  (void)forest_open(&weakening->forest, count, weakening->effort);
  memset(weakening->facts, EMPTY_TREE, 2 * (size_t)count * sizeof(tree));
  weakening->moved.count = weakening->put_off.count = 0;
  weakening->watched_count = 0;
  for (size_t i = 0; i < weakening->ranges.count; i++)
    weakening->ranges.items[i].name = 0;
  for (state_index state = 0; state < count; state++)
    if (weakening->ranges.items[weakening->blocks[state]].last_split == weakening->whole_rounds)
      watch(weakening, weakening->blocks[state]);
}

/* After many splits, little of what is known stays so. After few, it is kept for as long as it took
 * to learn.
 *
 * A chain gives up one state in each round, and each time all that lies above it would be looked at
 * again. So rounds for blocks with few stale states get as much time as a whole one took. */
static void run_rounds(struct weakening *weakening) {
  const struct effort *effort = weakening->effort;
  const state_index count = weakening->lts->state_count;
  const size_t block_count = weakening->ranges.count;
  uint64_t cost = run_whole_round(weakening);
  if (weakening->ranges.count - block_count > count / STATES_FOR_A_SPLIT)
    return;
  const uint64_t last_step = effort->steps + cost / 2 + count;
  for (;;) {
    const uint64_t end = effort->steps + cost;
    while (is_well(weakening) && weakening->moved.count > 0 && effort->steps < end)
      run_round(weakening, FEW_STALE);
    if (!is_well(weakening) || is_stable(weakening) || effort->steps >= last_step)
      return;
    cost = run_whole_round(weakening);
  }
}

/* Puts the states in the order of the blocks that they have to begin with. */
static bool lay_out(struct weakening *weakening, state_index block_count) {
  const state_index count = weakening->lts->state_count;
  for (state_index block = 0; block < block_count; block++)
    if (!PUSH(weakening, ranges, (struct block){0}))
      return false;
  struct block *ranges = weakening->ranges.items;
  for (state_index state = 0; state < count; state++)
    weakening->places[state] = ranges[weakening->blocks[state]].size++;
  for (state_index block = 1; block < block_count; block++)
    ranges[block].first = ranges[block - 1].first + ranges[block - 1].size;
  for (state_index state = 0; state < count; state++)
    weakening->order[weakening->places[state] += ranges[weakening->blocks[state]].first] = state;
  return true;
}

bool refine_weakly(struct refinement *refinement, state_index block_count) {
  const state_index count = refinement->lts->state_count;
  struct effort *effort = refinement->effort;
  struct weakening weakening = {refinement->lts,
                                .effort = effort,
                                .blocks = refinement->blocks,
                                .facts = effort_allocate(effort, 2 * (size_t)count, sizeof(tree)),
                                .order = effort_allocate(effort, count, sizeof(state_index)),
                                .places = effort_allocate(effort, count, sizeof(state_index))};
  if (weakening.facts && weakening.order && weakening.places &&
      lts_reverse(weakening.lts, effort, &weakening.reverse) && lay_out(&weakening, block_count)) {
    do {
      start_afresh(&weakening);
      run_rounds(&weakening);
    } while (is_well(&weakening) && !is_stable(&weakening));
  }
  lts_free(&weakening.reverse);
  forest_close(&weakening.forest);
  free(weakening.facts);
  free(weakening.order);
  free(weakening.places);
  free(weakening.ranges.items);
  free(weakening.stale.items);
  free(weakening.moved.items);
  free(weakening.put_off.items);
  free(weakening.path.items);
  free(weakening.forgotten.items);
  free(weakening.keys.items);
  return is_well(&weakening);
}
