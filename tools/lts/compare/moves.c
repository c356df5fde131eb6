/* Works out the moves of a state when they are first asked for. */
#include "tools/lts/compare/moves.h"

#include <stdlib.h>
#include <string.h>

#include "base/compare.h"

struct known_moves {
  state_index state;
  struct move_range range;
};

struct moves moves_make(struct contest *contest) {
  return (struct moves){
      .contest = contest,
      .known = {.key_size = sizeof(state_index), .record_size = sizeof(struct known_moves)}};
}

void moves_free(struct moves *moves) {
  interner_free(&moves->known);
  vd__arena_free(&moves->arena);
  free(moves->found.items);
  free(moves->sources.items);
  free(moves->targets.items);
}

static void add(struct moves *moves, label_id label, state_index target, state_index source) {
  (void)CONTEST_PUSH(moves->contest, &moves->found, (struct move){label, target, source});
}

static void find_closure(struct moves *moves, state_array *closure, state_index state) {
  closure->count = 0;
  if (CONTEST_PUSH(moves->contest, closure, state))
    (void)contest_close(moves->contest, closure);
}

static bool is_branching(enum equivalence equivalence) {
  return equivalence == EQUIVALENCE_BRANCHING || equivalence == EQUIVALENCE_DIVERGENT_BRANCHING;
}

static void add_edge(struct moves *moves, state_index source, struct edge edge) {
  const struct contest *contest = moves->contest;
  if (is_branching(contest->relation.equivalence)) {
    const bool is_loop = edge.label == INTERNAL && edge.target == source;
    add(moves, is_loop ? DIVERGENCE : edge.label, edge.target, is_loop ? NO_STATE : source);
    return;
  }
  if (contest_is_silent(contest, edge.label))
    return;
  if (contest->relation.kind == RELATION_SIMULATION) {
    add(moves, edge.label, edge.target, NO_STATE);
    return;
  }
  find_closure(moves, &moves->targets, edge.target);
  for (size_t i = 0; i < moves->targets.count; i++)
    add(moves, edge.label, moves->targets.items[i], NO_STATE);
}

static void find_moves(struct moves *moves, state_index state) {
  const struct contest *contest = moves->contest;
  const bool may_stay =
      contest->relation.kind == RELATION_BISIMULATION && !contest_is_strong(contest);
  moves->found.count = 0;
  find_closure(moves, &moves->sources, state);
  for (size_t i = 0; i < moves->sources.count; i++) {
    const state_index source = moves->sources.items[i];
    if (may_stay)
      add(moves, INTERNAL, source, is_branching(contest->relation.equivalence) ? source : NO_STATE);
    const struct edge_range edges = lts_edges(&contest->lts, source);
    for (const struct edge *edge = edges.first; edge < edges.end; edge++)
      add_edge(moves, source, *edge);
  }
}

static int compare_moves(const void *left, const void *right) {
  const struct move *a = left;
  const struct move *b = right;
  return COMPARE(a->label, b->label) ?: COMPARE(a->target, b->target) ?: COMPARE(a->source, b->source);
}

static struct move_range keep_found(struct moves *moves) {
  struct move *found = moves->found.items;
  if (moves->found.count == 0 || !contest_is_on(moves->contest))
    return (struct move_range){0};
  qsort(found, moves->found.count, sizeof *found, compare_moves);
  size_t count = 1;
  for (size_t i = 1; i < moves->found.count; i++)
    if (compare_moves(&found[count - 1], &found[i]) != 0)
      found[count++] = found[i];
  struct move *kept = vd__arena_allocate(&moves->arena, count * sizeof *kept);
  if (!effort_got_memory(moves->contest->effort, kept != NULL))
    return (struct move_range){0};
  return (struct move_range){memcpy(kept, found, count * sizeof *kept), kept + count};
}

struct move_range moves_of(struct moves *moves, state_index state) {
  const uint32_t fresh = moves->known.count;
  const uint32_t number =
      effort_intern(moves->contest->effort, &moves->known, &(struct known_moves){.state = state});
  if (!contest_step(moves->contest))
    return (struct move_range){0};
  struct known_moves *known = interner_get(&moves->known, number);
  if (number == fresh) {
    find_moves(moves, state);
    known->range = keep_found(moves);
  }
  return known->range;
}

/* The first whose label is at least `least`. */
static const struct move *first_from(struct move_range range, uint64_t least) {
  while (range.first != range.end) {
    const struct move *middle = range.first + (range.end - range.first) / 2;
    if (middle->label < least)
      range.first = middle + 1;
    else
      range.end = middle;
  }
  return range.first;
}

struct move_range moves_labelled(struct moves *moves, state_index state, label_id label) {
  const struct move_range all = moves_of(moves, state);
  return (struct move_range){first_from(all, label), first_from(all, (uint64_t)label + 1)};
}
