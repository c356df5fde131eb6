/* Reads a transition system in some format, and requires that it survives being written. */
#ifndef TESTS_FUZZ_GRAPH_H
#define TESTS_FUZZ_GRAPH_H

#include "tests/fuzz/files.h"
#include "tools/lts/aut.h"

struct graph_format {
  typeof(aut_read) *read;
  typeof(aut_write) *write;
};

struct read_graph {
  struct lts lts;
  struct alphabet alphabet;
  struct aut_dialect dialect;
};

static inline bool read_graph(struct graph_format format, const void *bytes, size_t size,
                              struct read_graph *graph, struct effort *effort) {
  const struct memory_file file = memory_file_of(bytes, size);
  struct text error = {0};
  const bool is_read = format.read((struct aut_input){file.descriptor, "input", &error},
                                   &graph->lts, &graph->alphabet, &graph->dialect, effort);
  require_reason(!is_read, &error);
  close(file.descriptor);
  for (edge_index i = 0; is_read && i < lts_edge_count(&graph->lts); i++)
    REQUIRE(graph->lts.edges[i].target < graph->lts.state_count &&
            graph->lts.edges[i].label < alphabet_size(&graph->alphabet));
  REQUIRE(!is_read || graph->lts.initial < graph->lts.state_count);
  return is_read;
}

static inline void read_graph_free(struct read_graph *graph) {
  lts_free(&graph->lts);
  alphabet_free(&graph->alphabet);
}

static inline void try_graph(struct graph_format format, const uint8_t *data, size_t size) {
  enum { MOST_STATES_WRITTEN = 1000 };
  struct effort effort = {.allowance = &(struct allowance){NEVER, SIZE_MAX}, .is_quiet = true};
  struct read_graph first = {0};
  struct read_graph second = {0};
  if (read_graph(format, data, size, &first, &effort) &&
      first.lts.state_count <= MOST_STATES_WRITTEN) {
    char *written;
    size_t length;
    FILE *out = open_memstream(&written, &length);
    REQUIRE(out && format.write(out, &first.lts, &first.alphabet, first.dialect, &effort));
    REQUIRE(fclose(out) == 0 && read_graph(format, written, length, &second, &effort));
    REQUIRE(second.lts.state_count == first.lts.state_count);
    REQUIRE(lts_edge_count(&second.lts) == lts_edge_count(&first.lts));
    free(written);
  }
  read_graph_free(&first);
  read_graph_free(&second);
}

#endif
