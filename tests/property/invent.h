/* Invents specs and traces from a seed. One seed always gives the same case. */
#ifndef TESTS_PROPERTY_INVENT_H
#define TESTS_PROPERTY_INVENT_H

#include "model.h"

enum { MOST_IN_SCOPE = 64 };

struct inventor {
  uint64_t random;
  struct model *model;
  const struct slot *scope[MOST_IN_SCOPE];
  size_t scope_count;
  bool must_not_fail; /* where the language leaves open which failure would come first */
  bool must_not_read_collections; /* in a loop whose order is open, and which may change them */
};

/* SplitMix64, reduced to 0..bound-1. */
static inline size_t below(struct inventor *inventor, size_t bound) {
  uint64_t bits = inventor->random += UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
  return bound > 0 ? (bits ^ (bits >> 31)) % bound : 0;
}

static inline bool one_in(struct inventor *inventor, size_t odds) {
  return below(inventor, odds) == 0;
}

/* A new name, which is in scope until `scope_count` is set back. */
struct slot *declare(struct inventor *inventor, const char *role, const struct sort *sort);

const struct term *make_term(enum term_kind kind, const struct sort *sort, const struct term *left,
                             const struct term *right);
const struct term *read_slot(const struct slot *slot);
const struct term *make_number(int64_t number);
const struct term *invent_constant(struct inventor *inventor, const struct sort *sort);

/* NULL only for a collection, if none of that sort is in scope. */
const struct term *invent_term(struct inventor *inventor, const struct sort *sort, int depth);
const struct term *invent_safe_term(struct inventor *inventor, const struct sort *sort, int depth);

/* A collection that is a variable or a part of one, or NULL. */
const struct term *invent_collection(struct inventor *inventor);

/* A variable that can change, or a part of one; or NULL. */
const struct term *invent_place(struct inventor *inventor);

/* A handler's statements, or NULL for none. */
struct action *invent_body(struct inventor *inventor);

struct model *invent_model(struct inventor *inventor, enum setting setting);
struct story invent_story(struct inventor *inventor, size_t longest);

#endif
