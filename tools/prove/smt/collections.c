/* Collections of any size, as functions from keys. A change wraps the function in a choice, and a
 * read fills its holes, so Z3 meets no arrays. What ties a size to the members is stated for each
 * key that is read. */
#include "tools/prove/smt/theory.h"

static term plus(struct smt *smt, term a, int64_t number) {
  return smt_calculate(smt, number < 0 ? SMT_SUBTRACT : SMT_ADD, a,
                       smt_number(smt, number < 0 ? -number : number));
}

static term is_some(struct smt *smt, term count) {
  return smt_not(smt, smt_is(smt, count, 0));
}

static struct symbolic *resized(struct theory *theory, symbolic collection, term size) {
  struct symbolic *copy = new_symbolic(theory, size, collection->count);
  memcpy(copy->parts, collection->parts, copy->count * sizeof(symbolic));
  return copy;
}

symbolic part_at(struct theory *theory, symbolic collection, size_t part, symbolic key) {
  term_array words = {0};
  flatten(theory, key, &words);
  return symbolic_fill(theory, collection->parts[part],
                       (struct filling){words.items, words.count, 0});
}

symbolic with_part_at(struct theory *theory, symbolic collection, size_t part, symbolic key,
                      symbolic value) {
  struct smt *smt = &theory->smt;
  term_array words = {0};
  term is_key = YES;
  flatten(theory, key, &words);
  for (size_t i = 0; i < words.count; i++)
    is_key = smt_and(smt, is_key, smt_equal(smt, smt_hole(smt, i), words.items[i]));
  struct symbolic *changed = resized(theory, collection, collection->term);
  changed->parts[part] = symbolic_if(
      theory, is_key, symbolic_fill(theory, value, (struct filling){.shift = words.count}),
      collection->parts[part]);
  return changed;
}

term copies_of(struct theory *theory, const struct type *type, symbolic collection,
               symbolic member) {
  const term copies = part_at(theory, collection, PART_COPIES, member)->term;
  if (theory->context.variable_count == 0) {
    take_as_given(theory, smt_at_most(&theory->smt, copies, collection->term));
    SMT_PUSH(&theory->smt, &theory->turn->keys,
             (struct exhibit){.type = member_type(type), .value = member});
  }
  return copies;
}

static term any_word(struct smt *smt, size_t number) {
  (void)number;
  return smt_any(smt, "member", UNBOUNDED);
}

/* Some member, unless there is none. */
static symbolic pick_member(struct theory *theory, const struct type *type, symbolic collection) {
  struct smt *smt = &theory->smt;
  const symbolic member = key_made_of(theory, member_type(type), any_word, &(size_t){0});
  take_as_given(theory, smt_implies(smt, is_some(smt, collection->term),
                                    is_some(smt, copies_of(theory, type, collection, member))));
  return member;
}

/* An unknown would be the same for all values of the bound variables. */
static void forbid_quantifier(struct theory *theory) {
  if (theory->context.variable_count > 0)
    smt_abandon(&theory->smt, "this is not supported inside a quantifier");
}

term size_of(struct theory *theory, const struct type *type, symbolic collection) {
  if (!is_indexed(type) && theory->context.variable_count == 0 &&
      collection->term->kind != SMT_CONSTANT)
    (void)pick_member(theory, type, collection);
  return collection->term;
}

/* Whether `test` holds of all indexes below `end`. */
typedef term index_test(struct theory *theory, const struct type *item, symbolic a, symbolic b,
                        symbolic index);

static term holds_below(struct theory *theory, term end, index_test *test, const struct type *type,
                        symbolic a, symbolic b) {
  struct smt *smt = &theory->smt;
  const size_t first = theory->context.variable_count;
  const bool is_spelled = end->range.high <= FEW_MEMBERS;
  term holds = YES;
  for (int64_t i = 0; i < (is_spelled ? end->range.high : 1); i++) {
    const term index =
        is_spelled ? smt_number(smt, i) : smt_variable(smt, theory->context.variable_count++);
    const term is_inside =
        smt_and(smt, smt_within(smt, index, NATURALS), smt_less(smt, index, end));
    holds = smt_and(
        smt, holds,
        smt_implies(smt, is_inside, test(theory, item_type(type), a, b, scalar(theory, index))));
  }
  theory->context.variable_count = first;
  return smt_forall(smt, first, holds);
}

static term differs_from(struct theory *theory, const struct type *item, symbolic sequence,
                         symbolic member, symbolic index) {
  return smt_not(
      &theory->smt,
      symbolic_equal(theory, item, part_at(theory, sequence, PART_ITEMS, index), member));
}

static term agree_at(struct theory *theory, const struct type *item, symbolic a, symbolic b,
                     symbolic index) {
  return symbolic_equal(theory, item, part_at(theory, a, PART_ITEMS, index),
                        part_at(theory, b, PART_ITEMS, index));
}

term has_member(struct theory *theory, const struct type *type, symbolic collection,
                symbolic member) {
  if (!is_indexed(type))
    return is_some(&theory->smt, copies_of(theory, type, collection, member));
  return smt_not(&theory->smt,
                 holds_below(theory, collection->term, differs_from, type, collection, member));
}

term collections_equal(struct theory *theory, const struct type *type, symbolic a, symbolic b) {
  struct smt *smt = &theory->smt;
  const term have_one_size = smt_equal(smt, size_of(theory, type, a), size_of(theory, type, b));
  if (have_one_size == NO || a->term->range.high == 0 || b->term->range.high == 0)
    return have_one_size;
  if (is_indexed(type))
    return smt_and(smt, have_one_size,
                   holds_below(theory,
                               a->term->range.high < b->term->range.high ? a->term : b->term,
                               agree_at, type, a, b));
  const size_t first = theory->context.variable_count;
  const symbolic key =
      key_made_of(theory, member_type(type), smt_variable, &theory->context.variable_count);
  const term copies = copies_of(theory, type, a, key);
  term agree = smt_equal(smt, copies, copies_of(theory, type, b, key));
  if (type->key)
    agree = smt_and(
        smt, agree,
        smt_implies(smt, is_some(smt, copies),
                    symbolic_equal(theory, type->element, part_at(theory, a, PART_VALUES, key),
                                   part_at(theory, b, PART_VALUES, key))));
  theory->context.variable_count = first;
  return smt_and(smt, have_one_size, smt_forall(smt, first, agree));
}

symbolic with_member(struct theory *theory, const struct type *type, symbolic collection,
                     symbolic member) {
  struct smt *smt = &theory->smt;
  const term size = collection->term;
  if (is_indexed(type))
    return with_part_at(theory, resized(theory, collection, plus(smt, size, 1)), PART_ITEMS,
                        scalar(theory, size), member);
  const term copies = copies_of(theory, type, collection, member);
  const bool is_bag = type->kind == TYPE_BAG;
  const term added = smt_count(smt, is_bag ? YES : smt_is(smt, copies, 0));
  return with_part_at(theory, resized(theory, collection, smt_calculate(smt, SMT_ADD, size, added)),
                      PART_COPIES, member,
                      scalar(theory, is_bag ? plus(smt, copies, 1) : smt_number(smt, 1)));
}

/* Where it first is, if it is there. */
static term position_of(struct theory *theory, const struct type *type, symbolic sequence,
                        symbolic member, term is_there) {
  struct smt *smt = &theory->smt;
  forbid_quantifier(theory);
  const term position = smt_any(smt, "position", NATURALS);
  const term is_at = smt_and(smt, smt_less(smt, position, sequence->term),
                             smt_not(smt, differs_from(theory, type->element, sequence, member,
                                                       scalar(theory, position))));
  const term is_first = holds_below(theory, position, differs_from, type, sequence, member);
  take_as_given(theory, smt_implies(smt, is_there, smt_and(smt, is_at, is_first)));
  return position;
}

static symbolic without_item(struct theory *theory, const struct type *type, symbolic sequence,
                             symbolic member) {
  struct smt *smt = &theory->smt;
  const term is_there =
      member ? has_member(theory, type, sequence, member) : is_some(smt, sequence->term);
  const term hole = smt_hole(smt, 0);
  const term stays =
      member ? smt_less(smt, hole, position_of(theory, type, sequence, member, is_there)) : NO;
  const term source = smt_if(smt, stays, hole, plus(smt, hole, 1));
  struct symbolic *shorter = resized(theory, sequence, plus(smt, sequence->term, -1));
  shorter->parts[PART_ITEMS] =
      symbolic_fill(theory, sequence->parts[PART_ITEMS], (struct filling){&source, 1, 1});
  return symbolic_if(theory, is_there, shorter, sequence);
}

symbolic without_member(struct theory *theory, const struct type *type, symbolic collection,
                        symbolic member) {
  struct smt *smt = &theory->smt;
  if (is_indexed(type))
    return without_item(theory, type, collection, member);
  const term copies = copies_of(theory, type, collection, member);
  const term taken = smt_count(smt, is_some(smt, copies));
  const term left =
      type->kind == TYPE_BAG ? smt_calculate(smt, SMT_SUBTRACT, copies, taken) : smt_number(smt, 0);
  return with_part_at(
      theory,
      resized(theory, collection, smt_calculate(smt, SMT_SUBTRACT, collection->term, taken)),
      PART_COPIES, member, scalar(theory, left));
}

/* A set or a bag. It has no values, even if it is made from a map. */
static symbolic with_copies(struct theory *theory, term size, term copies) {
  struct symbolic *collection = new_symbolic(theory, size, 1);
  collection->parts[PART_COPIES] = scalar(theory, copies);
  return collection;
}

/* All three sizes follow from that of the intersection, of which only bounds are known. */
symbolic combination(struct theory *theory, const struct type *type, enum operation operation,
                     symbolic a, symbolic b) {
  struct smt *smt = &theory->smt;
  forbid_quantifier(theory);
  const term own = a->parts[PART_COPIES]->term;
  const term other = b->parts[PART_COPIES]->term;
  const term has_fewer = smt_at_most(smt, own, other);
  const symbolic common =
      with_copies(theory, smt_any(smt, "common", NATURALS), smt_if(smt, has_fewer, own, other));
  const term shared = size_of(theory, type, common);
  take_as_given(theory,
                smt_and(smt, smt_at_most(smt, shared, a->term), smt_at_most(smt, shared, b->term)));
  if (operation == OPERATOR_BIT_AND)
    return common;
  const term only_own = smt_calculate(smt, SMT_SUBTRACT, a->term, shared);
  if (operation == OPERATOR_BIT_OR)
    return with_copies(theory, smt_calculate(smt, SMT_ADD, only_own, b->term),
                       smt_if(smt, has_fewer, other, own));
  return with_copies(
      theory, only_own,
      smt_if(smt, has_fewer, smt_number(smt, 0), smt_calculate(smt, SMT_SUBTRACT, own, other)));
}

struct tour tour_of(struct theory *theory, const struct type *type, symbolic collection) {
  return (struct tour){
      type, collection, smt_number(&theory->smt, 0), collection->term, theory->smt.place, 0};
}

bool is_short(struct theory *theory, const struct tour *tour) {
  return smt_calculate(&theory->smt, SMT_SUBTRACT, tour->end, tour->next)->range.high <=
         FEW_MEMBERS;
}

/* The order of a set, a bag or a map is taken to be any. */
term tour_next(struct theory *theory, struct tour *tour, symbolic *member) {
  struct smt *smt = &theory->smt;
  const term has_more = smt_less(smt, tour->next, tour->end);
  spend_fuel(theory);
  if (has_more == NO)
    return NO;
  if (has_more != YES && !is_short(theory, tour) && tour->uncertain_count++ == theory->unrolling) {
    demand_end(theory, has_more, tour->span);
    return NO;
  }
  *member = scalar(theory, tour->next);
  tour->next = plus(smt, tour->next, 1);
  if (tour->type && is_indexed(tour->type)) {
    *member = part_at(theory, tour->rest, PART_ITEMS, *member);
  } else if (tour->type) {
    forbid_quantifier(theory);
    *member = pick_member(theory, tour->type, tour->rest);
    tour->rest = without_member(theory, tour->type, tour->rest, *member);
  }
  return has_more;
}

term tour_any(struct theory *theory, const struct tour *tour, symbolic *member) {
  struct smt *smt = &theory->smt;
  size_t *next = &theory->context.variable_count;
  if (tour->type && !is_indexed(tour->type)) {
    *member = key_made_of(theory, member_type(tour->type), smt_variable, next);
    return has_member(theory, tour->type, tour->rest, *member);
  }
  const term index = smt_variable(smt, (*next)++);
  *member = scalar(theory, index);
  if (tour->type)
    *member = part_at(theory, tour->rest, PART_ITEMS, *member);
  return smt_and(smt, smt_at_most(smt, tour->next, index), smt_less(smt, index, tour->end));
}
