/* Refines by the signatures of weak steps, without making an edge for each: a signature is a tree
 * that shares most of itself with those of the states below. After a split, only the states that
 * reach one that moved are looked at again, and the largest part never moves. */
#include <stdlib.h>

#include "tools/lts/refine/forest.h"
#include "tools/lts/refine/keys.h"
#include "tools/lts/refine/stages.h"

enum { LEAST_GARBAGE = 1 << 22, FEW_STALE = 16 };

/* Each state has two facts, numbered from twice its own number. One that is known rests only on
 * others that are, and both are known for each state that is neither alone nor stale. */
enum {
  CLOSURE, /* the blocks that it reaches by any number of internal steps */
  STEPS,   /* by label, those that it reaches by a weak step */
};
typedef uint32_t fact_id;

struct block {
  state_index first; /* place in the order */
  state_index size;
  bool is_put_off;
};

struct frame {
  fact_id fact;
  edge_index next;
  tree so_far;
};

struct weakening {
  const struct lts *lts;
  struct lts reverse;
  struct effort *effort;
  struct forest forest;
  size_t most_nodes; /* before the forest is felled, since nothing is freed singly */
  tree *facts;       /* each is empty while it is unknown */
  state_index *blocks;
  state_index *order; /* by block */
  state_index *places;
  ARRAY(struct block) ranges;
  ARRAY(state_index) stale;   /* those whose steps have become unknown */
  ARRAY(state_index) moved;   /* in this round */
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
  (void)PUSH(weakening, path,
             (struct frame){fact, weakening->lts->first_edge[fact / 2], EMPTY_TREE});
}

/* Goes on with the last fact on the path, until it is known or needs another. */
static void derive(struct weakening *weakening) {
  struct forest *forest = &weakening->forest;
  struct frame *frame = &weakening->path.items[weakening->path.count - 1];
  const state_index state = frame->fact / 2;
  const unsigned kind = frame->fact % 2;
  for (; frame->next < weakening->lts->first_edge[state + 1]; frame->next++) {
    const struct edge edge = weakening->lts->edges[frame->next];
    if (edge.label != INTERNAL && kind == CLOSURE)
      continue;
    const fact_id ground = fact_of(edge.target, edge.label == INTERNAL ? kind : CLOSURE);
    const tree known = weakening->facts[ground];
    if (known == EMPTY_TREE) {
      ask(weakening, ground);
      return;
    }
    frame->so_far = tree_union(forest, frame->so_far,
                               edge.label == INTERNAL ? known : tree_of(forest, edge.label, known));
  }
  const tree closure = weakening->facts[fact_of(state, CLOSURE)];
  if (kind == STEPS && closure == EMPTY_TREE) {
    ask(weakening, fact_of(state, CLOSURE));
    return;
  }
  const tree own = kind == STEPS ? tree_of(forest, INTERNAL, closure)
                                 : tree_of(forest, weakening->blocks[state], EMPTY_TREE);
  weakening->facts[frame->fact] = tree_union(forest, frame->so_far, own);
  weakening->path.count--;
}

static void learn_steps(struct weakening *weakening, state_index state) {
  if (weakening->facts[fact_of(state, STEPS)] == EMPTY_TREE)
    ask(weakening, fact_of(state, STEPS));
  while (weakening->path.count > 0 && is_well(weakening) && effort_steps(weakening->effort, 1))
    derive(weakening);
}

static void forget(struct weakening *weakening, fact_id fact) {
  if (weakening->facts[fact] == EMPTY_TREE)
    return;
  weakening->facts[fact] = EMPTY_TREE;
  (void)(PUSH(weakening, forgotten, fact) && fact % 2 == STEPS && PUSH(weakening, stale, fact / 2));
}

static void forget_consequences(struct weakening *weakening) {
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

static void move_out(struct weakening *weakening, struct block part) {
  if (part.size == 0 || !PUSH(weakening, ranges, part))
    return;
  for (state_index place = part.first; place < part.first + part.size; place++) {
    weakening->blocks[weakening->order[place]] = (state_index)weakening->ranges.count - 1;
    (void)PUSH(weakening, moved, weakening->order[place]);
  }
}

/* Of two parts, returns the larger and makes a block of the other. */
static struct block keep_larger(struct weakening *weakening, struct block one, struct block other) {
  move_out(weakening, one.size < other.size ? one : other);
  return one.size < other.size ? other : one;
}

/* The keys end with all the block's stale states. Each of those reaches a new block, so it differs
 * from all the rest. */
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
  weakening->ranges.items[block] = kept;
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
  sort_stale(weakening);
  uint64_t *keys = weakening->keys.items;
  const size_t count = weakening->keys.count;
  weakening->moved.count = 0;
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
  for (size_t i = 0; i < weakening->moved.count; i++)
    forget(weakening, fact_of(weakening->moved.items[i], CLOSURE));
  forget_consequences(weakening);
}

/* A chain gives up one state in each round, and each time all that lies above it would be looked at
 * again. So rounds for blocks with few stale states get as much time as a whole one took. */
static void run_rounds(struct weakening *weakening) {
  const struct effort *effort = weakening->effort;
  const uint64_t start = effort->steps;
  run_round(weakening, SIZE_MAX);
  const uint64_t end = effort->steps + (effort->steps - start);
  while (is_well(weakening) && weakening->stale.count > 0 && effort->steps < end)
    run_round(weakening, FEW_STALE);
  while (weakening->put_off.count > 0)
    (void)PUSH(weakening, stale, weakening->put_off.items[--weakening->put_off.count]);
}

/* Fells the forest, and runs rounds from nothing known. */
static void start_afresh(struct weakening *weakening) {
  const state_index count = weakening->lts->state_count;
  forest_close(&weakening->forest);
  if (!forest_open(&weakening->forest, count, weakening->effort))
    return;
  weakening->stale.count = 0;
  for (state_index state = 0; state < count && PUSH(weakening, stale, state); state++)
    weakening->facts[fact_of(state, CLOSURE)] = weakening->facts[fact_of(state, STEPS)] =
        EMPTY_TREE;
  run_rounds(weakening);
  weakening->most_nodes =
      2 * weakening->forest.nodes.count + lts_edge_count(weakening->lts) + LEAST_GARBAGE;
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
      lts_reverse(weakening.lts, effort, &weakening.reverse) && lay_out(&weakening, block_count))
    start_afresh(&weakening);
  while (is_well(&weakening) && weakening.stale.count > 0)
    (weakening.forest.nodes.count > weakening.most_nodes ? start_afresh : run_rounds)(&weakening);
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
