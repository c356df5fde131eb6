/* Copies an explored graph. All threads make the edges of a batch of states again, and then one
 * numbers their targets. */
#include <stdlib.h>

#include "tools/lts/crew.h"
#include "tools/lts/lts.h"

enum { PORTION = 128, PORTIONS_IN_A_BATCH = 256 };

/* The edges of some consecutive states, as the graph has them. */
struct portion {
  edge_array edges;
  edge_index ends[PORTION];
  bool is_whole;
};

struct hand {
  alignas(CACHE_LINE) struct walker walker;
};

struct copy {
  struct hand hands[LARGEST_CREW];
  struct shift shift;
  const struct graph *graph;
  struct lts *lts;
  struct alphabet *alphabet;
  struct effort *effort;
  size_t hand_count;
  state_index batch_start;
  struct portion *portions;
  state_index *numbers;   /* for each of the graph's states, its number in the copy plus 1, or 0 */
  state_index *queue;     /* the other way */
  ARRAY(label_id) labels; /* for each of the space's, the copy's, or NO_LABEL until it is needed */
  struct text spelling;
};

static state_index number_of(struct copy *copy, state_index state) {
  if (copy->numbers[state] == 0) {
    copy->queue[copy->lts->state_count] = state;
    copy->numbers[state] = ++copy->lts->state_count;
  }
  return copy->numbers[state] - 1;
}

/* These two give NO_LABEL if memory ran out. */

static label_id translate(struct copy *copy, label_id label) {
  const struct space *space = copy->graph->space;
  if (space->is_internal && space->is_internal(space, label))
    return INTERNAL;
  if (!copy->alphabet)
    return label;
  vd__text_clear(&copy->spelling);
  space->print_label(space, label, &copy->spelling);
  return copy->spelling.failed ? NO_LABEL
                               : alphabet_add(copy->alphabet, vd__text_string(&copy->spelling),
                                              copy->spelling.length);
}

static label_id label_of(struct copy *copy, label_id label) {
  while (copy->labels.count <= label)
    if (!ARRAY_PUSH(&copy->labels, NO_LABEL))
      return NO_LABEL;
  if (copy->labels.items[label] == NO_LABEL)
    copy->labels.items[label] = translate(copy, label);
  return copy->labels.items[label];
}

static bool visit(struct walker *walker, state_index state, edge_array *edges) {
  if (!walker_visit(walker, state) || !ARRAY_RESERVE(edges, walker->edges.count))
    return false;
  for (size_t i = 0; i < walker->edges.count; i++)
    edges->items[edges->count++] = walker->edges.items[i];
  return true;
}

static void visit_portions(struct shift *shift, size_t hand) {
  struct copy *copy = CONTAINER_OF(shift, struct copy, shift);
  for (size_t first, end; shift_take(shift, &first, &end);) {
    struct portion *portion = &copy->portions[first / PORTION];
    portion->edges.count = 0;
    portion->is_whole = true;
    for (size_t i = first; portion->is_whole && i < end; i++) {
      portion->is_whole =
          visit(&copy->hands[hand].walker, copy->queue[copy->batch_start + i], &portion->edges);
      portion->ends[i - first] = (edge_index)portion->edges.count;
    }
  }
}

static bool copy_edges(struct copy *copy, size_t place) {
  struct lts *lts = copy->lts;
  const size_t source = copy->batch_start + place;
  const struct portion *portion = &copy->portions[place / PORTION];
  if (!effort_step(copy->effort) || !effort_was_supplied(copy->effort, portion->is_whole))
    return false;
  edge_index next = lts->first_edge[source];
  for (size_t i = place % PORTION ? portion->ends[place % PORTION - 1] : 0;
       i < portion->ends[place % PORTION]; i++) {
    const struct edge edge = portion->edges.items[i];
    const label_id label = copy->queue[source] == NO_STATE ? INTERNAL : label_of(copy, edge.label);
    if (!effort_got_memory(copy->effort, label != NO_LABEL))
      return false;
    lts->label_count = MAX(lts->label_count, label + 1);
    lts->edges[next++] = (struct edge){label, number_of(copy, edge.target)};
  }
  lts->first_edge[source + 1] = next;
  return true;
}

static bool copy_batch(struct copy *copy) {
  const state_index count =
      MIN(copy->lts->state_count - copy->batch_start, PORTION * PORTIONS_IN_A_BATCH);
  copy->shift = (struct shift){visit_portions, .end = count, .portion = PORTION};
  shift_run(&copy->shift, copy->hand_count);
  for (size_t place = 0; place < count; place++)
    if (!copy_edges(copy, place))
      return false;
  copy->batch_start += count;
  return true;
}

static bool open_hands(struct copy *copy) {
  const size_t wanted = graph_state_count(copy->graph) < PORTION * PORTIONS_IN_A_BATCH
                            ? 1
                            : MIN(copy->graph->threads, LARGEST_CREW);
  do
    if (!walker_open(&copy->hands[copy->hand_count++].walker, copy->graph))
      return false;
  while (copy->hand_count < wanted);
  return true;
}

static bool begin_copy(struct copy *copy) {
  const struct graph *graph = copy->graph;
  struct walker *walker = &copy->hands[0].walker;
  struct effort *effort = copy->effort;
  struct lts *lts = copy->lts;
  if (!effort_was_supplied(effort, open_hands(copy) && walker_visit(walker, NO_STATE)))
    return false;
  const size_t states = (size_t)graph_state_count(graph) + 1;
  const uint64_t edges = graph->transition_count + walker->edges.count;
  if (!effort_needs(effort, edges <= MOST_EDGES, CUT_SIZE))
    return false;
  copy->numbers = effort_allocate(effort, states, sizeof *copy->numbers);
  copy->queue = effort_allocate(effort, states, sizeof *copy->queue);
  lts->first_edge = effort_allocate(effort, states + 1, sizeof *lts->first_edge);
  lts->edges = effort_allocate(effort, edges, sizeof *lts->edges);
  copy->portions = effort_allocate(effort, PORTIONS_IN_A_BATCH, sizeof *copy->portions);
  if (!copy->portions || !copy->numbers || !copy->queue || !lts->first_edge || !lts->edges)
    return false;
  if (graph->level_ends.count < 2 || graph->level_ends.items[1] != 1)
    copy->queue[lts->state_count++] = NO_STATE;
  else
    (void)number_of(copy, 0);
  return true;
}

bool lts_from_graph(struct lts *lts, const struct graph *graph, struct alphabet *alphabet,
                    struct effort *effort) {
  *lts = (struct lts){.label_count = alphabet ? alphabet_size(alphabet) : 1};
  struct copy copy = {.graph = graph, .lts = lts, .alphabet = alphabet, .effort = effort};
  bool is_well = begin_copy(&copy);
  while (is_well && copy.batch_start < lts->state_count)
    is_well = copy_batch(&copy);
  for (size_t i = 0; i < copy.hand_count; i++)
    walker_close(&copy.hands[i].walker);
  for (size_t i = 0; copy.portions && i < PORTIONS_IN_A_BATCH; i++)
    free(copy.portions[i].edges.items);
  free(copy.portions);
  free(copy.numbers);
  free(copy.queue);
  free(copy.labels.items);
  vd__text_free(&copy.spelling);
  return is_well;
}
