/* Supplies a table to the engine. */
#include "tests/lts/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"

void fail_at(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: it is not so that %s\n", file, line, condition);
  abort();
}

uint32_t random_below(uint64_t *seed, uint32_t limit) {
  return (uint32_t)(next_random(seed) % limit);
}

static uint32_t decode(const struct table_space *table, const part_value *parts) {
  uint32_t row = 0;
  for (size_t i = table->graph->store.packing.part_count; i-- > 0;)
    row = row << table->digit_bits | parts[i] / table->stretch;
  return row;
}

/* Relaxed, here and below: the engine joins its threads before it asks. */
static part_value greatest(const struct space *space, size_t part) {
  return atomic_load_explicit(&CONTAINER_OF(space, struct table_space, space)->greatest[part],
                              memory_order_relaxed);
}

static void add(struct table_space *table, struct successors *out, struct edge link) {
  uint64_t *key = successor_add(out, link.label);
  for (size_t i = 0; link.target > 0 || i < out->packing->part_count;
       i++, link.target >>= table->digit_bits) {
    const part_value value = link.target % (1U << table->digit_bits) * table->stretch;
    for (part_value old = greatest(&table->space, i); old < value;)
      (void)atomic_compare_exchange_weak_explicit(&table->greatest[i], &old, value,
                                                  memory_order_relaxed, memory_order_relaxed);
    successor_set(out, key, i, value);
  }
}

struct reader {
  struct expander expander;
  struct table_space *table;
};

static void expand(struct expander *expander, const part_value *parts, struct successors *out) {
  struct table_space *table = CONTAINER_OF(expander, struct reader, expander)->table;
  out->has_given_up |= table->gives_up;
  if (!parts) {
    for (size_t i = 0; i < table->start_count; i++) {
      add(table, out, (struct edge){0, table->starts[i]});
      if (i == 0)
        successors_suffice(out); /* which must have no effect here */
    }
    return;
  }
  const struct row *row = &table->rows[decode(table, parts)];
  for (size_t i = 0; i < row->link_count; i++) {
    add(table, out, row->links[i]);
    if (i + 1 == row->ample_count)
      successors_suffice(out);
  }
  for (check_id check = 0; check < TABLE_CHECKS; check++)
    if (row->failures >> check & 1)
      successors_fail(out, check);
}

static void close_reader(struct expander *expander) {
  free(expander);
}

static struct expander *open_reader(struct space *space) {
  struct reader *reader = malloc(sizeof *reader);
  REQUIRE(reader);
  *reader = (struct reader){{expand, close_reader}, CONTAINER_OF(space, struct table_space, space)};
  return &reader->expander;
}

static size_t part_count(const struct space *space) {
  size_t count = MOST_DIGITS;
  while (count > 0 && greatest(space, count - 1) == 0)
    count--;
  return count;
}

/* The first has no text. */
static void print_label(const struct space *space, label_id label, struct text *out) {
  (void)space;
  if (label > 0)
    vd__text_printf(out, "say(\"%u\")", label);
}

static bool holds(struct ltl_world *world, const part_value *parts, uint32_t atom) {
  struct table_space *table = CONTAINER_OF(world, struct table_space, world);
  table->questions++;
  return table->rows[decode(table, parts)].atoms >> atom & 1;
}

bool table_is_idle(const struct table_space *table, uint32_t row, uint32_t process) {
  const uint32_t from_last = table->world.process_count - 1 - process;
  return from_last >= ROW_PROCESSES || !(table->rows[row].busy >> from_last & 1);
}

static bool is_idle(struct ltl_world *world, const part_value *parts, uint32_t process) {
  const struct table_space *table = CONTAINER_OF(world, struct table_space, world);
  return table_is_idle(table, decode(table, parts), process);
}

static uint32_t process_of(struct ltl_world *world, label_id label) {
  REQUIRE(label != STUTTER);
  return label < world->process_count ? label : NO_PROCESS;
}

struct table_space *table_make(uint32_t row_count) {
  struct table_space *table = malloc(sizeof *table);
  REQUIRE(table);
  *table = (struct table_space){
      {TABLE_CHECKS, open_reader, part_count, greatest, .print_label = print_label},
      {1, holds, is_idle, process_of},
      calloc(row_count, sizeof(struct row)),
      row_count,
      .start_count = 1,
      .digit_bits = 8,
      .stretch = 1};
  REQUIRE(table->rows);
  return table;
}

void table_link(struct table_space *table, uint32_t from, label_id label, uint32_t to) {
  struct row *row = &table->rows[from];
  REQUIRE(row->link_count < MOST_LINKS);
  row->links[row->link_count++] = (struct edge){label, to};
}

static void fill_row(struct table_space *table, uint64_t *seed, uint32_t number, uint32_t reach) {
  const uint32_t processes = table->world.process_count;
  struct row *row = &table->rows[number];
  const uint32_t count = random_below(seed, 8) ? 1 + random_below(seed, MOST_LINKS) : 0;
  for (size_t i = 0; i < count; i++) {
    const label_id label = processes - random_below(seed, MIN(processes, ROW_PROCESSES) + 1);
    table_link(table, number, label, random_below(seed, MIN(reach, table->row_count)));
  }
  for (check_id check = 0; check < TABLE_CHECKS; check++)
    row->failures |= (uint32_t)(random_below(seed, table->row_count) < 2 * check) << check;
  row->atoms = (uint32_t)next_random(seed);
  row->busy = random_below(seed, 1 << ROW_PROCESSES);
  row->busy |= random_below(seed, 1 << ROW_PROCESSES);
}

struct table_space *table_make_random(uint64_t *seed, uint32_t row_count) {
  static const uint32_t process_counts[] = {0, 1, 2, 2, 3, 3, 64, 65, 130};
  static const part_value stretches[] = {1, 1, 1000, 0xFFFFFF};
  struct table_space *table = table_make(row_count);
  table->world.process_count = process_counts[random_below(seed, COUNT_OF(process_counts))];
  table->digit_bits = 1 + random_below(seed, 8);
  table->stretch = stretches[random_below(seed, COUNT_OF(stretches))];
  table->start_count = 1 + random_below(seed, MOST_STARTS);
  for (size_t i = 0; i < table->start_count; i++)
    table->starts[i] = random_below(seed, MIN(row_count, 16));
  const uint32_t pace = 3 + random_below(seed, 30);
  for (uint32_t row = 0; row < row_count; row++)
    fill_row(table, seed, row, pace * (row + 1));
  return table;
}

void table_reduce(struct table_space *table, uint64_t *seed) {
  for (struct row *row = table->rows; row < table->rows + table->row_count; row++)
    row->ample_count = random_below(seed, row->link_count + 1);
}

void table_free(struct table_space *table) {
  free(table->rows);
  free(table);
}

struct allowance ample_allowance(void) {
  return (struct allowance){.deadline = NEVER, .memory = SIZE_MAX};
}

void table_explore_with(struct table_space *table, struct graph *graph,
                        struct graph_options options) {
  for (size_t i = 0; i < MOST_DIGITS; i++)
    atomic_store_explicit(&table->greatest[i], 0, memory_order_relaxed);
  table->graph = graph;
  graph_explore(graph, &table->space, options);
}

void table_explore(struct table_space *table, struct graph *graph, size_t threads) {
  struct allowance allowance = ample_allowance();
  table_explore_with(table, graph,
                     (struct graph_options){.threads = threads, .allowance = &allowance});
  REQUIRE(graph->cut == CUT_NONE);
}

uint32_t table_row_of(const struct table_space *table, state_index state) {
  part_value parts[MOST_DIGITS] = {0};
  key_unpack(store_key(&table->graph->store, state), &table->graph->store.packing, parts);
  return decode(table, parts);
}

void table_name_rows(const struct table_space *table, edge_array *edges) {
  for (size_t i = 0; i < edges->count; i++)
    edges->items[i].target = table_row_of(table, edges->items[i].target);
}
