/* Makes successors: each edge of each party tries the vectors that begin with its port. */
#include "tools/network/composition.h"

#include <stdlib.h>

/* With fewer parties, it costs more to tell which are idle than to ask them all. */
enum { WIDE_NETWORK = 64 };

/* The vectors of each port of a party, as their first contact. */
struct switchboard {
  port_id port_count;
  uint32_t *first; /* for each port and one more, its place among the next */
  uint32_t *vectors;
};

/* What one thread knows of a party. */
struct acquaintance {
  struct edges edges;        /* in the state in hand */
  ARRAY(struct edges) known; /* as in a process, but with no lock */
  sequel chosen;             /* in the step in hand */
  part_value idle_state;     /* that of `edges` plus 1, if none of them begins a vector; or 0 */
};

struct composer {
  struct expander expander;
  const struct composition *composition;
  struct successors *out;

  /* Chains of the successors that share an action, by their places from 1. One in `latest` is stale
   * unless the successor there has that action. */
  uint32_t *latest;        /* for each action */
  ARRAY(uint32_t) earlier; /* for each successor */

  size_t first_successor; /* of the state in hand, as are the next two */
  bool is_alive;
  struct stumble stumbles[MISSTEP_KINDS];
  struct acquaintance parties[];
};

static const struct composition *composition_of(const struct space *space) {
  return (const void *)((const char *)space - offsetof(struct composition, space));
}

static NOINLINE struct edges learn_edges(struct composer *composer, size_t party,
                                         part_value state) {
  const struct edges edges = process_edges(composer->composition->parties[party].process, state);
  struct acquaintance *acquaintance = &composer->parties[party];
  while (acquaintance->known.count <= state && ARRAY_PUSH(&acquaintance->known, (struct edges){0}))
    continue;
  if (state < acquaintance->known.count)
    acquaintance->known.items[state] = edges;
  composer->out->has_given_up |= !edges.items;
  return edges;
}

static inline struct edges edges_of(struct composer *composer, size_t party, part_value state) {
  const struct acquaintance *acquaintance = &composer->parties[party];
  if (state < acquaintance->known.count && LIKELY(acquaintance->known.items[state].items))
    return acquaintance->known.items[state];
  if (composer->composition->parties[party].process)
    return learn_edges(composer, party, state);
  const struct lts *graph = composer->composition->parties[party].graph;
  if (!graph)
    return (struct edges){0};
  return (struct edges){graph->edges + graph->first_edge[state], lts_degree(graph, state)};
}

/* The first whose port is not less. */
static inline const struct edge *seek(struct edges edges, port_id port) {
  while (edges.count > 0) {
    const size_t half = edges.count / 2;
    const bool is_less = edges.items[half].label < port;
    edges.items += is_less ? half + 1 : 0;
    edges.count = is_less ? edges.count - half - 1 : half;
  }
  return edges.items;
}

static NOINLINE void stumble(struct composer *composer, const struct vector *vector) {
  const struct composition *composition = composer->composition;
  struct stumble gravest = {vector, .misstep = NO_STEP};
  enum misstep_kind kind = MISSTEP_KINDS;
  for (size_t i = 0; i < vector->contacts.count; i++) {
    const sequel chosen = composer->parties[vector->contacts.items[i].party].chosen;
    if (!(chosen & MISSTEP) || misstep_of(composition->missteps, chosen)->kind >= kind)
      continue;
    gravest = (struct stumble){vector, vector->contacts.items[i], chosen};
    kind = misstep_of(composition->missteps, chosen)->kind;
  }
  if (composition->loops && kind != MISSTEP_UNBOUNDED) {
    const struct loop loop = {(uint32_t)(vector - composition->vectors.items), gravest.misstep};
    const uint32_t number = interner_put(composition->loops, &loop);
    composer->out->has_given_up |= number == NO_RECORD;
    (void)successor_add(composer->out, (label_id)composition->vectors.count + 1 + number);
  } else if (kind < MISSTEP_KINDS && !composer->stumbles[kind].vector) {
    composer->stumbles[kind] = gravest;
    successors_fail(composer->out, kind);
  }
}

static const struct vector *vector_at(const struct composer *composer, uint32_t place) {
  const label_id label = composer->out->labels[composer->first_successor + place - 1];
  return &composer->composition->vectors.items[label - 1];
}

/* Whether the last successor repeats the action and the target of an earlier one. */
static NOINLINE bool is_repeat(struct composer *composer, const struct vector *vector) {
  struct successors *out = composer->out;
  const size_t width = out->packing->width;
  const uint64_t *keys = out->keys + composer->first_successor * width;
  const uint32_t own = (uint32_t)(out->count - composer->first_successor);
  uint32_t *latest = &composer->latest[vector->action];
  out->has_given_up |= !ARRAY_RESERVE(&composer->earlier, own + 1);
  if (out->has_given_up)
    return false;
  if (*latest >= own || (*latest > 0 && vector_at(composer, *latest)->action != vector->action))
    *latest = 0;
  for (uint32_t place = *latest; place > 0; place = composer->earlier.items[place])
    if (vector_at(composer, place)->is_hidden == vector->is_hidden &&
        memcmp(keys + (place - 1) * width, keys + (own - 1) * width, width * sizeof *keys) == 0)
      return true;
  composer->earlier.items[own] = *latest;
  *latest = own;
  return false;
}

static inline void add_step(struct composer *composer, uint32_t place,
                            const struct vector *vector) {
  uint64_t *key = successor_add(composer->out, place + 1);
  composer->is_alive = true;
  for (size_t i = 0; i < vector->contacts.count; i++) {
    const uint32_t party = vector->contacts.items[i].party;
    if (UNLIKELY(composer->parties[party].chosen & MISSTEP)) {
      successor_cancel(composer->out);
      stumble(composer, vector);
      return;
    }
    successor_set(composer->out, key, party, composer->parties[party].chosen);
  }
  if (composer->composition->has_twin[place] && is_repeat(composer, vector))
    successor_cancel(composer->out);
}

/* The contacts before `next` have chosen their edges. */
static void join(struct composer *composer, uint32_t place, const struct vector *vector,
                 size_t next) {
  const struct contact contact = vector->contacts.items[next];
  struct acquaintance *party = &composer->parties[contact.party];
  const struct edge *end = party->edges.items + party->edges.count;
  for (const struct edge *edge = seek(party->edges, contact.port);
       edge < end && edge->label == contact.port; edge++) {
    party->chosen = edge->target;
    if (next + 1 == vector->contacts.count)
      add_step(composer, place, vector);
    else
      join(composer, place, vector, next + 1);
  }
}

/* False if none of its edges begins a vector. */
static ALWAYS_INLINE bool lead(struct composer *composer, size_t party) {
  const struct composition *composition = composer->composition;
  const struct switchboard *board = &composition->switchboards[party];
  const struct edges edges = composer->parties[party].edges;
  bool has_led = false;
  for (size_t next = 0; next < edges.count && edges.items[next].label < board->port_count; next++) {
    const struct edge *edge = &edges.items[next];
    composer->parties[party].chosen = edge->target;
    for (uint32_t i = board->first[edge->label]; i < board->first[edge->label + 1]; i++) {
      const struct vector *vector = &composition->vectors.items[board->vectors[i]];
      has_led = true;
      if (vector->contacts.count == 1)
        add_step(composer, board->vectors[i], vector);
      else
        join(composer, board->vectors[i], vector, 1);
    }
  }
  return has_led;
}

static void lead_all(struct composer *composer, const part_value *parts, size_t count) {
  for (size_t i = 0; i < count; i++)
    composer->parties[i].edges = edges_of(composer, i, parts[i]);
  for (size_t i = 0; i < count && !composer->out->has_given_up; i++)
    (void)lead(composer, i);
}

/* Most parties of a wide network only wait, just as they did in the last state. */
static void lead_busy(struct composer *composer, const part_value *parts, size_t count) {
  struct acquaintance *parties = composer->parties;
  for (size_t i = 0; i < count; i++) {
    if (parties[i].idle_state == parts[i] + 1)
      continue;
    parties[i].edges = edges_of(composer, i, parts[i]);
    parties[i].idle_state = 0;
  }
  for (size_t i = 0; i < count; i++)
    if (parties[i].idle_state == 0 && !composer->out->has_given_up && !lead(composer, i))
      parties[i].idle_state = parts[i] + 1;
}

static void start(struct composer *composer) {
  const struct composition *composition = composer->composition;
  for (uint32_t i = 0; i < composition->party_count; i++) {
    const struct process *process = composition->parties[i].process;
    if (process && process->start != 0) {
      composer->stumbles[MISSTEP_FAILURE] = (struct stumble){NULL, {i, 0}, process->start};
      successors_fail(composer->out, MISSTEP_FAILURE);
      return;
    }
  }
  (void)successor_add(composer->out, 0);
}

static void expand(struct expander *expander, const part_value *parts, struct successors *out) {
  struct composer *composer = CONTAINER_OF(expander, struct composer, expander);
  const size_t count = composer->composition->party_count;
  composer->out = out;
  composer->first_successor = out->count;
  composer->is_alive = false;
  for (enum misstep_kind kind = 0; kind < MISSTEP_KINDS; kind++)
    composer->stumbles[kind].vector = NULL;
  if (!parts) {
    start(composer);
    return;
  }
  (count < WIDE_NETWORK ? lead_all : lead_busy)(composer, parts, count);
  if (!composer->is_alive)
    successors_fail(out, NETWORK_DEADLOCK);
}

struct stumble composition_stumble(const struct expander *expander, enum misstep_kind kind) {
  return ((const struct composer *)expander)->stumbles[kind];
}

static void close_composer(struct expander *expander) {
  struct composer *composer = CONTAINER_OF(expander, struct composer, expander);
  for (size_t i = 0; i < composer->composition->party_count; i++)
    free(composer->parties[i].known.items);
  free(composer->latest);
  free(composer->earlier.items);
  free(composer);
}

static struct expander *open_composer(struct space *space) {
  const struct composition *composition = composition_of(space);
  const size_t size = align_up(
      sizeof(struct composer) + composition->party_count * sizeof(struct acquaintance), CACHE_LINE);
  struct composer *composer = aligned_alloc(CACHE_LINE, size);
  uint32_t *latest =
      calloc(composition->loops ? 1 : alphabet_size(composition->actions), sizeof *latest);
  if (!composer || !latest) {
    free(composer);
    free(latest);
    return NULL;
  }
  memset(composer, 0, size);
  composer->latest = latest;
  composer->expander = (struct expander){expand, close_composer};
  composer->composition = composition;
  return &composer->expander;
}

static size_t count_parts(const struct space *space) {
  return composition_of(space)->party_count;
}

static part_value greatest(const struct space *space, size_t part) {
  const struct party *party = &composition_of(space)->parties[part];
  const size_t count = party->process ? party->process->locals.states.count
                       : party->graph ? party->graph->state_count
                                      : 0;
  return (part_value)MAX(count, 1) - 1;
}

static void print_label(const struct space *space, label_id label, struct text *out) {
  const struct composition *composition = composition_of(space);
  vd__text_add(out,
               alphabet_spell(composition->actions, composition->vectors.items[label - 1].action));
}

static bool is_internal(const struct space *space, label_id label) {
  const vector_array *vectors = &composition_of(space)->vectors;
  return label - 1 < vectors->count && vectors->items[label - 1].is_hidden;
}

static bool fill_switchboards(struct composition *composition) {
  const vector_array *vectors = &composition->vectors;
  struct switchboard *boards = composition->switchboards;
  for (size_t i = 0; i < vectors->count; i++) {
    const struct contact head = vectors->items[i].contacts.items[0];
    boards[head.party].port_count = MAX(boards[head.party].port_count, head.port + 1);
  }
  for (size_t i = 0; i < composition->party_count; i++)
    if (!(boards[i].first = calloc(boards[i].port_count + 1, sizeof(uint32_t))))
      return false;
  for (size_t i = 0; i < vectors->count; i++) {
    const struct contact head = vectors->items[i].contacts.items[0];
    boards[head.party].first[head.port]++;
  }
  for (struct switchboard *board = boards; board < boards + composition->party_count; board++) {
    for (port_id port = 0; port < board->port_count; port++)
      board->first[port + 1] += board->first[port];
    if (!(board->vectors = calloc(board->first[board->port_count] + 1, sizeof(uint32_t))))
      return false;
  }
  for (size_t i = vectors->count; i-- > 0;) {
    const struct contact head = vectors->items[i].contacts.items[0];
    boards[head.party].vectors[--boards[head.party].first[head.port]] = (uint32_t)i;
  }
  return true;
}

/* A graph that is to be minimised may repeat an edge. */
static bool find_twins(struct composition *composition) {
  const vector_array *vectors = &composition->vectors;
  if (composition->loops)
    return true;
  uint32_t *uses = calloc(alphabet_size(composition->actions), sizeof *uses);
  for (size_t i = 0; uses && i < vectors->count; i++)
    uses[vectors->items[i].action]++;
  for (size_t i = 0; uses && i < vectors->count; i++)
    composition->has_twin[i] = uses[vectors->items[i].action] > 1;
  free(uses);
  return uses != NULL;
}

bool composition_open(struct composition *composition) {
  composition->space = (struct space){NETWORK_CHECKS, open_composer, count_parts,
                                      greatest,       print_label,   is_internal};
  composition->switchboards = calloc(composition->party_count + 1, sizeof(struct switchboard));
  composition->has_twin = calloc(composition->vectors.count + 1, sizeof(bool));
  return composition->switchboards && composition->has_twin && fill_switchboards(composition) &&
         find_twins(composition);
}

void composition_close(struct composition *composition) {
  for (size_t i = 0; composition->switchboards && i < composition->party_count; i++) {
    free(composition->switchboards[i].first);
    free(composition->switchboards[i].vectors);
  }
  free(composition->switchboards);
  free(composition->has_twin);
}
