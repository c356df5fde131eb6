/* An intrusive doubly linked list. Not thread-safe. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include "base/macros.h"

struct link {
  struct link *previous;
  struct link *next;
};

/* All zeroes is an empty list. */
struct list {
  struct link *first;
  struct link *last;
};

#define LIST_ITEM(type, link, member) ((link) ? CONTAINER_OF(link, type, member) : NULL)

/* `item` may not leave the list in the loop. */
#define LIST_FOR_EACH(type, item, list, member)                           \
  /* NOLINTNEXTLINE(bugprone-macro-parentheses): this declares `item`. */ \
  for (type *item = LIST_ITEM(type, (list)->first, member); (item);       \
       (item) = LIST_ITEM(type, (item)->member.next, member))

/* Here it may, and may be freed. Nothing else may join or leave. */
#define LIST_FOR_EACH_REMOVING(type, item, list, member)                   \
  /* NOLINTNEXTLINE(bugprone-macro-parentheses): this declares `item`. */  \
  for (type * item, *item##_next = LIST_ITEM(type, (list)->first, member); \
       ((item) = item##_next) &&                                           \
       (item##_next = LIST_ITEM(type, (item)->member.next, member), true);)

static inline void list_append(struct list *list, struct link *link) {
  *link = (struct link){.previous = list->last};
  *(list->last ? &list->last->next : &list->first) = link;
  list->last = link;
}

/* `previous` is NULL for the front. */
static inline void list_insert_after(struct list *list, struct link *previous, struct link *link) {
  struct link **forward = previous ? &previous->next : &list->first;
  *link = (struct link){.previous = previous, .next = *forward};
  *(link->next ? &link->next->previous : &list->last) = link;
  *forward = link;
}

static inline void list_remove(struct list *list, struct link *link) {
  *(link->previous ? &link->previous->next : &list->first) = link->next;
  *(link->next ? &link->next->previous : &list->last) = link->previous;
}

#endif
