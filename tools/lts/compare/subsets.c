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
  subset_id from;
  label_id label;
  subset_id to;
};

struct subsets subsets_make(struct contest *contest) {
  return (struct subsets){
      .contest = contest,
      .known = {.key_size = sizeof(uint64_t), .record_size = sizeof(struct subset)},
      .successors = {.key_size = offsetof(struct successor, to),
                     .record_size = sizeof(struct successor)}};
}

void subsets_free(struct subsets *subsets) {
  interner_free(&subsets->known);
  interner_free(&subsets->successors);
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

subset_id subset_around(struct subsets *subsets, state_index state) {
  subsets->scratch.count = 0;
  return CONTEST_PUSH(subsets->contest, &subsets->scratch, state) ? close_scratch(subsets)
                                                                  : NO_SUBSET;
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
static struct edge_range edges_of(struct subsets *subsets, struct subset *subset) {
  if (subset->member_count == 1)
    return lts_edges(&subsets->contest->lts, subsets->members.items[subset->first_member]);
  if (subset->edge_count == 0)
    gather_edges(subsets, subset);
  const struct edge *first = subsets->edges.items + subset->first_edge;
  return (struct edge_range){first, first + subset->edge_count};
}

subset_id subset_after(struct subsets *subsets, subset_id from, label_id label) {
  const uint32_t number = effort_intern(subsets->contest->effort, &subsets->successors,
                                        &(struct successor){from, label, NO_SUBSET});
  if (number == NO_RECORD)
    return NO_SUBSET;
  struct successor *successor = interner_get(&subsets->successors, number);
  if (successor->to != NO_SUBSET)
    return successor->to;
  const struct edge_range edges =
      edges_labelled(edges_of(subsets, interner_get(&subsets->known, from)), label);
  subsets->scratch.count = 0;
  for (const struct edge *edge = edges.first; edge < edges.end; edge++)
    if (!CONTEST_PUSH(subsets->contest, &subsets->scratch, edge->target))
      return NO_SUBSET;
  return successor->to = close_scratch(subsets);
}

bool subset_has(const struct subsets *subsets, subset_id id, state_index state) {
  const struct subset *subset = interner_get(&subsets->known, id);
  return bsearch(&state, subsets->members.items + subset->first_member, subset->member_count,
                 sizeof state, compare_states) != NULL;
}

bool subset_has_look(const struct subsets *subsets, subset_id id, const uint32_t *looks,
                     uint32_t look) {
  const struct subset *subset = interner_get(&subsets->known, id);
  for (size_t i = 0; i < subset->member_count; i++)
    if (looks[subsets->members.items[subset->first_member + i]] == look)
      return true;
  return false;
}

bool subset_is_smaller_part(const struct subsets *subsets, subset_id part, subset_id whole) {
  const struct subset *small = interner_get(&subsets->known, part);
  const struct subset *large = interner_get(&subsets->known, whole);
  bool is_part = small->member_count < large->member_count;
  for (size_t i = 0; is_part && i < small->member_count; i++)
    is_part = contest_step(subsets->contest) &&
              subset_has(subsets, whole, subsets->members.items[small->first_member + i]);
  return is_part;
}
