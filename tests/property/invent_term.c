/* Invents well-typed expressions. C leaves the order of arguments open, so each random choice has a
 * statement of its own. */
#include <stdlib.h>

#include "invent.h"

enum { ATTEMPTS = 8, LONGEST_LITERAL = 6 };

struct slot *declare(struct inventor *inventor, const char *role, const struct sort *sort) {
  if (inventor->scope_count == MOST_IN_SCOPE)
    abort();
  struct slot *slot = MAKE(struct slot, inventor->model->slot_count++, role, sort, false);
  inventor->scope[inventor->scope_count++] = slot;
  return slot;
}

const struct term *make_term(enum term_kind kind, const struct sort *sort, const struct term *left,
                             const struct term *right) {
  return MAKE(struct term, .kind = kind, .sort = sort, .left = left, .right = right);
}

const struct term *make_number(int64_t number) {
  return MAKE(struct term, .sort = &number_sort, .constant.number = number);
}

const struct term *invent_constant(struct inventor *inventor, const struct sort *sort) {
  struct term *term = MAKE(struct term, .sort = sort);
  if (sort->shape == NUMBER || sort->shape == TRUTH || sort->shape == PAIR)
    term->constant.number = (int64_t)below(inventor, sort->shape == TRUTH ? 2 : 4);
  if (sort->shape == WORD || sort->shape == PAIR)
    term->constant.word = below(inventor, WORD_COUNT);
  if (sort->key && sort->shape != MAP && !one_in(inventor, 3)) {
    term->constant.count = sort->shape == QUEUE ? 1 + below(inventor, LONGEST_LITERAL) : 1;
    struct item *items = allocate(term->constant.count * sizeof *items);
    for (size_t i = 0; i < term->constant.count; i++)
      items[i].key = invent_constant(inventor, sort->key)->constant;
    term->constant.items = items;
  }
  return term;
}

const struct term *read_slot(const struct slot *slot) {
  return MAKE(struct term, .kind = TERM_SLOT, .sort = slot->sort, .slot = slot);
}

static bool can_be_missing(const struct sort *map) {
  return !map->fallback && !map->mapped->key;
}

static const struct term *look_up(struct inventor *inventor, const struct term *map) {
  return make_term(TERM_LOOKUP, map->sort->mapped, map,
                   invent_safe_term(inventor, map->sort->key, 0));
}

/* Prefers the latest names, which are those that the event and the loops have bound. */
static const struct term *invent_name(struct inventor *inventor, const struct sort *sort) {
  const struct slot *found = NULL;
  for (size_t i = 0; i < inventor->scope_count; i++) {
    const struct sort *own = inventor->scope[i]->sort;
    if ((own == &range_sort ? &number_sort : own) == sort && (!found || !one_in(inventor, 3)))
      found = inventor->scope[i];
  }
  return found ? read_slot(found) : NULL;
}

static const struct term *invent_any_name(struct inventor *inventor, bool must_change) {
  for (int i = 0; i < ATTEMPTS && inventor->scope_count > 0; i++) {
    const struct slot *slot = inventor->scope[below(inventor, inventor->scope_count)];
    if (must_change ? slot->is_mutable : slot->sort->key != NULL)
      return read_slot(slot);
  }
  return NULL;
}

const struct term *invent_collection(struct inventor *inventor) {
  if (inventor->must_not_read_collections)
    return NULL;
  const struct term *term = invent_any_name(inventor, false);
  while (term && term->sort->mapped && term->sort->mapped->key && one_in(inventor, 2))
    term = look_up(inventor, term);
  return term;
}

const struct term *invent_place(struct inventor *inventor) {
  const struct term *term = invent_any_name(inventor, true);
  while (term && term->sort->mapped && !one_in(inventor, 3))
    term = look_up(inventor, term);
  return term;
}

static const struct term *find_collection(struct inventor *inventor, const struct sort *sort) {
  for (int i = 0; i < ATTEMPTS; i++) {
    const struct term *term = invent_collection(inventor);
    if (term && term->sort == sort)
      return term;
  }
  return NULL;
}

/* `|` is left to sets, since the manual does not say whether bags add their copies. */
static const struct term *invent_combination(struct inventor *inventor, const struct sort *sort,
                                             int depth) {
  static const enum term_kind kinds[] = {TERM_INTERSECTION, TERM_DIFFERENCE, TERM_UNION};
  const struct term *left = find_collection(inventor, sort);
  const struct term *right = find_collection(inventor, sort);
  if (!left || !right || depth == 0 || sort->shape > BAG || one_in(inventor, 2))
    return left;
  return make_term(kinds[below(inventor, sort->shape == SET ? 3 : 2)], sort, left, right);
}

/* The order of visits is open, so the body cannot fail and a sum cannot overflow. */
static const struct term *invent_quantifier(struct inventor *inventor, enum term_kind kind,
                                            const struct term *collection, int depth) {
  const struct sort *sort = kind == TERM_SUM ? &number_sort : &truth_sort;
  const struct slot *slot = declare(inventor, "member", collection->sort->key);
  const struct term *body = invent_safe_term(inventor, sort, depth);
  inventor->scope_count--;
  if (kind == TERM_SUM)
    body = make_term(TERM_REMAINDER, sort, body, make_number(100));
  return MAKE(struct term, .kind = kind, .sort = sort, .left = collection, .right = body,
              .slot = slot);
}

/* A part of a collection that has the wanted sort, or NULL. */
static const struct term *invent_part(struct inventor *inventor, const struct sort *sort) {
  const struct term *whole = invent_collection(inventor);
  if (!whole)
    return NULL;
  if (whole->sort->mapped == sort && !(inventor->must_not_fail && can_be_missing(whole->sort)))
    return look_up(inventor, whole);
  if (whole->sort->is_list && whole->sort->key == sort && !inventor->must_not_fail &&
      one_in(inventor, 2))
    return make_term(TERM_INDEX, sort, whole, invent_term(inventor, &number_sort, 0));
  if (sort == &number_sort && whole->sort->key == sort && !whole->sort->mapped &&
      !inventor->must_not_fail && one_in(inventor, 4))
    return make_term(one_in(inventor, 2) ? TERM_LEAST : TERM_GREATEST, sort, whole, NULL);
  if (whole->sort->shape == QUEUE && whole->sort->key == sort && !inventor->must_not_fail)
    return make_term(one_in(inventor, 3) ? TERM_LAST : TERM_FIRST, sort, whole, NULL);
  if (whole->sort->shape == BAG && sort == &number_sort)
    return make_term(TERM_COPIES, sort, whole, invent_term(inventor, whole->sort->key, 0));
  return NULL;
}

/* A constant on the left could let the compiler find the failure, and refuse the spec. */
static const struct term *invent_arithmetic(struct inventor *inventor, int depth) {
  const struct term *left = invent_term(inventor, &number_sort, depth - 1);
  if (left->kind == TERM_CONSTANT)
    return left;
  if (inventor->must_not_fail)
    return make_term(TERM_ADD, &number_sort,
                     make_term(TERM_REMAINDER, &number_sort, left, make_number(3)), make_number(1));
  const enum term_kind kind = TERM_ADD + below(inventor, one_in(inventor, 2) ? 3 : 5);
  const struct term *right = invent_term(inventor, &number_sort, depth - 1);
  if (right->kind == TERM_CONSTANT)
    right = make_number(right->constant.number + 1);
  return make_term(kind, &number_sort, left, right);
}

static const struct term *invent_call(struct inventor *inventor, int depth) {
  const struct term *left = invent_term(inventor, &number_sort, depth - 1);
  if (!inventor->must_not_fail && one_in(inventor, 5))
    return make_term(TERM_ABSOLUTE, &number_sort, left, NULL);
  const struct term *right = invent_term(inventor, &number_sort, depth - 1);
  if (inventor->model->blend.body && !inventor->must_not_read_collections && one_in(inventor, 2))
    return make_term(TERM_CALL, &number_sort, left, right);
  return make_term(one_in(inventor, 2) ? TERM_MINIMUM : TERM_MAXIMUM, &number_sort, left, right);
}

static const struct term *invent_number(struct inventor *inventor, int depth) {
  const size_t choice = below(inventor, 10);
  if (choice >= 8)
    return invent_call(inventor, depth);
  if (choice < 3)
    return invent_arithmetic(inventor, depth);
  if (choice < 6)
    return invent_part(inventor, &number_sort);
  const struct term *collection = invent_collection(inventor);
  if (!collection)
    return NULL;
  return choice == 6 ? make_term(TERM_SIZE, &number_sort, collection, NULL)
                     : invent_quantifier(inventor, TERM_SUM, collection, depth - 1);
}

static const struct term *invent_binary(struct inventor *inventor, enum term_kind kind,
                                        const struct sort *operands, int depth) {
  const struct term *left = invent_term(inventor, operands, depth);
  const struct term *right = invent_term(inventor, operands, depth);
  return left && right ? make_term(kind, &truth_sort, left, right) : NULL;
}

static const struct term *invent_question(struct inventor *inventor, const struct term *collection,
                                          int depth) {
  switch (below(inventor, 6)) {
  case 0:
    return invent_quantifier(inventor, TERM_FORALL, collection, depth - 1);
  case 1:
    return invent_quantifier(inventor, TERM_EXISTS, collection, depth - 1);
  case 2:
    return invent_binary(inventor, TERM_EQUAL, collection->sort, 1);
  case 3:
    return make_term(TERM_LESS, &truth_sort, make_term(TERM_SIZE, &number_sort, collection, NULL),
                     invent_constant(inventor, &number_sort));
  default:
    return make_term(TERM_IN, &truth_sort, invent_term(inventor, collection->sort->key, 0),
                     collection);
  }
}

static const struct term *invent_truth(struct inventor *inventor, int depth) {
  const struct term *term = NULL;
  if (depth > 0 && one_in(inventor, 4)) {
    term = invent_binary(inventor, TERM_AND + below(inventor, 2), &truth_sort, depth - 1);
  } else if (depth > 0 && one_in(inventor, 2)) {
    const struct term *collection = invent_collection(inventor);
    term = collection ? invent_question(inventor, collection, depth) : NULL;
  }
  if (!term) {
    const struct sort *operands = one_in(inventor, 4) ? &word_sort : &number_sort;
    term = invent_binary(inventor, TERM_EQUAL + below(inventor, 3), operands, depth > 0);
  }
  return one_in(inventor, 4) ? make_term(TERM_NOT, &truth_sort, term, NULL) : term;
}

const struct term *invent_term(struct inventor *inventor, const struct sort *sort, int depth) {
  if (sort->key)
    return invent_combination(inventor, sort, depth);
  if (sort->shape == TRUTH)
    return invent_truth(inventor, depth);
  const struct term *term = NULL;
  if (depth > 0 && one_in(inventor, 2))
    term = sort->shape == NUMBER ? invent_number(inventor, depth) : invent_part(inventor, sort);
  if (!term && !one_in(inventor, 5))
    term = invent_name(inventor, sort);
  if (!term && sort->shape == PAIR) {
    const struct term *number = invent_term(inventor, &number_sort, 0);
    term = make_term(TERM_PAIR, sort, number, invent_term(inventor, &word_sort, 0));
  }
  return term ? term : invent_constant(inventor, sort);
}

const struct term *invent_safe_term(struct inventor *inventor, const struct sort *sort, int depth) {
  const bool before = inventor->must_not_fail;
  inventor->must_not_fail = true;
  const struct term *term = invent_term(inventor, sort, depth);
  inventor->must_not_fail = before;
  return term;
}
