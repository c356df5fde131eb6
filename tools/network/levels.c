/* Replaces the parties of a cluster with one.
 *
 * A vector that touches the cluster is cut in two. Its inside is the contacts there, and its
 * outside is the other contacts and its action. Insides that have just the same outsides cannot be
 * told apart, so they become one port of the new party. Its port 0 is for internal steps. */
#include "tools/network/levels.h"

#include <stdlib.h>

#include "base/compare.h"

#define OUTSIDE UINT32_MAX

/* The outside with no contact and no action. */
enum { SILENCE = 1 };

struct cutting {
  label_id inside;
  label_id outside;
};

struct stage {
  struct condensate *whole;
  struct instantiation *network;
  struct effort *effort;
  uint32_t slot;    /* of the new party */
  uint32_t *places; /* of each party in the cluster, or OUTSIDE */
  ARRAY(struct party) parties;
  struct alphabet insides;  /* arrays of contacts, by those places */
  struct alphabet outsides; /* the same by party, after one whose port is the action */
  struct alphabet ports;    /* arrays of outsides */
  ARRAY(struct cutting) cuttings;
  vector_array vectors; /* the insides, each with its port as its action */
  struct arena arena;
  struct interner loops;
  struct interner faults; /* edges, each a port and a misstep */
};

static bool got(struct stage *stage, bool has_memory) {
  return effort_got_memory(stage->effort, has_memory);
}

static int compare_contacts(const void *left, const void *right) {
  const struct contact *a = left;
  const struct contact *b = right;
  return COMPARE(a->party, b->party) ?: COMPARE(a->port, b->port);
}

static int compare_cuttings(const void *left, const void *right) {
  const struct cutting *a = left;
  const struct cutting *b = right;
  return COMPARE(a->inside, b->inside) ?: COMPARE(a->outside, b->outside);
}

/* Puts those from `first` in order. */
static label_id number_contacts(struct alphabet *alphabet, contact_array *contacts, size_t first) {
  qsort(contacts->items + first, contacts->count - first, sizeof(struct contact), compare_contacts);
  return alphabet_add(alphabet, (const char *)contacts->items,
                      contacts->count * sizeof(struct contact));
}

static bool touches(const struct stage *stage, const struct vector *vector) {
  for (size_t i = 0; i < vector->contacts.count; i++)
    if (stage->places[vector->contacts.items[i].party] != OUTSIDE)
      return true;
  return false;
}

/* `inside` and `outside` are only room. */
static bool cut_vector(struct stage *stage, const struct vector *vector, contact_array *inside,
                       contact_array *outside) {
  inside->count = outside->count = 0;
  bool has_memory = ARRAY_PUSH(outside, (struct contact){.port = vector->action});
  for (size_t i = 0; i < vector->contacts.count; i++) {
    const struct contact contact = vector->contacts.items[i];
    const uint32_t place = stage->places[contact.party];
    has_memory &= place == OUTSIDE ? ARRAY_PUSH(outside, contact)
                                   : ARRAY_PUSH(inside, (struct contact){place, contact.port});
  }
  if (!has_memory)
    return false;
  const struct cutting cutting = {number_contacts(&stage->insides, inside, 0),
                                  number_contacts(&stage->outsides, outside, 1)};
  return cutting.inside != NO_LABEL && cutting.outside != NO_LABEL &&
         ARRAY_PUSH(&stage->cuttings, cutting);
}

static bool cut_vectors(struct stage *stage) {
  const vector_array *vectors = &stage->whole->vectors;
  const struct contact silence = {.port = INTERNAL};
  contact_array inside = {0};
  contact_array outside = {0};
  bool has_memory =
      alphabet_add(&stage->outsides, (const char *)&silence, sizeof silence) == SILENCE;
  for (size_t i = 0; has_memory && i < vectors->count; i++)
    if (touches(stage, &vectors->items[i]))
      has_memory = cut_vector(stage, &vectors->items[i], &inside, &outside);
  free(inside.items);
  free(outside.items);
  if (stage->cuttings.count > 1)
    qsort(stage->cuttings.items, stage->cuttings.count, sizeof(struct cutting), compare_cuttings);
  return got(stage, has_memory);
}

/* Copies its contacts into the arena. */
static struct vector *add_vector(vector_array *vectors, struct arena *arena, vd_bytes contacts,
                                 label_id action) {
  struct contact *copy = vd__arena_allocate(arena, contacts.size);
  const size_t count = contacts.size / sizeof *copy;
  if (!copy ||
      !ARRAY_PUSH(vectors, (struct vector){{copy, count, count}, action, action == INTERNAL}))
    return NULL;
  memcpy(copy, contacts.data, contacts.size);
  return &vectors->items[vectors->count - 1];
}

static bool make_ports(struct stage *stage) {
  const struct cutting *cuttings = stage->cuttings.items;
  ARRAY(label_id) outsides = {0};
  bool has_memory = true;
  for (size_t i = 0; has_memory && i < stage->cuttings.count; i++) {
    const vd_bytes inside = alphabet_bytes(&stage->insides, cuttings[i].inside);
    if (i == 0 || compare_cuttings(&cuttings[i - 1], &cuttings[i]) != 0)
      has_memory = cuttings[i].outside == SILENCE
                       ? add_vector(&stage->vectors, &stage->arena, inside, INTERNAL) != NULL
                       : ARRAY_PUSH(&outsides, cuttings[i].outside);
    const bool is_last =
        i + 1 == stage->cuttings.count || cuttings[i + 1].inside != cuttings[i].inside;
    if (!has_memory || !is_last || outsides.count == 0)
      continue;
    const port_id port = alphabet_add(&stage->ports, (const char *)outsides.items,
                                      outsides.count * sizeof(label_id));
    has_memory = port != NO_LABEL && add_vector(&stage->vectors, &stage->arena, inside, port);
    outsides.count = 0;
  }
  free(outsides.items);
  return got(stage, has_memory);
}

/* A misstep gets a label past the ports, so that even an internal one stays in sight. */
static bool label_by_ports(struct stage *stage, struct lts *graph) {
  const vector_array *vectors = &stage->vectors;
  const port_id port_count = alphabet_size(&stage->ports);
  for (struct edge *edge = graph->edges; edge < graph->edges + lts_edge_count(graph); edge++) {
    if (edge->label <= vectors->count) {
      edge->label = edge->label == INTERNAL ? INTERNAL : vectors->items[edge->label - 1].action;
      continue;
    }
    const struct loop *loop =
        interner_get(&stage->loops, edge->label - (label_id)vectors->count - 1);
    const uint32_t fault =
        effort_intern(stage->effort, &stage->faults,
                      &(struct edge){vectors->items[loop->vector].action, loop->misstep});
    if (fault == NO_RECORD)
      return false;
    edge->label = port_count + fault;
  }
  graph->label_count = port_count + stage->faults.count;
  return true;
}

/* Gives its edges the form that a party's have, and notes which ports they use. */
static void finish_edges(const struct stage *stage, struct lts *graph, bool *is_used) {
  const port_id port_count = alphabet_size(&stage->ports);
  for (struct edge *edge = graph->edges; edge < graph->edges + lts_edge_count(graph); edge++) {
    if (edge->label >= port_count)
      *edge = *(const struct edge *)interner_get(&stage->faults, edge->label - port_count);
    is_used[edge->label] = true;
  }
  lts_put_in_order(graph);
}

/* Leaves the graph with no state if a variable has no end of values. */
static bool compose(struct stage *stage, size_t threads, struct lts *result) {
  struct composition composition = {stage->parties.items, stage->parties.count, stage->vectors,
                                    .missteps = &stage->network->missteps, .loops = &stage->loops};
  struct graph graph = {.cut = CUT_MEMORY};
  if (composition_open(&composition))
    graph_explore(&graph, &composition.space,
                  (struct graph_options){threads, stage->effort->allowance,
                                         .decisive_checks = MISSTEP_UNBOUNDED + 1});
  const bool is_endless = graph.failed_at && graph.failed_at[MISSTEP_UNBOUNDED] != NO_LEVEL;
  const bool is_well =
      is_endless ||
      (effort_needs(stage->effort, graph.cut == CUT_NONE, graph.cut) &&
       lts_from_graph(result, &graph, NULL, stage->effort) && label_by_ports(stage, result));
  graph_free(&graph);
  composition_close(&composition);
  return is_well;
}

/* Gives the outsides of a port that is used the new party's contact in place of their action. */
static bool add_outsides(struct stage *stage, port_id port) {
  struct condensate *whole = stage->whole;
  const vd_bytes outsides = port == INTERNAL ? (vd_bytes){&(label_id){SILENCE}, sizeof(label_id)}
                                             : alphabet_bytes(&stage->ports, port);
  for (size_t i = 0; i < outsides.size / sizeof(label_id); i++) {
    const vd_bytes outside = alphabet_bytes(&stage->outsides, ((const label_id *)outsides.data)[i]);
    struct vector *vector = add_vector(&whole->vectors, &whole->arena, outside,
                                       ((const struct contact *)outside.data)->port);
    if (!vector)
      return false;
    vector->contacts.items[0] = (struct contact){stage->slot, port};
  }
  return true;
}

static void retire(struct party *party) {
  if (party->process)
    process_rewind(party->process);
  if (party->graph)
    lts_free(party->graph);
  free(party->graph);
  *party = (struct party){0};
}

/* Takes over the graph. A vector whose port it never uses is gone for good. */
static bool replace_parties(struct stage *stage, struct lts *graph) {
  struct condensate *whole = stage->whole;
  size_t kept = 0;
  for (size_t i = 0; i < whole->vectors.count; i++)
    if (!touches(stage, &whole->vectors.items[i]))
      whole->vectors.items[kept++] = whole->vectors.items[i];
  whole->vectors.count = kept;
  for (size_t i = 0; i < whole->parties.count; i++)
    if (stage->places[i] != OUTSIDE)
      retire(&whole->parties.items[i]);
  whole->parties.items[stage->slot].graph = graph;
  bool *is_used = calloc(alphabet_size(&stage->ports), sizeof *is_used);
  bool has_memory = is_used != NULL;
  if (has_memory)
    finish_edges(stage, graph, is_used);
  for (port_id port = 0; has_memory && port < alphabet_size(&stage->ports); port++)
    has_memory = !is_used[port] || add_outsides(stage, port);
  free(is_used);
  return got(stage, has_memory);
}

/* A party is in the slot of its first process, and so in any cluster that has all the others. */
static bool gather_parties(struct stage *stage, const struct cluster *cluster) {
  const struct condensate *whole = stage->whole;
  stage->slot = cluster->parties.items[0];
  stage->places = calloc(whole->parties.count, sizeof *stage->places);
  bool has_memory = stage->places != NULL;
  for (size_t i = 0; has_memory && i < whole->parties.count; i++)
    stage->places[i] = OUTSIDE;
  for (size_t i = 0; has_memory && i < cluster->parties.count; i++) {
    const struct party party = whole->parties.items[cluster->parties.items[i]];
    if (!party.process && !party.graph)
      continue;
    stage->places[cluster->parties.items[i]] = (uint32_t)stage->parties.count;
    has_memory = ARRAY_PUSH(&stage->parties, party);
  }
  return got(stage, has_memory);
}

/* A cluster with no end of states waits for a larger one, in which others may hold it back. */
static bool build(struct stage *stage, const struct cluster *cluster, struct condensing how) {
  struct lts *graph = calloc(1, sizeof *graph);
  struct level level = {cluster->name, .kind = cluster->kind};
  bool is_well = got(stage, graph != NULL) && cut_vectors(stage) && make_ports(stage) &&
                 compose(stage, how.threads, graph);
  if (is_well && graph->state_count > 0) {
    level.whole = (struct size){graph->state_count, lts_edge_count(graph)};
    is_well = lts_minimise(graph, how.equivalence, how.threads, stage->effort);
  }
  if (is_well && graph->state_count > 0) {
    level.reduced = (struct size){graph->state_count, lts_edge_count(graph)};
    is_well = replace_parties(stage, graph);
  } else {
    retire(&(struct party){.graph = graph});
    for (size_t i = 0; i < stage->parties.count; i++)
      if (stage->parties.items[i].process)
        process_rewind(stage->parties.items[i].process);
  }
  return is_well && got(stage, ARRAY_PUSH(&stage->whole->levels, level));
}

static void stage_free(struct stage *stage) {
  free(stage->places);
  free(stage->parties.items);
  alphabet_free(&stage->insides);
  alphabet_free(&stage->outsides);
  alphabet_free(&stage->ports);
  free(stage->cuttings.items);
  free(stage->vectors.items);
  vd__arena_free(&stage->arena);
  interner_free(&stage->loops);
  interner_free(&stage->faults);
}

static bool copy_network(struct condensate *condensate, const struct instantiation *network,
                         const bool *is_observed) {
  bool has_memory = true;
  for (size_t i = 0; has_memory && i < network->parties.count; i++)
    has_memory = ARRAY_PUSH(&condensate->parties, network->parties.items[i]);
  for (size_t i = 0; has_memory && i < network->vectors.count; i++) {
    const struct vector *vector = &network->vectors.items[i];
    has_memory = add_vector(
        &condensate->vectors, &condensate->arena,
        (vd_bytes){vector->contacts.items, vector->contacts.count * sizeof(struct contact)},
        !vector->is_hidden && is_observed[vector->action] ? vector->action : INTERNAL);
  }
  return has_memory;
}

bool condense(struct condensate *condensate, struct instantiation *network, struct condensing how,
              struct effort *effort) {
  *condensate = (struct condensate){0};
  bool is_well = effort_got_memory(effort, copy_network(condensate, network, how.is_observed));
  for (size_t i = 0; i < network->parties.count; i++)
    if (network->parties.items[i].process->start != 0)
      return is_well;
  for (size_t i = 0; is_well && i < network->clusters.count; i++) {
    const struct cluster *cluster = &network->clusters.items[i];
    if (cluster->is_group && how.ignores_groups)
      continue;
    struct stage stage = {condensate, network, effort,
                          .loops = {sizeof(struct loop), .record_size = sizeof(struct loop)},
                          .faults = {sizeof(struct edge), .record_size = sizeof(struct edge)}};
    is_well =
        gather_parties(&stage, cluster) &&
        ((stage.parties.count == 1 && stage.parties.items->graph) || build(&stage, cluster, how));
    stage_free(&stage);
  }
  return is_well;
}

void condensate_free(struct condensate *condensate) {
  for (size_t i = 0; i < condensate->parties.count; i++)
    retire(&(struct party){.graph = condensate->parties.items[i].graph});
  free(condensate->parties.items);
  free(condensate->vectors.items);
  vd__arena_free(&condensate->arena);
  free(condensate->levels.items);
}
