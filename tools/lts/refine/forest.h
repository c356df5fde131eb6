/* Sets of numbers, and maps from numbers to such sets, that share what they have in common. Equal
 * ones are the same tree, and a union costs only as much as the two differ. */
#ifndef TOOLS_LTS_REFINE_FOREST_H
#define TOOLS_LTS_REFINE_FOREST_H

#include "base/array.h"
#include "tools/lts/effort.h"

typedef uint32_t tree;
#define EMPTY_TREE 0

/* Once the effort is cut, all results are meaningless. */
struct forest {
  struct effort *effort;
  ARRAY(struct plot) nodes; /* by tree, from 1 */
  struct interner index;    /* of those that are not the first parent of a child */
  struct known_union *unions;
  size_t union_count;
  ARRAY(tree) pile; /* a stack of those that wait for a union */
};

/* `size` is a guess at how many keys there will be. Either way, forest_close follows. */
bool forest_open(struct forest *forest, size_t size, struct effort *effort);
void forest_close(struct forest *forest);

tree set_of(struct forest *forest, uint32_t member);
bool set_has(const struct forest *forest, tree set, uint32_t member);

/* A key with an empty set is no key. */
tree map_of(struct forest *forest, uint32_t key, tree set);
tree map_get(const struct forest *forest, tree map, uint32_t key);

/* Of two sets or two maps. A key of both gets the union of its sets. */
tree tree_union(struct forest *forest, tree left, tree right);

static inline void pile_add(struct forest *forest, tree root) {
  (void)effort_got_memory(forest->effort, root == EMPTY_TREE || ARRAY_PUSH(&forest->pile, root));
}

/* Takes off all but the first `kept`, and gives their union. Of many, it makes no partial ones. */
tree pile_unite(struct forest *forest, size_t kept);

/* Puts back that union, of sets, as a map from one key. */
static inline void pile_into_map(struct forest *forest, size_t kept, uint32_t key) {
  pile_add(forest, map_of(forest, key, pile_unite(forest, kept)));
}

#endif
