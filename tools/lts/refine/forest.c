/* Interned Patricia trees, as in "Fast Mergeable Integer Maps", with bitmaps for the leaves of
 * sets. None is more than 60 nodes deep. */
#include "tools/lts/refine/forest.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"

enum { FEWEST_UNIONS = 64, MOST_UNIONS = 1 << 21, BITMAP_HEIGHT = 6 };
enum { TREE_BITS = 30, LAST_TREE = (1 << TREE_BITS) - 1 };

/* Up to so many are united in pairs, since those unions are remembered. */
enum { LOW_PILE = 32 };

enum kind {
  BRANCH, /* its sides are by the highest bit in which its keys differ */
  ENTRY,  /* of a map: the first side is the set */
  BITMAP, /* of a set: each side has a bit for half of the members */
};

struct node {
  uint32_t prefix; /* what all its keys have, with zeroes for the rest */
  uint16_t height; /* how many low bits that leaves out */
  uint16_t kind;
  uint32_t sides[2];
};

/* Nearly every branch is made just after its youngest child, as the first to have it. Those are
 * found from the child, which is in the cache, and need no place in a table. */
struct plot {
  struct node node;
  tree first_parent : TREE_BITS; /* of those whose youngest child it is */
  bool was_united : 1;
  bool is_met : 1; /* only within drop_repeats */
};

struct indexed_node {
  struct node node;
  tree root;
};

struct known_union {
  tree left;
  tree right;
  tree result;
};

bool forest_open(struct forest *forest, size_t size, struct effort *effort) {
  size_t count = FEWEST_UNIONS;
  while (count < MIN(4 * size, MOST_UNIONS))
    count *= 2;
  *forest = (struct forest){
      effort,
      .index = {.key_size = sizeof(struct node), .record_size = sizeof(struct indexed_node)},
      .unions = effort_allocate(effort, count, sizeof *forest->unions), .union_count = count};
  return forest->unions != NULL;
}

void forest_close(struct forest *forest) {
  free(forest->nodes.items);
  interner_free(&forest->index);
  free(forest->unions);
  free(forest->pile.items);
  *forest = (struct forest){0};
}

/* These last until the next is planted. */

static struct plot *plot_of(const struct forest *forest, tree root) {
  return &forest->nodes.items[root - 1];
}

static const struct node *node_of(const struct forest *forest, tree root) {
  return &plot_of(forest, root)->node;
}

/* The tree that has this root, which is `fresh` if there was none; or empty after a cut. */
static tree find_or_claim(struct forest *forest, struct node node, tree fresh) {
  if (node.kind != BITMAP) {
    struct plot *youngest = plot_of(forest, MAX(node.sides[0], node.sides[1]));
    if (youngest->first_parent == EMPTY_TREE)
      return youngest->first_parent = fresh & LAST_TREE;
    if (memcmp(node_of(forest, youngest->first_parent), &node, sizeof node) == 0)
      return youngest->first_parent;
  }
  const uint32_t number =
      effort_intern(forest->effort, &forest->index, &(struct indexed_node){node, fresh});
  return number == NO_RECORD
             ? EMPTY_TREE
             : ((const struct indexed_node *)interner_get(&forest->index, number))->root;
}

static bool make_room(struct forest *forest) {
  if (forest->nodes.count < forest->nodes.capacity)
    return true;
  if (!ARRAY_RESERVE(&forest->nodes, 1))
    return false;
  prefer_huge_pages(forest->nodes.items, forest->nodes.capacity * sizeof(struct plot));
  return true;
}

static tree plant(struct forest *forest, struct node node) {
  struct effort *effort = forest->effort;
  const tree fresh = (tree)forest->nodes.count + 1;
  if (effort->cut != CUT_NONE || !effort_steps(effort, 1) ||
      !effort_got_memory(effort, fresh <= LAST_TREE && make_room(forest)))
    return EMPTY_TREE;
  const tree root = find_or_claim(forest, node, fresh);
  if (root == fresh)
    forest->nodes.items[forest->nodes.count++] = (struct plot){.node = node};
  return root;
}

static uint32_t above(uint32_t key, unsigned height) {
  return (uint32_t)((uint64_t)key >> height << height);
}

static unsigned side_of(uint32_t key, unsigned height) {
  return key >> (height - 1) & 1;
}

/* Of a branch whose keys differ in these bits. */
static uint16_t height_for(uint32_t difference) {
  return (uint16_t)(difference == 0 ? 0 : 32 - __builtin_clz(difference));
}

/* The leaf that would hold the key, or NULL. */
static const struct node *leaf_for(const struct forest *forest, tree root, uint32_t key) {
  while (root != EMPTY_TREE) {
    const struct node *node = node_of(forest, root);
    if (above(key, node->height) != node->prefix)
      break;
    if (node->kind != BRANCH)
      return node;
    root = node->sides[side_of(key, node->height)];
  }
  return NULL;
}

tree set_of(struct forest *forest, uint32_t member) {
  struct node node = {above(member, BITMAP_HEIGHT), BITMAP_HEIGHT, BITMAP, {0}};
  node.sides[side_of(member, BITMAP_HEIGHT)] = UINT32_C(1) << member % 32;
  return plant(forest, node);
}

bool set_has(const struct forest *forest, tree set, uint32_t member) {
  const struct node *leaf = leaf_for(forest, set, member);
  return leaf && leaf->sides[side_of(member, BITMAP_HEIGHT)] >> member % 32 & 1;
}

tree map_of(struct forest *forest, uint32_t key, tree set) {
  return set == EMPTY_TREE ? set : plant(forest, (struct node){key, 0, ENTRY, {set, EMPTY_TREE}});
}

tree map_get(const struct forest *forest, tree map, uint32_t key) {
  const struct node *leaf = leaf_for(forest, map, key);
  return leaf ? leaf->sides[0] : EMPTY_TREE;
}

/* `high` is no lower than `low`. */
static tree merge(struct forest *forest, tree high, tree low) {
  const struct node upper = *node_of(forest, high);
  const struct node lower = *node_of(forest, low);
  struct node node = upper;
  if (above(lower.prefix, upper.height) != upper.prefix) {
    node.height = height_for(upper.prefix ^ lower.prefix);
    node.prefix = above(upper.prefix, node.height);
    node.kind = BRANCH;
    node.sides[side_of(upper.prefix, node.height)] = high;
    node.sides[side_of(lower.prefix, node.height)] = low;
    return plant(forest, node);
  }
  if (upper.height == lower.height) {
    for (size_t i = 0; i < 2; i++)
      node.sides[i] = node.kind == BITMAP ? upper.sides[i] | lower.sides[i]
                                          : tree_union(forest, upper.sides[i], lower.sides[i]);
    if (node.sides[0] == lower.sides[0] && node.sides[1] == lower.sides[1])
      return low;
  } else {
    tree *side = &node.sides[side_of(lower.prefix, upper.height)];
    *side = tree_union(forest, *side, low);
  }
  return node.sides[0] == upper.sides[0] && node.sides[1] == upper.sides[1] ? high
                                                                            : plant(forest, node);
}

/* One path is quicker to follow than to look up, and most branches are in only one union. */
static bool is_worth_remembering(struct plot *high, struct plot *low) {
  const bool is_worth = low->node.kind == BRANCH && high->was_united && low->was_united;
  high->was_united = low->was_united = true;
  return is_worth;
}

tree tree_union(struct forest *forest, tree left, tree right) {
  if (left == right || left == EMPTY_TREE || right == EMPTY_TREE)
    return MAX(left, right);
  const bool is_swapped = node_of(forest, left)->height < node_of(forest, right)->height;
  const tree high = is_swapped ? right : left;
  const tree low = is_swapped ? left : right;
  if (!is_worth_remembering(plot_of(forest, high), plot_of(forest, low)))
    return merge(forest, high, low);
  struct known_union *known = &forest->unions[mix(left, right) / 2 & (forest->union_count - 1)];
  if (known->left != left || known->right != right) {
    const tree result = merge(forest, high, low);
    *known = (struct known_union){left, right, result};
  }
  return known->result;
}

/* Of those on the pile after `kept`. It gives the root of their union, less its sides. */
static struct node drop_repeats(struct forest *forest, size_t kept) {
  tree *pile = forest->pile.items;
  struct node top = *node_of(forest, pile[kept]);
  uint32_t difference = 0;
  size_t end = kept;
  for (size_t i = kept; i < forest->pile.count; i++) {
    struct plot *plot = plot_of(forest, pile[i]);
    pile[end] = pile[i];
    end += !plot->is_met;
    plot->is_met = true;
    difference |= plot->node.prefix ^ top.prefix;
    top.height = MAX(top.height, plot->node.height);
  }
  for (size_t i = kept; i < end; i++)
    plot_of(forest, pile[i])->is_met = false;
  forest->pile.count = end;
  const uint16_t height = MAX(top.height, height_for(difference));
  const bool is_branch = height > node_of(forest, pile[kept])->height;
  return (struct node){above(top.prefix, height), height, is_branch ? BRANCH : top.kind, {0}};
}

/* That side of the union of those on the pile after `kept`, which has this root. */
static uint32_t unite_side(struct forest *forest, size_t kept, struct node top, unsigned side) {
  const size_t end = forest->pile.count;
  uint32_t bits = 0;
  for (size_t i = kept; i < end; i++) {
    const tree root = forest->pile.items[i];
    const struct node *node = node_of(forest, root);
    if (top.kind == BITMAP)
      bits |= node->sides[side];
    else if (node->height == top.height)
      pile_add(forest, node->sides[side]);
    else if (side_of(node->prefix, top.height) == side)
      pile_add(forest, root);
  }
  return top.kind == BITMAP ? bits : pile_unite(forest, end);
}

tree pile_unite(struct forest *forest, size_t kept) {
  tree whole = EMPTY_TREE;
  struct node top = {0};
  if (forest->pile.count - kept > LOW_PILE)
    top = drop_repeats(forest, kept);
  if (forest->pile.count - kept <= LOW_PILE) {
    for (size_t i = kept; i < forest->pile.count; i++)
      whole = tree_union(forest, whole, forest->pile.items[i]);
  } else if (forest->effort->cut == CUT_NONE &&
             effort_steps(forest->effort, forest->pile.count - kept)) {
    for (unsigned side = 0; side < 2; side++)
      top.sides[side] = unite_side(forest, kept, top, side);
    whole = plant(forest, top);
  }
  forest->pile.count = kept;
  return whole;
}
