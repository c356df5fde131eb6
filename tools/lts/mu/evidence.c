/* Finds a run that shows why the answer is as it is.
 *
 * A cell has its value for a reason: one operand with that value, or all of them. The search goes
 * breadth-first through single reasons, until it meets a cell that has no single one, or a cycle
 * that its fixpoint lets go on for ever. */
#include <stdlib.h>

#include "tools/lts/cycles.h"
#include "tools/lts/mu/valuation.h"

enum { FIRST_LOOK = 64, LOOK_GROWTH = 4 };

/* A cell, and how it was first reached. */
struct lead {
  struct cell cell;
  const struct term *term;
  label_id label;  /* the space's, or NO_LABEL if the term has no step */
  uint32_t parent; /* or NO_RECORD */
};

struct inquiry {
  struct valuation *valuation;
  struct solution *solution;
  struct interner leads;      /* by cell, in order of their distance in steps */
  ARRAY(struct lead) reasons; /* of one lead */
  bool may_loop;
};

static const struct lead *lead_at(const struct inquiry *inquiry, uint32_t number) {
  return interner_get(&inquiry->leads, number);
}

static const struct equation *equation_at(const struct inquiry *inquiry, uint32_t number) {
  return &inquiry->valuation->equations->all.items[lead_at(inquiry, number)->cell.equation];
}

static bool needs_all(const struct inquiry *inquiry, const struct equation *equation) {
  return equation->is_conjunction == inquiry->solution->holds;
}

static bool is_end(const struct inquiry *inquiry, uint32_t number) {
  const struct equation *equation = equation_at(inquiry, number);
  return needs_all(inquiry, equation) && !equation->crux;
}

static bool may_loop_at(const struct inquiry *inquiry, uint32_t number) {
  const struct block *block =
      &inquiry->valuation->equations->blocks[equation_at(inquiry, number)->block];
  return block->is_recursive && block->is_greatest == inquiry->solution->holds;
}

static bool consider(struct inquiry *inquiry, struct lead lead) {
  return truth_of(inquiry->valuation, lead.cell) != truth_for(inquiry->solution->holds) ||
         effort_got_memory(inquiry->valuation->effort, ARRAY_PUSH(&inquiry->reasons, lead));
}

/* Adds a lead's reasons that take a step, or else those that take none. */
static bool add_reasons(struct inquiry *inquiry, uint32_t number, bool with_steps) {
  const struct region *region = &inquiry->valuation->region;
  const struct equation *equation = equation_at(inquiry, number);
  const state_index state = lead_at(inquiry, number)->cell.state;
  bool is_well = effort_step(inquiry->valuation->effort);
  for (uint32_t i = 0; is_well && i < equation->term_count; i++) {
    const struct term *term = &equation->terms[i];
    if ((term->step != NO_STEP) != with_steps ||
        (needs_all(inquiry, equation) && term != equation->crux))
      continue;
    if (!with_steps) {
      is_well = consider(inquiry, (struct lead){{term->equation, state}, term, NO_LABEL, number});
      continue;
    }
    for (struct edge_range out = region_edges(region, state); out.first < out.end; out.first++)
      if (region_selects(region, term->step, out.first))
        is_well &= consider(inquiry, (struct lead){{term->equation, out.first->target},
                                                   term,
                                                   region->labels.items[out.first->label],
                                                   number});
  }
  return is_well;
}

static bool follow_reasons(struct inquiry *inquiry) {
  for (size_t i = 0; i < inquiry->reasons.count; i++)
    if (effort_intern(inquiry->valuation->effort, &inquiry->leads, &inquiry->reasons.items[i]) ==
        NO_RECORD)
      return false;
  inquiry->reasons.count = 0;
  return true;
}

static void reverse_from(edge_array *edges, size_t first) {
  for (size_t end = edges->count; first + 1 < end; first++, end--) {
    const struct edge edge = edges->items[first];
    edges->items[first] = edges->items[end - 1];
    edges->items[end - 1] = edge;
  }
}

/* Appends the run up to a lead. */
static bool trace_back(const struct inquiry *inquiry, uint32_t number, edge_array *edges) {
  bool has_memory = true;
  for (const struct lead *lead; number != NO_RECORD; number = lead->parent) {
    lead = lead_at(inquiry, number);
    if (lead->label != NO_LABEL)
      has_memory &= ARRAY_PUSH(edges, (struct edge){lead->label, lead->cell.state});
  }
  reverse_from(edges, 0);
  return effort_got_memory(inquiry->valuation->effort, has_memory);
}

/* The leads so far as a graph, with only the edges that a loop may have. */
static bool link_leads(struct inquiry *inquiry, struct lts *web) {
  struct effort *effort = inquiry->valuation->effort;
  edge_array edges = {0};
  web->state_count = inquiry->leads.count;
  web->first_edge = effort_allocate(effort, web->state_count + 1, sizeof *web->first_edge);
  bool is_well = web->first_edge != NULL;
  for (uint32_t number = 0; is_well && number < web->state_count; number++) {
    is_well = !may_loop_at(inquiry, number) ||
              (add_reasons(inquiry, number, true) && add_reasons(inquiry, number, false));
    for (size_t i = 0; is_well && i < inquiry->reasons.count; i++) {
      const struct lead *reason = &inquiry->reasons.items[i];
      const uint32_t target = interner_find(&inquiry->leads, &reason->cell);
      is_well = target == NO_RECORD ||
                effort_got_memory(effort, ARRAY_PUSH(&edges, (struct edge){reason->label, target}));
    }
    inquiry->reasons.count = 0;
    web->first_edge[number + 1] = (edge_index)edges.count;
  }
  web->edges = edges.items;
  return is_well && effort_needs(effort, edges.count < UINT32_MAX, CUT_SIZE);
}

/* NO_RECORD if there is none. */
static uint32_t first_on_cycle(const struct lts *web, const struct partition *cycles) {
  for (uint32_t number = 0; number < web->state_count; number++)
    LTS_FOR_EACH_EDGE (edge, web, number)
      if (cycles->classes[edge->target] == cycles->classes[number])
        return number;
  return NO_RECORD;
}

/* Appends a shortest cycle from a lead that is on one. `fixpoint` becomes a cell of it. */
static bool trace_cycle(const struct inquiry *inquiry, const struct lts *web, uint32_t start,
                        struct path *path, struct cell *fixpoint) {
  struct effort *effort = inquiry->valuation->effort;
  struct edge *arrivals = effort_allocate(effort, web->state_count, sizeof *arrivals); /* from 1 */
  uint32_t *queue = effort_allocate(effort, web->state_count + 1, sizeof *queue);
  bool is_well = arrivals && queue;
  if (is_well)
    queue[0] = start;
  for (size_t head = 0, count = 1; is_well && arrivals[start].target == 0; head++) {
    LTS_FOR_EACH_EDGE (edge, web, queue[head]) {
      if (arrivals[edge->target].target == 0) {
        arrivals[edge->target] = (struct edge){edge->label, queue[head] + 1};
        queue[count++] = edge->target;
      }
    }
  }
  const size_t first = path->edges.count;
  for (uint32_t number = start; is_well;) {
    const struct cell cell = lead_at(inquiry, number)->cell;
    *fixpoint = equation_at(inquiry, number)->is_fixpoint ? cell : *fixpoint;
    is_well =
        arrivals[number].label == NO_LABEL ||
        effort_got_memory(
            effort, ARRAY_PUSH(&path->edges, (struct edge){arrivals[number].label, cell.state}));
    if ((number = arrivals[number].target - 1) == start)
      break;
  }
  reverse_from(&path->edges, first);
  path->loop_length = path->edges.count - first;
  free(arrivals);
  free(queue);
  return is_well;
}

/* Leaves the path empty if the leads so far have no cycle. */
static bool find_lasso(struct inquiry *inquiry, struct path *path, struct cell *fixpoint) {
  if (!inquiry->may_loop)
    return true;
  struct lts web = {0};
  struct partition cycles = {0};
  bool is_well = link_leads(inquiry, &web) &&
                 lts_find_cycles(&web, false, inquiry->valuation->effort, &cycles);
  const uint32_t start = is_well ? first_on_cycle(&web, &cycles) : NO_RECORD;
  if (start != NO_RECORD)
    is_well = trace_back(inquiry, start, &path->edges) &&
              trace_cycle(inquiry, &web, start, path, fixpoint);
  free(cycles.classes);
  lts_free(&web);
  return is_well;
}

/* Takes the run to an end instead, unless the lasso that has been found is shorter. */
static bool weigh_end(struct inquiry *inquiry, uint32_t end, bool *is_taken) {
  struct path *path = &inquiry->solution->path;
  struct path finite = {0};
  const bool is_well = trace_back(inquiry, end, &finite.edges);
  *is_taken = path->edges.count == 0 || finite.edges.count <= path->edges.count;
  free((*is_taken ? path : &finite)->edges.items);
  if (*is_taken)
    *path = finite;
  return is_well;
}

/* Terms with no step go first, so that leads come in order of distance. Each that is no end has a
 * reason, and so if they run out there is a cycle. */
static bool search(struct inquiry *inquiry) {
  struct solution *solution = inquiry->solution;
  struct cell fixpoint = {0};
  uint32_t closed = 0;
  uint64_t next_look = FIRST_LOOK;
  bool has_end = false;
  for (uint32_t stepped = 0; solution->path.edges.count == 0 && !has_end;) {
    const bool is_closing = closed < inquiry->leads.count;
    has_end = is_closing && is_end(inquiry, closed);
    if (has_end || stepped == inquiry->leads.count || closed == next_look) {
      next_look *= LOOK_GROWTH;
      if (!find_lasso(inquiry, &solution->path, &fixpoint))
        return false;
      continue;
    }
    inquiry->may_loop |= is_closing && may_loop_at(inquiry, closed);
    if (!add_reasons(inquiry, is_closing ? closed++ : stepped++, !is_closing) ||
        !follow_reasons(inquiry))
      return false;
  }
  if (has_end && !weigh_end(inquiry, closed, &has_end))
    return false;
  if (has_end)
    word_end(inquiry->valuation, lead_at(inquiry, closed)->cell, lead_at(inquiry, closed)->term,
             solution);
  else
    word_loop(inquiry->valuation, fixpoint, solution);
  return true;
}

bool valuation_explain(struct valuation *valuation, struct solution *solution) {
  if (solution->holds && valuation->starts.count != 1)
    return true;
  struct inquiry inquiry = {
      .valuation = valuation,
      .solution = solution,
      .leads = {.key_size = sizeof(struct cell), .record_size = sizeof(struct lead)}};
  bool is_well = true;
  for (size_t i = 0; is_well && i < valuation->starts.count; i++)
    is_well = consider(&inquiry, (struct lead){valuation->starts.items[i],
                                               &valuation->equations->root, .parent = NO_RECORD});
  is_well = is_well && follow_reasons(&inquiry) && search(&inquiry);
  if (solution->holds && solution->path.edges.count == 1)
    solution->path.edges.count = 0;
  interner_free(&inquiry.leads);
  free(inquiry.reasons.items);
  return is_well;
}
