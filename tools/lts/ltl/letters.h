/* Which atoms hold in each state of a graph. Each set of them that occurs is a letter. */
#ifndef TOOLS_LTS_LTL_LETTERS_H
#define TOOLS_LTS_LTL_LETTERS_H

#include "tools/lts/ltl/negation.h"

typedef uint32_t letter_id;

/* All zeroes can be freed. */
struct letters {
  struct interner sets; /* each has a bit for each atom */
  letter_id *of_state;
};

/* Asks the world once about each atom in each state. */
bool letters_read(struct letters *letters, const struct graph *graph, struct ltl_world *world,
                  const struct negation *negation);
void letters_free(struct letters *letters);

static inline bool letter_has(const struct letters *letters, letter_id letter, uint32_t atom) {
  const uint8_t *set = interner_get(&letters->sets, letter);
  return set[atom / 8] >> atom % 8 & 1;
}

#endif
