/* An intrusive priority queue of times, as a pairing heap. */
#include "base/deadlines.h"

#include <stddef.h>

/* Joins two heaps, of which the second may be NULL. */
static struct deadline *meld(struct deadline *a, struct deadline *b) {
  struct deadline *root = b && b->due < a->due ? b : a;
  struct deadline *child = root == a ? b : a;
  if (child) {
    child->sibling = root->child;
    child->previous = root;
    if (root->child)
      root->child->previous = child;
    root->child = child;
  }
  root->sibling = NULL;
  root->previous = NULL;
  return root;
}

/* Melds neighbours in pairs, and then the pairs from last to first, to keep the heap shallow. */
static struct deadline *meld_siblings(struct deadline *first) {
  struct deadline *pairs = NULL;
  while (first) {
    struct deadline *rest = first->sibling ? first->sibling->sibling : NULL;
    struct deadline *pair = meld(first, first->sibling);
    pair->sibling = pairs;
    pairs = pair;
    first = rest;
  }
  struct deadline *root = NULL;
  while (pairs) {
    struct deadline *rest = pairs->sibling;
    root = meld(pairs, root);
    pairs = rest;
  }
  return root;
}

void vd__deadlines_add(struct deadlines *queue, struct deadline *deadline, instant due) {
  *deadline = (struct deadline){.due = due};
  queue->earliest = meld(deadline, queue->earliest);
}

void vd__deadlines_remove(struct deadlines *queue, struct deadline *deadline) {
  if (!deadlines_contain(queue, deadline))
    return;
  struct deadline *orphans = meld_siblings(deadline->child);
  struct deadline *previous = deadline->previous;
  if (previous) {
    *(previous->child == deadline ? &previous->child : &previous->sibling) = deadline->sibling;
    if (deadline->sibling)
      deadline->sibling->previous = previous;
    queue->earliest = meld(queue->earliest, orphans);
  } else {
    queue->earliest = orphans;
  }
  *deadline = (struct deadline){0};
}
