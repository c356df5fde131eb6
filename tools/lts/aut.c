/* Writes a graph as .aut. */
#include "tools/lts/aut.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lts/walker.h"

struct aut_writer {
  struct walker walker;
  FILE *out;
  state_index *numbers; /* for each state, its number in the file plus 1, or 0 */
  state_index *queue;   /* the other way */
  state_index count;
  ARRAY(char *) labels; /* by id, each NULL until it is needed */
};

static state_index number_of(struct aut_writer *writer, state_index state) {
  if (writer->numbers[state] == 0) {
    writer->queue[writer->count] = state;
    writer->numbers[state] = ++writer->count;
  }
  return writer->numbers[state] - 1;
}

/* NULL if memory ran out. The format has no escape for a quote. */
static const char *spell(struct aut_writer *writer, label_id label) {
  while (writer->labels.count <= label)
    if (!ARRAY_PUSH(&writer->labels, NULL))
      return NULL;
  if (!writer->labels.items[label]) {
    const struct space *space = writer->walker.graph->space;
    struct text text = {0};
    space->print_label(space, label, &text);
    for (size_t i = 0; i < text.length; i++)
      if (text.bytes[i] == '"')
        text.bytes[i] = '\'';
    writer->labels.items[label] = text.failed ? NULL : strdup(vd__text_string(&text));
    vd__text_free(&text);
  }
  return writer->labels.items[label];
}

static bool write_edges(struct aut_writer *writer, state_index from) {
  const state_index state = writer->queue[from];
  if (!walker_visit(&writer->walker, state))
    return false;
  for (size_t i = 0; i < writer->walker.edges.count; i++) {
    const struct edge edge = writer->walker.edges.items[i];
    const char *label = state == NO_STATE ? "i" : spell(writer, edge.label);
    if (!label)
      return false;
    (void)fprintf(writer->out, "(%" PRIu32 ",\"%s\",%" PRIu32 ")\n", from, label,
                  number_of(writer, edge.target));
  }
  return true;
}

bool aut_write(const struct graph *graph, FILE *out) {
  const size_t count = graph_state_count(graph);
  struct aut_writer writer = {.out = out,
                              .numbers = calloc(count + 1, sizeof(state_index)),
                              .queue = calloc(count + 1, sizeof(state_index))};
  bool has_memory = walker_open(&writer.walker, graph) && writer.numbers && writer.queue &&
                    walker_visit(&writer.walker, NO_STATE);
  if (has_memory) {
    const bool has_root = graph->level_ends.count < 2 || graph->level_ends.items[1] > 1;
    if (has_root)
      writer.queue[writer.count++] = NO_STATE;
    else
      (void)number_of(&writer, 0);
    (void)fprintf(out, "des (0,%" PRIu64 ",%zu)\n",
                  graph->transition_count + (has_root ? writer.walker.edges.count : 0),
                  count + has_root);
  }
  for (state_index from = 0; has_memory && from < writer.count && !ferror(out); from++)
    has_memory = write_edges(&writer, from);
  for (size_t i = 0; i < writer.labels.count; i++)
    free(writer.labels.items[i]);
  free(writer.labels.items);
  free(writer.numbers);
  free(writer.queue);
  walker_close(&writer.walker);
  return has_memory;
}
