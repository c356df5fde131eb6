/* Numbers sets of states, and remembers where each label leads from them. */
#include "tools/lts/compare/subsets.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/compare.h"

struct subset {
  uint64_t hash; /* the key: of its members, or the next that is free */
  size_t first_member;
  size_t member_count;
  size_t first_edge;
  size_t edge_count; /* 0 until they are gathered */
};

struct successor {
  subset_id from; /* or NO_SUBSET, for the subset around a state */
  uint32_t way;   /* a label, or that state */
  subset_id to;
};

struct inclusion {
  subset_id part;
  subset_id whole;
  bool holds;
};

struct subsets subsets_make(struct contest *contest) {
  return (struct subsets){
      .contest = contest,
      .known = {.key_size = sizeof(uint64_t), .record_size = sizeof(struct subset)},
      .successors = {.key_size = offsetof(struct successor, to),
                     .record_size = sizeof(struct successor)},
      .inclusions = {.key_size = offsetof(struct inclusion, holds),
                     .record_size = sizeof(struct inclusion)}};
}

void subsets_free(struct subsets *subsets) {
  interner_free(&subsets->known);
  interner_free(&subsets->successors);
  interner_free(&subsets->inclusions);
  free(subsets->members.items);
  free(subsets->edges.items);
  free(subsets->scratch.items);
}

static int compare_states(const void *left, const void *right) {
  return COMPARE(*(const state_index *)left, *(const state_index *)right);
}

static subset_id close_scratch(struct subsets *subsets) {
  struct effort *effort = subsets->contest->effort;
  state_array *states = &subsets->scratch;
  state_array *members = &subsets->members;
  if (states->count == 0 || !contest_close(subsets->contest, states) ||
      !effort_got_memory(effort, ARRAY_RESERVE(members, states->count)))
    return NO_SUBSET;
  qsort(states->items, states->count, sizeof *states->items, compare_states);
  const size_t size = states->count * sizeof *states->items;
  memcpy(members->items + members->count, states->items, size);
  for (struct subset fresh = {XXH3_64bits(states->items, size), members->count, states->count, 0,
                              0};
       ; fresh.hash++) {
    const subset_id id = effort_intern(effort, &subsets->known, &fresh);
    if (id == NO_SUBSET)
      return id;
    const struct subset *found = interner_get(&subsets->known, id);
    if (found->first_member == members->count)
      members->count += states->count;
    if (found->member_count == states->count &&
        memcmp(members->items + found->first_member, states->items, size) == 0)
      return id;
  }
}

/* Where to keep it, with NO_SUBSET until it is known. NULL if the effort is cut. */
static subset_id *successor_of(struct subsets *subsets, subset_id from, uint32_t way) {
  const uint32_t number = effort_intern(subsets->contest->effort, &subsets->successors,
                                        &(struct successor){from, way, NO_SUBSET});
  return number == NO_RECORD
             ? NULL
             : &((struct successor *)interner_get(&subsets->successors, number))->to;
}

subset_id subset_around(struct subsets *subsets, state_index state) {
  subset_id *around = successor_of(subsets, NO_SUBSET, state);
  subsets->scratch.count = 0;
  if (around && *around == NO_SUBSET && CONTEST_PUSH(subsets->contest, &subsets->scratch, state))
    *around = close_scratch(subsets);
  return around ? *around : NO_SUBSET;
}

static void gather_edges(struct subsets *subsets, struct subset *subset) {
  edge_array *all = &subsets->edges;
  subset->first_edge = all->count;
  for (size_t i = 0; i < subset->member_count; i++) {
    const struct edge_range edges =
        lts_edges(&subsets->contest->lts, subsets->members.items[subset->first_member + i]);
    for (const struct edge *edge = edges.first; edge < edges.end; edge++)
      if (!CONTEST_PUSH(subsets->contest, all, *edge))
        return;
  }
  subset->edge_count = all->count - subset->first_edge;
  edges_put_in_order(all->items + subset->first_edge, subset->edge_count);
}

/* A minimal system has at most one state with no edge, so several members have some. */
struct edge_range subset_edges(struct subsets *subsets, subset_id id) {
  struct subset *subset = interner_get(&subsets->known, id);
  if (subset->member_count == 1)
    return lts_edges(&subsets->contest->lts, subsets->members.items[subset->first_member]);
  if (subset->edge_count == 0)
    gather_edges(subsets, subset);
  const struct edge *first = subsets->edges.items + subset->first_edge;
  return (struct edge_range){first, first + subset->edge_count};
}

subset_id subset_after(struct subsets *subsets, subset_id from, label_id label) {
  const struct edge_range edges = edges_labelled(subset_edges(subsets, from), label);
  if (edges.first == edges.end)
    return NO_SUBSET;
  if (edges.first->target == edges.end[-1].target) /* Many labels may lead to one large subset. */
    return subset_around(subsets, edges.first->target);
  subset_id *after = successor_of(subsets, from, label);
  if (!after || *after != NO_SUBSET)
    return after ? *after : NO_SUBSET;
  subsets->scratch.count = 0;
  for (const struct edge *edge = edges.first; edge < edges.end; edge++)
    if (!CONTEST_PUSH(subsets->contest, &subsets->scratch, edge->target))
      return NO_SUBSET;
  return *after = close_scratch(subsets);
}

bool subset_has(const struct subsets *subsets, subset_id id, state_index state) {
  const struct subset *subset = interner_get(&subsets->known, id);
  return bsearch(&state, subsets->members.items + subset->first_member, subset->member_count,
                 sizeof state, compare_states) != NULL;
}

const state_index *subset_members(const struct subsets *subsets, subset_id id, size_t *count) {
  const struct subset *subset = interner_get(&subsets->known, id);
  *count = subset->member_count;
  return subsets->members.items + subset->first_member;
}

/* Whether `whole` has the members of `part` from `first` to before `end`. */
static bool has_members(const struct subsets *subsets, subset_id whole, const struct subset *part,
                        size_t first, size_t end) {
  for (size_t i = first; i < MIN(end, part->member_count); i++)
    if (!contest_step(subsets->contest) ||
        !subset_has(subsets, whole, subsets->members.items[part->first_member + i]))
      return false;
  return true;
}

/* Every state of a long silent path asks about the same two. */
bool subset_is_smaller_part(struct subsets *subsets, subset_id part, subset_id whole) {
  enum { SHORT_CHECK = 16 };
  const struct subset *small = interner_get(&subsets->known, part);
  const struct subset *large = interner_get(&subsets->known, whole);
  if (small->member_count >= large->member_count ||
      !has_members(subsets, whole, small, 0, SHORT_CHECK))
    return false;
  if (small->member_count <= SHORT_CHECK)
    return true;
  const uint32_t fresh = subsets->inclusions.count;
  const uint32_t number = effort_intern(subsets->contest->effort, &subsets->inclusions,
                                        &(struct inclusion){part, whole, false});
  if (number == NO_RECORD)
    return false;
  struct inclusion *inclusion = interner_get(&subsets->inclusions, number);
  if (number == fresh)
    inclusion->holds = has_members(subsets, whole, small, SHORT_CHECK, SIZE_MAX);
  return inclusion->holds;
}
