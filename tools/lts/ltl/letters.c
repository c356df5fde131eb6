/* Reads the states in the order of their keys, which needs no edges. */
#include "tools/lts/ltl/letters.h"

#include <stdlib.h>
#include <string.h>

bool letters_read(struct letters *letters, const struct graph *graph, struct ltl_world *world,
                  const struct negation *negation) {
  struct effort *effort = negation->effort;
  const state_index count = graph_state_count(graph);
  const size_t size = negation->atoms.count / 8 + 1;
  *letters = (struct letters){{.key_size = size, .record_size = size},
                              effort_allocate(effort, count, sizeof(letter_id))};
  part_value *parts = effort_allocate(effort, graph->store.packing.part_count, sizeof *parts);
  uint8_t *set = effort_allocate(effort, size, 1);
  for (state_index state = 0; state < count && effort->cut == CUT_NONE && effort_step(effort);
       state++) {
    key_unpack(store_key(&graph->store, state), &graph->store.packing, parts);
    memset(set, 0, size);
    for (uint32_t i = 0; i < negation->atoms.count; i++) {
      const uint32_t *atom = interner_get(&negation->atoms, i);
      set[i / 8] |= (uint8_t)(world->holds(world, parts, *atom) << i % 8);
    }
    letters->of_state[state] = effort_intern(effort, &letters->sets, set);
  }
  free(parts);
  free(set);
  return effort->cut == CUT_NONE;
}

void letters_free(struct letters *letters) {
  interner_free(&letters->sets);
  free(letters->of_state);
}
