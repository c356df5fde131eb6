/* A depth-first search that keeps a stack of the components that are still open, and merges them
 * when an arc leads back. It goes on past an accepting one, since which of those it met first would
 * vary from run to run.
 *
 * lts_find_cycles would need all the product's arcs in memory. This makes each once and keeps none,
 * so it must collect a component's debts while it merges. */
#include "tools/lts/ltl/components.h"

#include <stdlib.h>

#include "tools/lts/ltl/debts.h"

/* Between these two, a mark is a node's place among the open ones, from 1. */
#define UNSEEN 0
#define REJECTED (FIRST_ACCEPTING - 1)

/* The first node of an open component. */
struct root {
  uint32_t place;
  struct arc entry;
};

/* A node on the path of the search. */
struct frame {
  uint32_t place;
  uint32_t untried_count;
};

struct search {
  struct product *product;
  struct grid *marks;
  size_t width; /* of debts */
  uint32_t accepting_count;
  ARRAY(uint32_t *) open; /* the marks of the nodes of open components */
  ARRAY(struct root) roots;
  ARRAY(uint64_t) debts; /* for each root */
  ARRAY(struct frame) path;
  arc_array untried; /* for each frame */
};

static uint64_t *top_debts(const struct search *search) {
  return search->debts.items + search->debts.count - search->width;
}

static struct root pop_root(struct search *search) {
  search->debts.count -= search->width;
  return search->roots.items[--search->roots.count];
}

/* For an arc from the end of the path to an open node. */
static void close_cycle(struct search *search, struct arc arc, uint32_t place) {
  while (search->roots.items[search->roots.count - 1].place > place) {
    const uint64_t *merged = top_debts(search);
    const struct root root = pop_root(search);
    uint64_t *debts = top_debts(search);
    for (size_t i = 0; i < search->width; i++)
      debts[i] &= merged[i];
    (void)debts_pay_by_arc(search->product, debts, root.entry);
  }
  (void)debts_pay_by_arc(search->product, top_debts(search), arc);
}

/* Arcs to nodes that have been seen are dealt with at once, and so take no room. */
static bool sort_arcs(struct search *search) {
  struct product *product = search->product;
  for (size_t i = 0; i < product->arcs.count; i++) {
    const struct arc arc = product->arcs.items[i];
    const uint32_t *mark = product_cell(product, search->marks, arc);
    if (!mark)
      return false;
    if (*mark == UNSEEN) {
      if (!effort_got_memory(product->effort, ARRAY_PUSH(&search->untried, arc)))
        return false;
      search->path.items[search->path.count - 1].untried_count++;
    } else if (*mark < REJECTED) {
      close_cycle(search, arc, *mark);
    }
  }
  return true;
}

static bool enter(struct search *search, struct arc arc, uint32_t *mark) {
  struct product *product = search->product;
  const uint32_t place = (uint32_t)search->open.count + 1;
  if (!effort_needs(product->effort, MAX(place, search->accepting_count) < REJECTED, CUT_SIZE) ||
      !product_visit(product, arc.edge.target, product_move(product, arc)->target))
    return false;
  const bool has_memory = ARRAY_PUSH(&search->open, mark) &&
                          ARRAY_PUSH(&search->roots, (struct root){place, arc}) &&
                          ARRAY_PUSH(&search->path, (struct frame){place, 0}) &&
                          ARRAY_RESERVE(&search->debts, search->width);
  if (!effort_got_memory(product->effort, has_memory))
    return false;
  *mark = place;
  search->debts.count += search->width;
  debts_begin(product, top_debts(search));
  (void)debts_pay_by_state(product, top_debts(search), walker_parts(product->walker));
  return sort_arcs(search);
}

/* Only an arc pays for obligations, so a component with no cycle has debts. */
static void leave(struct search *search) {
  const uint32_t place = search->path.items[--search->path.count].place;
  if (search->roots.items[search->roots.count - 1].place != place)
    return;
  const bool is_accepting = debts_are_paid(search->product, top_debts(search));
  const uint32_t mark = is_accepting ? FIRST_ACCEPTING + search->accepting_count++ : REJECTED;
  (void)pop_root(search);
  while (search->open.count >= place)
    *search->open.items[--search->open.count] = mark;
}

static bool try_arc(struct search *search, struct arc arc) {
  uint32_t *mark = product_cell(search->product, search->marks, arc);
  if (!mark)
    return false;
  if (*mark == UNSEEN)
    return enter(search, arc, mark);
  if (*mark < REJECTED)
    close_cycle(search, arc, *mark);
  return true;
}

/* From each of the product's present arcs. */
static bool search_onwards(struct search *search) {
  struct product *product = search->product;
  bool is_well = true;
  for (size_t i = 0; is_well && i < product->arcs.count; i++)
    is_well =
        effort_got_memory(product->effort, ARRAY_PUSH(&search->untried, product->arcs.items[i]));
  while (is_well && search->untried.count + search->path.count > 0) {
    struct frame *frame = search->path.count ? &search->path.items[search->path.count - 1] : NULL;
    if (frame && frame->untried_count == 0) {
      leave(search);
      continue;
    }
    if (frame)
      frame->untried_count--;
    is_well = try_arc(search, search->untried.items[--search->untried.count]);
  }
  return is_well;
}

/* While the automaton waits for the core of its goal, it reaches every state and accepts nothing.
 * So that part of the product is left out, and the core is tried in each state. */
static bool search_from_every_state(struct search *search) {
  struct product *product = search->product;
  const state_index count = graph_state_count(product->walker->graph);
  bool is_well = true;
  for (state_index state = 0; is_well && state < count; state++) {
    product->arcs.count = 0;
    is_well = effort_step(product->effort) &&
              product_follow(product, (struct edge){STUTTER, state}, product->buchi->core) &&
              search_onwards(search);
  }
  return is_well;
}

bool components_mark(struct product *product, struct grid *marks, uint32_t *accepting_count) {
  const struct buchi *buchi = product->buchi;
  struct search search = {product, marks, .width = debts_width(product)};
  const bool is_well =
      buchi->core != buchi->start
          ? search_from_every_state(&search)
          : product_visit(product, NO_STATE, buchi->start) && search_onwards(&search);
  *accepting_count = search.accepting_count;
  free(search.open.items);
  free(search.roots.items);
  free(search.debts.items);
  free(search.path.items);
  free(search.untried.items);
  return is_well;
}
