/* Makes terms: shares them, folds them, and works out their intervals. */
#include "tools/prove/smt/terms.h"

#include "monitor/lang/values/value.h"

/* What fills and prints a term recurses on its depth. */
enum { DEEPEST_TERM = 5000 };

const struct smt_term smt_truths[2] = {{.is_truth = true},
                                       {.number = 1, .is_truth = true, .range = {1, 1}}};

static bool are_alike(term a, term b) {
  bool are = a->kind == b->kind && a->number == b->number && a->unknown == b->unknown;
  for (size_t i = 0; are && i < a->count; i++)
    are = a->operands[i] == b->operands[i];
  return are;
}

static bool is_bounded(struct extent range) {
  return range.low != INT64_MIN && range.high != INT64_MAX;
}

static bool is_finite(term whole) {
  if (whole->kind == SMT_CONSTANT || is_bounded(whole->range))
    return true;
  const bool is_closed =
      whole->kind == SMT_IF || (whole->kind >= SMT_ADD && whole->kind <= SMT_MULTIPLY);
  return is_closed && whole->operands[whole->count - 2]->is_finite &&
         whole->operands[whole->count - 1]->is_finite;
}

static term share(struct smt *smt, struct smt_term draft) {
  uint64_t hash = mix_hash(mix_hash(draft.kind, (uint64_t)draft.number), (uintptr_t)draft.unknown);
  for (size_t i = 0; i < draft.count; i++)
    hash = mix_hash(hash, (uintptr_t)draft.operands[i]);
  draft.next_alike = table_get(&smt->shared, hash | 1);
  for (term other = draft.next_alike; other; other = other->next_alike)
    if (are_alike(other, &draft))
      return other;
  term *operands = SMT_NEW(smt, term, draft.count);
  for (size_t i = 0; i < draft.count; i++) {
    operands[i] = draft.operands[i];
    draft.has_holes |= operands[i]->has_holes;
    draft.has_quantifier |= operands[i]->has_quantifier;
    draft.variables |= operands[i]->variables;
    draft.depth = MAX(draft.depth, operands[i]->depth + 1);
  }
  if (draft.depth > DEEPEST_TERM)
    smt_abandon(smt, "the conditions are too large");
  if (draft.kind == SMT_FORALL)
    draft.variables &= ~(uint32_t)draft.number;
  draft.operands = operands;
  draft.is_finite = is_finite(&draft);
  struct smt_term *made = SMT_NEW(smt, struct smt_term, 1);
  *made = draft;
  smt_need(smt, vd__table_put(&smt->shared, hash | 1, made));
  return made;
}

static term relate(struct smt *smt, enum smt_kind kind, term a, term b) {
  return share(smt, (struct smt_term){kind, .count = b ? 2 : 1, .operands = (term[]){a, b},
                                      .is_truth = true});
}

term smt_apply(struct smt *smt, const struct unknown *unknown, const term *arguments) {
  return share(smt, (struct smt_term){SMT_UNKNOWN, 0, unknown, unknown->arity, arguments,
                                      unknown->is_truth, .range = unknown->range});
}

term smt_number(struct smt *smt, int64_t number) {
  return share(smt, (struct smt_term){SMT_CONSTANT, number, .range = {number, number}});
}

term smt_hole(struct smt *smt, size_t number) {
  return share(smt,
               (struct smt_term){SMT_HOLE, (int64_t)number, .has_holes = true, .range = UNBOUNDED});
}

term smt_variable(struct smt *smt, size_t number) {
  if (number >= MOST_BOUND_VARIABLES)
    smt_abandon(smt, "quantifiers are nested too deeply");
  return share(smt, (struct smt_term){SMT_VARIABLE, (int64_t)number,
                                      .variables = UINT32_C(1) << number, .range = UNBOUNDED});
}

term smt_not(struct smt *smt, term a) {
  if (a->kind == SMT_CONSTANT)
    return a == YES ? NO : YES;
  return a->kind == SMT_NOT ? a->operands[0] : relate(smt, SMT_NOT, a, NULL);
}

static bool are_opposite(term a, term b) {
  return (a->kind == SMT_NOT && a->operands[0] == b) || (b->kind == SMT_NOT && b->operands[0] == a);
}

static term connect(struct smt *smt, enum smt_kind kind, term a, term b) {
  const term decisive = kind == SMT_AND ? NO : YES;
  const term last = a->kind == kind ? a->operands[1] : a;
  if (a == decisive || b == decisive || are_opposite(a, b) || are_opposite(last, b))
    return decisive;
  if (b->kind == SMT_CONSTANT || a == b || last == b)
    return a;
  return a->kind == SMT_CONSTANT ? b : relate(smt, kind, a, b);
}

term smt_and(struct smt *smt, term a, term b) {
  return connect(smt, SMT_AND, a, b);
}

/* Where two branches meet, the guard is again what it was before them. */
term smt_or(struct smt *smt, term a, term b) {
  if (a->kind == SMT_AND && b->kind == SMT_AND && a->operands[0] == b->operands[0] &&
      are_opposite(a->operands[1], b->operands[1]))
    return a->operands[0];
  return connect(smt, SMT_OR, a, b);
}

term smt_implies(struct smt *smt, term a, term b) {
  return smt_or(smt, smt_not(smt, a), b);
}

term smt_if(struct smt *smt, term condition, term yes, term no) {
  if (condition->kind == SMT_NOT)
    return smt_if(smt, condition->operands[0], no, yes);
  yes = yes->kind == SMT_IF && yes->operands[0] == condition ? yes->operands[1] : yes;
  no = no->kind == SMT_IF && no->operands[0] == condition ? no->operands[2] : no;
  if (condition->kind == SMT_CONSTANT || yes == no)
    return condition == NO ? no : yes;
  if (yes == YES || yes == NO)
    return yes == YES ? smt_or(smt, condition, no) : smt_and(smt, smt_not(smt, condition), no);
  if (no == YES || no == NO)
    return no == YES ? smt_implies(smt, condition, yes) : smt_and(smt, condition, yes);
  return share(smt, (struct smt_term){SMT_IF, .count = 3, .operands = (term[]){condition, yes, no},
                                      .is_truth = yes->is_truth,
                                      .range = {MIN(yes->range.low, no->range.low),
                                                MAX(yes->range.high, no->range.high)}});
}

static bool is_choice_of_constants(term a) {
  return a->kind == SMT_IF && a->operands[1]->kind == SMT_CONSTANT &&
         a->operands[2]->kind == SMT_CONSTANT;
}

term smt_equal(struct smt *smt, term a, term b) {
  if (a == b)
    return YES;
  if (a->kind == SMT_CONSTANT && b->kind != SMT_CONSTANT)
    return smt_equal(smt, b, a);
  if (a->is_truth)
    return b->kind == SMT_CONSTANT ? smt_if(smt, a, b, smt_not(smt, b))
                                   : relate(smt, SMT_EQUAL, a, b);
  if (a->range.high < b->range.low || b->range.high < a->range.low)
    return NO;
  if (b->kind == SMT_CONSTANT && is_choice_of_constants(a))
    return smt_if(smt, a->operands[0], smt_equal(smt, a->operands[1], b),
                  smt_equal(smt, a->operands[2], b));
  return relate(smt, SMT_EQUAL, a, b);
}

term smt_is(struct smt *smt, term a, int64_t number) {
  return smt_equal(smt, a, smt_number(smt, number));
}

term smt_at_most(struct smt *smt, term a, term b) {
  if (a == b ||
      (a->range.high <= b->range.low && a->range.high != INT64_MAX && b->range.low != INT64_MIN))
    return YES;
  return b->range.high < a->range.low ? NO : relate(smt, SMT_AT_MOST, a, b);
}

term smt_less(struct smt *smt, term a, term b) {
  return smt_not(smt, smt_at_most(smt, b, a));
}

term smt_within(struct smt *smt, term a, struct extent range) {
  const term is_above =
      range.low == INT64_MIN ? YES : smt_at_most(smt, smt_number(smt, range.low), a);
  return smt_and(smt, is_above,
                 range.high == INT64_MAX ? YES : smt_at_most(smt, a, smt_number(smt, range.high)));
}

term smt_count(struct smt *smt, term truth) {
  return smt_if(smt, truth, smt_number(smt, 1), smt_number(smt, 0));
}

static int64_t saturate(__int128_t number) {
  return number < INT64_MIN ? INT64_MIN : number > INT64_MAX ? INT64_MAX : (int64_t)number;
}

static struct extent range_of_sum(struct extent a, struct extent b) {
  return (struct extent){
      a.low == INT64_MIN || b.low == INT64_MIN ? INT64_MIN : saturate((__int128_t)a.low + b.low),
      a.high == INT64_MAX || b.high == INT64_MAX ? INT64_MAX
                                                 : saturate((__int128_t)a.high + b.high)};
}

static struct extent negated(struct extent a) {
  return (struct extent){a.high == INT64_MAX ? INT64_MIN : saturate(-(__int128_t)a.high),
                         saturate(-(__int128_t)a.low)};
}

static struct extent range_of_product(struct extent a, struct extent b) {
  if (!is_bounded(a) || !is_bounded(b))
    return UNBOUNDED;
  struct extent range = {INT64_MAX, INT64_MIN};
  for (unsigned corner = 0; corner < 4; corner++) {
    const int64_t product =
        saturate((__int128_t)(corner & 1 ? a.low : a.high) * (corner & 2 ? b.low : b.high));
    range = (struct extent){MIN(range.low, product), MAX(range.high, product)};
  }
  return range;
}

static int64_t floor_of(int64_t dividend, int64_t positive_divisor) {
  return dividend / positive_divisor - (dividend % positive_divisor < 0);
}

/* An interval holds on every path, so a divisor that may be 0 leaves none. */
static struct extent range_of_division(enum smt_kind kind, struct extent a, struct extent b) {
  if (b.low <= 0 || !is_bounded(b))
    return UNBOUNDED;
  if (kind == SMT_MODULO && is_bounded(a) && a.low == a.high && b.low == b.high) {
    const int64_t rest = a.low % b.low + (a.low % b.low < 0 ? b.low : 0);
    return (struct extent){rest, rest};
  }
  if (kind == SMT_MODULO)
    return (struct extent){0, b.high - 1};
  return is_bounded(a) ? (struct extent){floor_of(a.low, a.low < 0 ? b.low : b.high),
                                         floor_of(a.high, a.high < 0 ? b.high : b.low)}
                       : UNBOUNDED;
}

term smt_calculate(struct smt *smt, enum smt_kind kind, term a, term b) {
  const struct extent range = kind == SMT_ADD        ? range_of_sum(a->range, b->range)
                              : kind == SMT_SUBTRACT ? range_of_sum(a->range, negated(b->range))
                              : kind == SMT_MULTIPLY ? range_of_product(a->range, b->range)
                                                     : range_of_division(kind, a->range, b->range);
  if (is_bounded(range) && range.low == range.high)
    return smt_number(smt, range.low);
  const term neutral = smt_number(smt, kind >= SMT_MULTIPLY);
  if (b == neutral && kind != SMT_MODULO)
    return a;
  if (a == neutral && (kind == SMT_ADD || kind == SMT_MULTIPLY))
    return b;
  if (kind == SMT_SUBTRACT && a->kind == SMT_ADD && a->operands[1] == b)
    return a->operands[0];
  return share(smt,
               (struct smt_term){kind, .count = 2, .operands = (term[]){a, b}, .range = range});
}

term smt_wrap(struct smt *smt, term a, struct extent range) {
  const term fits = smt_within(smt, a, range);
  if (fits == YES)
    return a;
  const term low = smt_number(smt, range.low);
  const term above = smt_calculate(smt, SMT_MODULO, smt_calculate(smt, SMT_SUBTRACT, a, low),
                                   smt_number(smt, range.high - range.low + 1));
  const term wrapped = smt_calculate(smt, SMT_ADD, above, low);
  return fits == NO ? wrapped
                    : share(smt, (struct smt_term){SMT_IF, .count = 3,
                                                   .operands = (term[]){fits, a, wrapped},
                                                   .range = range});
}

term smt_forall(struct smt *smt, size_t first, term body) {
  const uint32_t bound = (uint32_t)((uint64_t)body->variables >> first << first);
  return bound == 0 ? body
                    : share(smt, (struct smt_term){SMT_FORALL, bound, .count = 1, .operands = &body,
                                                   .is_truth = true, .has_quantifier = true});
}

/* No quantifier has a hole in it. */
static term remake(struct smt *smt, term pattern, const term *operands) {
  switch (pattern->kind) {
  case SMT_UNKNOWN:
    return smt_apply(smt, pattern->unknown, operands);
  case SMT_NOT:
    return smt_not(smt, operands[0]);
  case SMT_AND:
  case SMT_OR:
    return connect(smt, pattern->kind, operands[0], operands[1]);
  case SMT_IF:
    return smt_if(smt, operands[0], operands[1], operands[2]);
  case SMT_EQUAL:
    return smt_equal(smt, operands[0], operands[1]);
  case SMT_AT_MOST:
    return smt_at_most(smt, operands[0], operands[1]);
  default:
    return smt_calculate(smt, pattern->kind, operands[0], operands[1]);
  }
}

static term fill(struct smt *smt, term pattern, const struct filling *filling) {
  if (!pattern->has_holes)
    return pattern;
  const size_t number = (size_t)pattern->number;
  if (pattern->kind == SMT_HOLE)
    return number < filling->count ? filling->keys[number]
                                   : smt_hole(smt, number - filling->count + filling->shift);
  term filled = table_get(&smt->substituted, (uintptr_t)pattern);
  if (filled)
    return filled;
  const term condition = pattern->kind == SMT_IF ? fill(smt, pattern->operands[0], filling) : NULL;
  if (condition == YES || condition == NO) {
    filled = fill(smt, pattern->operands[condition == YES ? 1 : 2], filling);
  } else {
    term *operands = SMT_NEW(smt, term, pattern->count);
    for (size_t i = 0; i < pattern->count; i++)
      operands[i] = fill(smt, pattern->operands[i], filling);
    filled = remake(smt, pattern, operands);
  }
  smt_need(smt, vd__table_put_number(&smt->substituted, (uintptr_t)pattern, (uintptr_t)filled));
  return filled;
}

term smt_fill(struct smt *smt, term pattern, struct filling filling) {
  const term filled = fill(smt, pattern, &filling);
  vd__table_free(&smt->substituted);
  return filled;
}
