/* Sorts equations into the blocks that are solved together. */
#include <stdlib.h>

#include "tools/lts/cycles.h"
#include "tools/lts/mu/system.h"

static bool find_blocks(struct equations *equations) {
  struct equation *all = equations->all.items;
  const state_index count = (state_index)equations->all.count;
  struct effort effort = {.allowance = &(struct allowance){.deadline = NEVER, .memory = SIZE_MAX}};
  edge_index *first_edge = calloc(count + 1, sizeof *first_edge);
  edge_array edges = {0};
  bool has_memory = first_edge != NULL;
  for (equation_id i = 0; has_memory && i < count; i++) {
    for (uint32_t j = 0; j < all[i].term_count; j++)
      has_memory &= ARRAY_PUSH(&edges, (struct edge){INTERNAL, all[i].terms[j].equation});
    first_edge[i + 1] = (edge_index)edges.count;
  }
  const struct lts dependencies = {count, .first_edge = first_edge, .edges = edges.items};
  struct partition blocks = {0};
  has_memory = has_memory && lts_find_cycles(&dependencies, false, &effort, &blocks);
  for (equation_id i = 0; has_memory && i < count; i++)
    all[i].block = blocks.classes[i];
  equations->block_count = blocks.count;
  free(blocks.classes);
  free(edges.items);
  free(first_edge);
  return has_memory;
}

/* The first time it only counts them. */
static void enlist(struct equations *equations, equation_id id) {
  const struct equation *equation = &equations->all.items[id];
  struct block *block = &equations->blocks[equation->block];
  if (block->members)
    block->members[block->count] = id;
  block->count++;
  block->is_greatest |= equation->is_fixpoint && equation->is_greatest;
  for (uint32_t i = 0; i < equation->term_count; i++) {
    struct equation *used = &equations->all.items[equation->terms[i].equation];
    if (used->block != equation->block)
      continue;
    if (used->uses)
      used->uses[used->use_count] = (struct use){equation->terms[i].step, id};
    used->use_count++;
    block->is_recursive = true;
  }
}

static bool fill_blocks(struct equations *equations) {
  struct arena *arena = &equations->arena;
  const equation_id count = (equation_id)equations->all.count;
  equations->blocks = vd__arena_allocate(arena, equations->block_count * sizeof(struct block));
  if (!equations->blocks)
    return false;
  for (equation_id i = 0; i < count; i++)
    enlist(equations, i);
  for (struct equation *equation = equations->all.items; equation < equations->all.items + count;
       equation++) {
    struct block *block = &equations->blocks[equation->block];
    if (!block->members)
      block->members = vd__arena_allocate(arena, block->count * sizeof *block->members);
    equation->uses = vd__arena_allocate(arena, (equation->use_count + 1) * sizeof *equation->uses);
    if (!block->members || !equation->uses)
      return false;
    block->count = equation->use_count = 0;
  }
  for (equation_id i = 0; i < count; i++)
    enlist(equations, i);
  return true;
}

/* The one term that says most, if it takes no step. The others are then side conditions. */
static void choose_crux(struct equations *equations, struct equation *equation) {
  enum { SHALLOW, DEEP, CONSEQUENT, RECURSIVE } most = SHALLOW;
  for (uint32_t i = 0; i < equation->term_count; i++) {
    const struct term *term = &equation->terms[i];
    const uint32_t block = equations->all.items[term->equation].block;
    equations->blocks[equation->block].is_deep |=
        block == equation->block || equations->blocks[block].is_deep;
    const unsigned weight = block == equation->block           ? RECURSIVE
                            : term->is_consequent              ? CONSEQUENT
                            : equations->blocks[block].is_deep ? DEEP
                                                               : SHALLOW;
    if (weight >= most)
      equation->crux = (weight > most || i == 0) && term->step == NO_STEP ? term : NULL;
    most = MAX(most, weight);
  }
}

bool equations_order(struct equations *equations) {
  if (!find_blocks(equations) || !fill_blocks(equations))
    return false;
  for (uint32_t i = 0; i < equations->block_count; i++)
    for (uint32_t j = 0; j < equations->blocks[i].count; j++)
      choose_crux(equations, &equations->all.items[equations->blocks[i].members[j]]);
  return true;
}
