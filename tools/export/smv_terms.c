/* Makes terms, and works out their intervals. */
#include "tools/export/smv_terms.h"

#include "monitor/lang/machine/arithmetic.h"

enum { MOST_FACTS = 32 };

static const struct interval truths = {0, 1};

term_id term_make(struct terms *terms, struct term term) {
  _Static_assert(sizeof term == 6 * sizeof(uint32_t) + sizeof term.range, "it has no padding");
  if (term.range.low == term.range.high)
    term = (struct term){TERM_CONSTANT, term.sort, .range = term.range};
  const term_id id = (terms->is_full ? interner_find : interner_put)(&terms->all, &term);
  terms->is_full |= id >= MOST_TERMS;
  return id < MOST_TERMS ? id : FALSITY;
}

term_id term_constant(struct terms *terms, enum sort sort, int64_t value) {
  return term_make(terms, (struct term){TERM_CONSTANT, sort, .range = {value, value}});
}

bool terms_reset(struct terms *terms) {
  interner_free(&terms->all);
  terms->all = (struct interner){sizeof(struct term), .record_size = sizeof(struct term)};
  (void)term_constant(terms, SORT_TRUTH, false);
  return term_constant(terms, SORT_TRUTH, true) == TRUTH;
}

void terms_free(struct terms *terms) {
  interner_free(&terms->all);
}

unsigned bits_for(struct interval range) {
  const uint64_t most = (uint64_t)MAX(range.high, ~range.low);
  const unsigned bits = most > 0 ? 64U - (unsigned)__builtin_clzll(most) : 0;
  return MAX(bits + (range.low < 0), 1U);
}

static term_id test(struct terms *terms, enum term_kind kind, term_id a, term_id b) {
  return term_make(terms, (struct term){kind, SORT_TRUTH, 0, {a, b}, truths});
}

term_id term_not(struct terms *terms, term_id a) {
  if (a <= TRUTH)
    return a == FALSITY ? TRUTH : FALSITY;
  const struct term term = term_at(terms, a);
  return term.kind == TERM_NOT ? term.operands[0] : test(terms, TERM_NOT, a, FALSITY);
}

static bool are_opposite(const struct terms *terms, term_id a, term_id b) {
  const struct term later = term_at(terms, MAX(a, b));
  return later.kind == TERM_NOT && later.operands[0] == MIN(a, b);
}

term_id term_and(struct terms *terms, term_id a, term_id b) {
  if (a == FALSITY || b == FALSITY || are_opposite(terms, a, b))
    return FALSITY;
  if (a == TRUTH || a == b)
    return b;
  return b == TRUTH ? a : test(terms, TERM_AND, a, b);
}

term_id term_or(struct terms *terms, term_id a, term_id b) {
  if (a == TRUTH || b == TRUTH || are_opposite(terms, a, b))
    return TRUTH;
  if (a == FALSITY || a == b)
    return b;
  const struct term x = term_at(terms, a);
  const struct term y = term_at(terms, b);
  if (x.kind == TERM_AND && y.kind == TERM_AND && x.operands[0] == y.operands[0] &&
      are_opposite(terms, x.operands[1], y.operands[1]))
    return x.operands[0];
  return b == FALSITY ? a : test(terms, TERM_OR, a, b);
}

term_id term_if(struct terms *terms, term_id condition, term_id yes, term_id no) {
  if (condition <= TRUTH || yes == no)
    return condition == TRUTH ? yes : no;
  if (yes == TRUTH)
    return term_or(terms, condition, no);
  if (no == FALSITY)
    return term_and(terms, condition, yes);
  const struct term a = term_at(terms, yes);
  const struct interval range = hull(a.range, term_at(terms, no).range);
  return term_make(terms, (struct term){TERM_IF, a.sort, 0, {condition, yes, no}, range});
}

static term_id equal(struct terms *terms, term_id a, term_id b) {
  const struct interval x = term_at(terms, a).range;
  const struct interval y = term_at(terms, b).range;
  if (x.high < y.low || y.high < x.low)
    return FALSITY;
  return a == b ? TRUTH : test(terms, TERM_EQUAL, a, b);
}

static term_id less(struct terms *terms, term_id a, term_id b) {
  const struct interval x = term_at(terms, a).range;
  const struct interval y = term_at(terms, b).range;
  if (x.low >= y.high)
    return FALSITY;
  return x.high < y.low ? TRUTH : test(terms, TERM_LESS, a, b);
}

term_id term_is(struct terms *terms, term_id a, int64_t value) {
  return equal(terms, a, term_constant(terms, term_at(terms, a).sort, value));
}

static struct interval result_at(enum operation operation, int64_t a, int64_t b) {
  (void)calculate_integer(operation, &a, b);
  return (struct interval){a, a};
}

static struct interval bitwise_range(enum operation operation, struct interval a,
                                     struct interval b) {
  if (operation == OPERATOR_BIT_AND && (a.low >= 0 || b.low >= 0))
    return (struct interval){0, MIN(a.low < 0 ? b.high : a.high, b.low < 0 ? a.high : b.high)};
  const struct interval both = hull(a, b);
  const int64_t size = INT64_C(1) << (bits_for(both) - (both.low < 0));
  return (struct interval){both.low < 0 ? -size : 0, size - 1};
}

static struct interval range_of(enum operation operation, struct interval a, struct interval b) {
  if (a.low == a.high && b.low == b.high)
    return result_at(operation, a.low, b.low);
  if (operation >= OPERATOR_BIT_AND)
    return bitwise_range(operation, a, b);
  if (operation == OPERATOR_REMAINDER) {
    const int64_t most = MAX(MAX(b.high, -b.low) - 1, 0);
    return (struct interval){MIN(MAX(a.low, -most), 0), MAX(MIN(a.high, most), 0)};
  }
  if (operation == OPERATOR_DIVIDE && b.low <= 0 && b.high >= 0)
    return b.low < 0 ? hull(a, (struct interval){-a.high, -a.low}) : hull(a, (struct interval){0});
  return hull(hull(result_at(operation, a.low, b.low), result_at(operation, a.low, b.high)),
              hull(result_at(operation, a.high, b.low), result_at(operation, a.high, b.high)));
}

static term_id work_out(struct terms *terms, enum operation operation, term_id a, term_id b) {
  const struct interval range =
      range_of(operation, term_at(terms, a).range, term_at(terms, b).range);
  return term_make(terms, (struct term){TERM_ARITHMETIC, SORT_NUMBER, operation, {a, b}, range});
}

/* Each distance is a case of its own, so that only shifts by constants are left. */
static term_id shift(struct terms *terms, enum operation operation, term_id a, term_id b) {
  const struct interval distances = term_at(terms, b).range;
  term_id result = FALSITY;
  for (int64_t distance = distances.low; distance <= distances.high; distance++) {
    const term_id shifted =
        work_out(terms, operation, a, term_constant(terms, SORT_NUMBER, distance));
    result =
        result == FALSITY ? shifted : term_if(terms, term_is(terms, b, distance), shifted, result);
  }
  return result;
}

term_id term_apply(struct terms *terms, enum operation operation, term_id a, term_id b) {
  const bool is_logical = term_at(terms, a).sort == SORT_TRUTH;
  switch (operation) {
  case OPERATOR_EQUAL:
    return equal(terms, a, b);
  case OPERATOR_UNEQUAL:
    return term_not(terms, equal(terms, a, b));
  case OPERATOR_LESS:
    return less(terms, a, b);
  case OPERATOR_AT_MOST:
    return term_not(terms, less(terms, b, a));
  case OPERATOR_GREATER:
    return less(terms, b, a);
  case OPERATOR_AT_LEAST:
    return term_not(terms, less(terms, a, b));
  case OPERATOR_SHIFT_LEFT:
  case OPERATOR_SHIFT_RIGHT:
    return shift(terms, operation, a, b);
  case OPERATOR_BIT_AND:
    return is_logical ? term_and(terms, a, b) : work_out(terms, operation, a, b);
  case OPERATOR_BIT_OR:
    return is_logical ? term_or(terms, a, b) : work_out(terms, operation, a, b);
  default:
    return is_logical ? term_not(terms, equal(terms, a, b)) : work_out(terms, operation, a, b);
  }
}

term_id term_wrap(struct terms *terms, term_id a, struct interval range) {
  struct term term = term_at(terms, a);
  if (term.range.low >= range.low && term.range.high <= range.high)
    return a;
  if (term.kind == TERM_CONSTANT) {
    const struct type type = {TYPE_RANGE, .low = range.low, .high = range.high};
    return term_constant(terms, SORT_NUMBER,
                         cast_number(&type, &type, (union word){term.range.low}).integer);
  }
  if (term.kind != TERM_ARITHMETIC)
    term = (struct term){TERM_WRAPPED, SORT_NUMBER, .operands = {a}};
  term.range = range;
  return term_make(terms, term);
}

static term_id origin_of(const struct terms *terms, term_id a) {
  const struct term term = term_at(terms, a);
  return term.kind == TERM_NARROWED ? term.operands[0] : a;
}

/* For a value that is compared with one in `other`, and stands on the left or the right. */
static struct interval compared(struct interval range, enum term_kind kind, bool holds,
                                bool is_left, struct interval other) {
  if (kind == TERM_EQUAL && holds)
    return (struct interval){MAX(range.low, other.low), MIN(range.high, other.high)};
  if (kind == TERM_EQUAL && other.low == other.high)
    return (struct interval){range.low + (range.low == other.low),
                             range.high - (range.high == other.low)};
  if (kind == TERM_LESS && is_left == holds)
    range.high = MIN(range.high, other.high - holds);
  else if (kind == TERM_LESS)
    range.low = MAX(range.low, other.low + holds);
  return range;
}

struct inference {
  term_id subject;
  struct interval range;
  unsigned facts_left;
};

static void infer(const struct terms *terms, struct inference *inference, term_id id, bool holds) {
  if (inference->facts_left == 0)
    return;
  inference->facts_left--;
  const struct term fact = term_at(terms, id);
  if (fact.kind == TERM_NOT) {
    infer(terms, inference, fact.operands[0], !holds);
  } else if (fact.kind == (holds ? TERM_AND : TERM_OR)) {
    infer(terms, inference, fact.operands[1], holds);
    infer(terms, inference, fact.operands[0], holds);
  } else if (fact.kind == TERM_EQUAL || fact.kind == TERM_LESS) {
    for (size_t side = 0; side < 2; side++)
      if (origin_of(terms, fact.operands[side]) == inference->subject)
        inference->range = compared(inference->range, fact.kind, holds, side == 0,
                                    term_at(terms, fact.operands[1 - side]).range);
  }
}

term_id term_given(struct terms *terms, term_id a, term_id fact) {
  const struct term term = term_at(terms, a);
  if (term.sort != SORT_NUMBER)
    return a;
  struct inference inference = {origin_of(terms, a), term.range, MOST_FACTS};
  infer(terms, &inference, fact, true);
  const struct interval range = inference.range;
  if (range.low > range.high || (range.low == term.range.low && range.high == term.range.high))
    return a;
  return term_make(terms, (struct term){TERM_NARROWED, SORT_NUMBER, 0, {inference.subject}, range});
}
