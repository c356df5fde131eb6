/* A labelled transition system with all its edges in memory, to minimise, compare or write. */
#ifndef TOOLS_LTS_LTS_H
#define TOOLS_LTS_LTS_H

#include "tools/lts/alphabet.h"
#include "tools/lts/effort.h"
#include "tools/lts/walker.h"

typedef uint32_t edge_index;

/* Its owner knows what the labels other than INTERNAL mean, usually from an alphabet. All zeroes
 * can be freed. */
struct lts {
  state_index state_count; /* at least 1 */
  state_index initial;
  label_id label_count;   /* more than any label */
  edge_index *first_edge; /* of each state, and then the number of edges */
  struct edge *edges;
};

static inline edge_index lts_edge_count(const struct lts *lts) {
  return lts->first_edge[lts->state_count];
}

#define MOST_STATES ((UINT32_C(1) << 31) - 1)
#define MOST_EDGES (UINT32_MAX - 1)

#define LTS_FOR_EACH_EDGE(each, lts, state)                                                 \
  /* NOLINTNEXTLINE(bugprone-macro-parentheses): this declares `each`. */                   \
  for (const struct edge *each = (lts)->edges + (lts)->first_edge[state],                   \
                         *const each##_end = (lts)->edges + (lts)->first_edge[(state) + 1]; \
       (each) < each##_end; (each)++)

static inline edge_index lts_degree(const struct lts *lts, state_index state) {
  return lts->first_edge[state + 1] - lts->first_edge[state];
}

static inline struct edge_range lts_edges(const struct lts *lts, state_index state) {
  return (struct edge_range){lts->edges + lts->first_edge[state],
                             lts->edges + lts->first_edge[state + 1]};
}

/* Those of each state, as edges_put_in_order does. */
void lts_put_in_order(struct lts *lts);

/* Leaves all zeroes. */
void lts_free(struct lts *lts);

/* Edges in any order. All zeroes has none. */
struct lts_builder {
  edge_array edges;
  ARRAY(state_index) sources; /* of each */
};

bool lts_builder_grow(struct lts_builder *builder, struct effort *effort);
void lts_builder_free(struct lts_builder *builder);

static inline bool lts_builder_add(struct lts_builder *builder, state_index source,
                                   struct edge edge, struct effort *effort) {
  if (UNLIKELY(builder->edges.count == builder->edges.capacity) &&
      !lts_builder_grow(builder, effort))
    return false;
  builder->sources.items[builder->sources.count++] = source;
  builder->edges.items[builder->edges.count++] = edge;
  return true;
}

/* Gives the edges to a system that has only its counts and its initial state. Those of each state
 * keep their order. Either way, it frees the builder. */
bool lts_build(struct lts *lts, struct lts_builder *builder, struct effort *effort);

/* For sorting by counting: adds to each of `first_edge` all those before it. */
void lts_sum_degrees(struct lts *lts);

/* The same system with each edge turned round. */
bool lts_reverse(const struct lts *lts, struct effort *effort, struct lts *reverse);

/* Copies a whole graph, with its states numbered breadth-first, so the same in every run. If it has
 * several initial states, one more leads to each by an internal action. With an alphabet, labels
 * are spelled into that. Without one they are the space's own, but for those that are internal. */
bool lts_from_graph(struct lts *lts, const struct graph *graph, struct alphabet *alphabet,
                    struct effort *effort);

/* A transition system as a state space, whose one part is the state. Its one check fails in a state
 * with no edge. */
struct lts_space {
  struct space space;
  const struct lts *lts;
  const struct alphabet *alphabet;
};

struct lts_space lts_space_make(const struct lts *lts, const struct alphabet *alphabet);

#endif
