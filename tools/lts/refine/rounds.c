/* Refines by signatures: in each round, the states of a block part company if their edges lead to
 * different sets of blocks. Threads share out the blocks. The states of most graphs are told apart
 * in a few rounds.
 *
 * Inert edges are treated as in "Distributed Branching Bisimulation Minimization by Inductive
 * Signatures": a state joins the part that one leads to if it can do nothing more than that can,
 * and otherwise has that part in its signature. So none is longer than its state has edges. */
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "tools/lts/crew.h"
#include "tools/lts/refine/keys.h"
#include "tools/lts/refine/stages.h"

#define INERT NO_LABEL          /* in a signature, with a part of the same block. It sorts last. */
#define MOVED (MOST_STATES + 1) /* beside a next block */
#define NO_PART UINT32_MAX

enum { PORTIONS = 512, LEAST_TO_SHARE = 1 << 14, FIRST_SLOTS = 16, LOOKAHEAD = 6 };

/* Work is counted in states examined. Each that moves earns some more, and none can move more than
 * log n times. No more than so many rounds' worth is ever in hand. */
enum { REWARD = 16, PATIENCE = 8, SCANS_TO_A_ROUND = 4 };

/* The states of a block that have one signature. */
struct part {
  edge_index first_key;
  edge_index key_count;
  uint32_t hash;
  state_index size;
  state_index block;
  state_index next_place;
};

/* What one thread needs to split a block. */
struct hand {
  alignas(CACHE_LINE) ARRAY(uint64_t) keys; /* the parts' signatures, and then room for the next */
  ARRAY(struct part) parts;
  ARRAY(uint32_t) slots;     /* a hash table of the parts, each plus 1 */
  ARRAY(state_index) states; /* of the blocks that it has taken */
  ARRAY(state_index) stale;  /* among those */
  size_t next_stale;
  size_t moved;
  struct effort effort;
};

/* A block is known by the place where it starts in `order`. */
struct rounds {
  struct shift shift;
  struct refinement refinement;
  state_index *order; /* rising within each block */
  state_index *sizes; /* of each block */
  state_index *parts; /* each state's next block, or its part while that is being found */
  bool *has_moved;    /* for each state: it was not in the largest part in the last round */
  bool *is_stale;     /* for each state: its signature may not be the one that its block had */
  bool *is_due;       /* for each block, while those are being found */
  state_index *due;   /* the blocks that may be unstable */
  size_t due_count;
  size_t due_states;
  struct hand hands[LARGEST_CREW];
};

static bool is_subset(const uint64_t *keys, size_t count, const uint64_t *others,
                      size_t other_count) {
  for (size_t i = 0; i < count; i++) {
    const size_t rank = keys_rank(others, other_count, keys[i]);
    if (rank == other_count || others[rank] != keys[i])
      return false;
  }
  return true;
}

/* Only the latest part that inert edges lead to can have all the others in its signature. */
static uint32_t part_to_join(const struct hand *hand, const uint64_t *keys, size_t count) {
  if (count == 0 || key_high(keys[count - 1]) != INERT)
    return NO_PART;
  const uint32_t latest = key_low(keys[count - 1]);
  const struct part *part = &hand->parts.items[latest];
  return is_subset(keys, count - 1, hand->keys.items + part->first_key, part->key_count) ? latest
                                                                                         : NO_PART;
}

static bool resize_slots(struct hand *hand, size_t count) {
  hand->slots.count = 0;
  if (!ARRAY_RESERVE(&hand->slots, count))
    return false;
  hand->slots.count = count;
  uint32_t *slots = memset(hand->slots.items, 0, count * sizeof *slots);
  for (uint32_t part = 0; part < hand->parts.count; part++) {
    size_t place = hand->parts.items[part].hash;
    while (slots[place & (count - 1)] != 0)
      place++;
    slots[place & (count - 1)] = part + 1;
  }
  return true;
}

/* For the signature that follows the others. NO_PART if memory ran out. */
static uint32_t part_with(struct hand *hand, const uint64_t *keys, size_t count) {
  if (2 * hand->parts.count >= hand->slots.count && !resize_slots(hand, 4 * hand->slots.count))
    return NO_PART;
  const uint32_t hash = (uint32_t)XXH3_64bits(keys, count * sizeof *keys);
  for (size_t place = hash;; place++) {
    uint32_t *slot = &hand->slots.items[place & (hand->slots.count - 1)];
    if (*slot == 0) {
      if (!ARRAY_PUSH(&hand->parts,
                      (struct part){(edge_index)hand->keys.count, (edge_index)count, .hash = hash}))
        return NO_PART;
      hand->keys.count += count;
      *slot = (uint32_t)hand->parts.count;
      return *slot - 1;
    }
    const struct part *part = &hand->parts.items[*slot - 1];
    if (part->hash == hash && part->key_count == count &&
        memcmp(hand->keys.items + part->first_key, keys, count * sizeof *keys) == 0)
      return *slot - 1;
  }
}

/* NO_PART after a failure. */
static uint32_t classify(const struct rounds *rounds, struct hand *hand, state_index block,
                         state_index state) {
  const struct refinement *refinement = &rounds->refinement;
  const size_t degree = lts_degree(refinement->lts, state);
  if (!effort_steps(&hand->effort, degree + 1) ||
      !effort_got_memory(&hand->effort, ARRAY_RESERVE(&hand->keys, degree + 1)))
    return NO_PART;
  uint64_t *keys = hand->keys.items + hand->keys.count;
  size_t count = 0;
  LTS_FOR_EACH_EDGE (edge, refinement->lts, state) {
    const state_index target = refinement->blocks[edge->target];
    const bool is_inert = refinement->is_branching && edge->label == INTERNAL && target == block;
    keys[count++] =
        is_inert ? key_of(INERT, rounds->parts[edge->target]) : key_of(edge->label, target);
  }
  count = keys_sort(keys, count);
  uint32_t part = part_to_join(hand, keys, count);
  if (part == NO_PART)
    part = part_with(hand, keys, count);
  (void)effort_got_memory(&hand->effort, part != NO_PART);
  return part;
}

/* Makes a block of each part. All threads go on seeing the old one until the round ends. */
static void separate(struct rounds *rounds, struct hand *hand, state_index block,
                     const state_index *states) {
  const state_index size = rounds->sizes[block];
  struct part *parts = hand->parts.items;
  const struct part *largest = parts;
  state_index place = block;
  for (struct part *part = parts; part < parts + hand->parts.count; part++) {
    largest = part->size > largest->size ? part : largest;
    part->block = part->next_place = place;
    rounds->sizes[place] = part->size;
    place += part->size;
  }
  for (state_index i = 0; i < size; i++) {
    struct part *part = &parts[rounds->parts[states[i]]];
    rounds->order[part->next_place++] = states[i];
    rounds->parts[states[i]] = part->block | (part == largest ? 0 : MOVED);
  }
  hand->moved += size - largest->size;
}

/* The states of a small block lie far apart, and each takes three loads in a row to reach. GCC
 * drops the call of a function that only prefetches. */
static ALWAYS_INLINE void look_ahead(const struct rounds *rounds, const state_index *state,
                                     const state_index *end) {
  const struct lts *lts = rounds->refinement.lts;
  if (end - state <= 3L * LOOKAHEAD)
    return;
  __builtin_prefetch(&lts->first_edge[state[3L * LOOKAHEAD]]);
  __builtin_prefetch(&rounds->parts[state[3L * LOOKAHEAD]], 1);
  __builtin_prefetch(&lts->edges[lts->first_edge[state[2L * LOOKAHEAD]]]);
  __builtin_prefetch(&lts->edges[lts->first_edge[state[2L * LOOKAHEAD] + 1]]);
  LTS_FOR_EACH_EDGE (edge, lts, state[LOOKAHEAD])
    __builtin_prefetch(&rounds->refinement.blocks[edge->target]);
}

/* The first state that is not stale is a bottom state, and stands for all such. */
static bool split(struct rounds *rounds, struct hand *hand, state_index block,
                  const state_index *states) {
  hand->keys.count = hand->parts.count = 0;
  if (!effort_got_memory(&hand->effort, resize_slots(hand, FIRST_SLOTS)))
    return false;
  uint32_t unchanged = NO_PART;
  for (state_index i = 0; i < rounds->sizes[block]; i++) {
    const bool is_stale = rounds->is_stale[states[i]];
    if (is_stale)
      look_ahead(rounds, hand->stale.items + hand->next_stale++,
                 hand->stale.items + hand->stale.count);
    const uint32_t part =
        is_stale || unchanged == NO_PART ? classify(rounds, hand, block, states[i]) : unchanged;
    if (part == NO_PART)
      return false;
    unchanged = is_stale ? unchanged : part;
    hand->parts.items[part].size++;
    rounds->parts[states[i]] = part;
  }
  separate(rounds, hand, block, states);
  return true;
}

static bool split_portion(struct rounds *rounds, struct hand *hand, const state_index *first,
                          const state_index *end) {
  hand->states.count = 0;
  for (const state_index *block = first; block < end; block++) {
    const size_t size = rounds->sizes[*block];
    if (!effort_got_memory(&hand->effort, ARRAY_RESERVE(&hand->states, size)))
      return false;
    memcpy(hand->states.items + hand->states.count, rounds->order + *block,
           size * sizeof(state_index));
    hand->states.count += size;
  }
  const state_index *states = hand->states.items;
  hand->stale.count = hand->next_stale = 0;
  if (!effort_got_memory(&hand->effort, ARRAY_RESERVE(&hand->stale, hand->states.count)))
    return false;
  for (size_t i = 0; i < hand->states.count; i++) {
    hand->stale.items[hand->stale.count] = states[i];
    hand->stale.count += rounds->is_stale[states[i]];
  }
  for (const state_index *block = first; block < end; block++) {
    const state_index size = rounds->sizes[*block];
    if (!split(rounds, hand, *block, states))
      return false;
    states += size;
  }
  return true;
}

static void work(struct shift *shift, size_t number) {
  struct rounds *rounds = CONTAINER_OF(shift, struct rounds, shift);
  size_t first;
  size_t end;
  while (shift_take(shift, &first, &end))
    if (!split_portion(rounds, &rounds->hands[number], rounds->due + first, rounds->due + end))
      return;
}

static bool run_round(struct rounds *rounds, size_t threads, size_t *moved) {
  struct effort *effort = rounds->refinement.effort;
  threads = rounds->due_states < LEAST_TO_SHARE ? 1 : MIN(threads, LARGEST_CREW);
  for (struct hand *hand = rounds->hands; hand < rounds->hands + threads; hand++) {
    hand->effort = (struct effort){effort->allowance, .is_quiet = true};
    hand->moved = 0;
  }
  rounds->shift =
      (struct shift){work, .end = rounds->due_count, .portion = rounds->due_count / PORTIONS + 1};
  shift_run(&rounds->shift, threads);
  bool is_well = true;
  for (const struct hand *hand = rounds->hands; hand < rounds->hands + threads; hand++) {
    is_well = is_well && effort_needs(effort, hand->effort.cut == CUT_NONE, hand->effort.cut) &&
              effort_steps(effort, hand->effort.steps);
    *moved += hand->moved;
  }
  return is_well;
}

/* It must be known for all lower states. */
static bool has_gone_stale(const struct rounds *rounds, state_index state) {
  const struct refinement *refinement = &rounds->refinement;
  bool is_stale = refinement->is_branching && rounds->has_moved[state];
  LTS_FOR_EACH_EDGE (edge, refinement->lts, state) {
    is_stale |= rounds->has_moved[edge->target];
    if (refinement->is_branching && edge->label == INTERNAL)
      is_stale |= rounds->is_stale[edge->target] &&
                  refinement->blocks[edge->target] == refinement->blocks[state];
  }
  return is_stale;
}

/* Moves states to their new blocks, and finds those for the next round. */
static void end_round(struct rounds *rounds) {
  const state_index count = rounds->refinement.lts->state_count;
  state_index *blocks = rounds->refinement.blocks;
  for (state_index state = 0; state < count; state++) {
    rounds->has_moved[state] = rounds->parts[state] & MOVED;
    blocks[state] = rounds->parts[state] &= ~MOVED;
  }
  rounds->due_count = rounds->due_states = 0;
  for (state_index state = 0; state < count; state++) {
    rounds->is_stale[state] = has_gone_stale(rounds, state);
    if (rounds->is_stale[state])
      rounds->is_due[blocks[state]] = true;
  }
  for (state_index block = 0; block < count; block += rounds->sizes[block]) {
    if (rounds->is_due[block] && rounds->sizes[block] > 1) {
      rounds->due[rounds->due_count++] = block;
      rounds->due_states += rounds->sizes[block];
    }
    rounds->is_due[block] = false;
  }
}

static bool begin(struct rounds *rounds) {
  const state_index count = rounds->refinement.lts->state_count;
  struct effort *effort = rounds->refinement.effort;
  rounds->order = effort_allocate(effort, count, sizeof(state_index));
  rounds->sizes = effort_allocate(effort, count, sizeof(state_index));
  rounds->parts = effort_allocate(effort, count, sizeof(state_index));
  rounds->due = effort_allocate(effort, count, sizeof(state_index));
  rounds->has_moved = effort_allocate(effort, count, sizeof(bool));
  rounds->is_stale = effort_allocate(effort, count, sizeof(bool));
  rounds->is_due = effort_allocate(effort, count, sizeof(bool));
  if (!rounds->order || !rounds->sizes || !rounds->parts || !rounds->due || !rounds->has_moved ||
      !rounds->is_stale || !rounds->is_due)
    return false;
  for (state_index state = 0; state < count; state++)
    rounds->order[state] = state;
  rounds->due_states = rounds->sizes[0] = count;
  memset(rounds->is_stale, true, count);
  rounds->due_count = 1;
  return true;
}

static void finish(struct rounds *rounds) {
  for (struct hand *hand = rounds->hands; hand < rounds->hands + LARGEST_CREW; hand++) {
    free(hand->keys.items);
    free(hand->parts.items);
    free(hand->slots.items);
    free(hand->states.items);
    free(hand->stale.items);
  }
  free(rounds->order);
  free(rounds->sizes);
  free(rounds->parts);
  free(rounds->due);
  free(rounds->has_moved);
  free(rounds->is_stale);
  free(rounds->is_due);
}

bool refine_in_rounds(struct refinement *refinement, size_t threads, bool *is_stable) {
  struct rounds rounds = {.refinement = *refinement};
  const int64_t count = refinement->lts->state_count;
  bool is_well = begin(&rounds);
  for (int64_t credit = PATIENCE * count; is_well && rounds.due_count > 0 && credit > 0;) {
    size_t moved = 0;
    is_well = run_round(&rounds, threads, &moved);
    credit += REWARD * (int64_t)moved - (int64_t)rounds.due_states - count / SCANS_TO_A_ROUND;
    credit = MIN(credit, PATIENCE * count);
    if (is_well)
      end_round(&rounds);
  }
  *is_stable = rounds.due_count == 0;
  finish(&rounds);
  return is_well;
}
