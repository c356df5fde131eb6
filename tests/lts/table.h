/* A state space that is read from a table. Its rows are numbered, and a row's number is spread over
 * parts in such a way that later rows need more of them, and wider ones. */
#ifndef TESTS_LTS_TABLE_H
#define TESTS_LTS_TABLE_H

#include "tests/lts/basics.h"
#include "tools/lts/ltl/ltl.h"

enum { MOST_LINKS = 4, MOST_STARTS = 3, TABLE_CHECKS = 3, MOST_DIGITS = 32, ROW_PROCESSES = 3 };

/* A label is a process, or else it is of none. The targets of links are rows. */
struct row {
  struct edge links[MOST_LINKS];
  uint32_t link_count;
  uint32_t ample_count; /* or 0 */
  uint32_t failures;    /* these three have a bit for each check, atom and process */
  uint32_t atoms;
  uint32_t busy;
};

struct table_space {
  struct space space;
  struct ltl_world world; /* only its last ROW_PROCESSES processes are ever busy */
  struct row *rows;
  uint32_t row_count;
  uint32_t starts[MOST_STARTS];
  uint32_t start_count;
  unsigned digit_bits; /* each part is so many bits of the number, times the stretch */
  part_value stretch;
  _Atomic(part_value) greatest[MOST_DIGITS];
  const struct graph *graph;
  bool gives_up;    /* as a supplier does that finds its allowance spent */
  size_t questions; /* about atoms */
};

/* Its rows are all zeroes, and it starts at the first. */
struct table_space *table_make(uint32_t row_count);
struct table_space *table_make_random(uint64_t *seed, uint32_t row_count);
void table_free(struct table_space *table);

void table_link(struct table_space *table, uint32_t from, label_id label, uint32_t to);

/* Lets some rows offer a reduced set of links. */
void table_reduce(struct table_space *table, uint64_t *seed);

/* Both forget earlier searches. The second has no limits. */
void table_explore_with(struct table_space *table, struct graph *graph,
                        struct graph_options options);
void table_explore(struct table_space *table, struct graph *graph, size_t threads);

/* For the graph that was last explored. */
uint32_t table_row_of(const struct table_space *table, state_index state);
void table_name_rows(const struct table_space *table, edge_array *edges);

bool table_is_idle(const struct table_space *table, uint32_t row, uint32_t process);

#endif
