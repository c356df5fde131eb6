/* Turns a handler's guards into a formula over comparisons. */
#include "tools/lint/formula.h"

#include "monitor/lang/values/collection.h"

struct translation {
  struct linter *linter;
  const struct handler *handler;
};

static const struct formula truth = {.kind = FORMULA_TRUE};

static uint64_t hash_variable(const struct handler *handler, const struct variable *variable) {
  const binding_array *bindings = &handler->routine.bindings;
  for (size_t i = 0; i < bindings->count; i++)
    if (bindings->items[i].variable == variable)
      return mix_hash(mix_hash(0, bindings->items[i].origin), bindings->items[i].offset);
  /* The others in a frame are quantifiers', which are known by their interned names. */
  return variable->address.area == AREA_FRAME ? (uintptr_t)variable->name : (uintptr_t)variable;
}

/* Takes NULL too. */
static uint64_t hash_term(const struct handler *handler, const struct expression *term) {
  if (!term)
    return 0;
  term = as_written(term);
  uint64_t hash = mix_hash(mix_hash(0, term->kind), term->operation);
  if (term->kind == EXPRESSION_VARIABLE)
    return mix_hash(hash, hash_variable(handler, term->variable));
  if (term->kind == EXPRESSION_CONSTANT)
    return mix_hash(hash, vd__value_hash(term->type, term->constant));
  hash = mix_hash(hash, term->field ? term->field->first_word : 0);
  hash =
      mix_hash(hash, term->function ? (uintptr_t)term->function : hash_term(handler, term->left));
  hash = mix_hash(hash, hash_term(handler, term->right));
  hash = mix_hash(hash, hash_term(handler, term->condition));
  for (size_t i = 0; i < term->items.count; i++)
    hash = mix_hash(hash, hash_term(handler, term->items.items[i]));
  return hash;
}

static const struct formula *negation(struct linter *linter, const struct formula *formula) {
  return LINT_NEW(linter, struct formula, .kind = FORMULA_NOT, .left = formula);
}

static const struct formula *both(struct linter *linter, const struct formula *left,
                                  const struct formula *right) {
  return LINT_NEW(linter, struct formula, .kind = FORMULA_AND, .left = left, .right = right);
}

static const struct formula *either(struct linter *linter, const struct formula *left,
                                    const struct formula *right) {
  return negation(linter, both(linter, negation(linter, left), negation(linter, right)));
}

static bool is_call(const struct expression *term) {
  return term->kind == EXPRESSION_CALL || term->kind == EXPRESSION_TEXT_TEST;
}

/* What it says of a string that the subject equals the value. */
static struct text_claim claim_of(const struct handler *handler, const struct expression *subject,
                                  const union word *value) {
  if (is_text(subject->type))
    return (struct text_claim){OPERATOR_EQUAL, hash_term(handler, subject), value->string};
  if (subject->kind != EXPRESSION_TEXT_TEST || !value->integer ||
      subject->right->kind != EXPRESSION_CONSTANT)
    return (struct text_claim){.operation = OPERATOR_NONE};
  return (struct text_claim){subject->operation, hash_term(handler, subject->left),
                             subject->right->constant->string};
}

static const struct formula *compare_with_constant(const struct translation *translation,
                                                   const struct expression *subject,
                                                   unsigned orders, const struct type *type,
                                                   const union word *value) {
  subject = as_written(subject);
  struct atom atom = {.subject = hash_term(translation->handler, subject),
                      .object = vd__value_hash(type, value),
                      .orders = orders,
                      .object_kind = OBJECT_OTHER_CONSTANT,
                      .type = subject->type,
                      .claim = claim_of(translation->handler, subject, value)};
  atom.is_obscure = is_call(subject) && atom.claim.operation == OPERATOR_NONE;
  if (is_number(type) || type->kind == TYPE_BOOL || type->kind == TYPE_ENUM) {
    atom.object_kind = OBJECT_NUMBER;
    atom.number = type->kind == TYPE_FLOAT ? (long double)value->real : (long double)value->integer;
  }
  return LINT_NEW(translation->linter, struct formula, .kind = FORMULA_ATOM, .atom = atom);
}

/* The compiler writes `-1.5` as `0 - 1.5`. */
static bool is_negated_float(const struct expression *term) {
  return term->kind == EXPRESSION_ARITHMETIC && term->operation == OPERATOR_SUBTRACT &&
         term->type->kind == TYPE_FLOAT && term->left->kind == EXPRESSION_CONSTANT &&
         term->right->kind == EXPRESSION_CONSTANT;
}

static bool is_constant(const struct expression *term) {
  return term->kind == EXPRESSION_CONSTANT || is_negated_float(term);
}

static const struct formula *compare(const struct translation *translation,
                                     const struct expression *left, unsigned orders,
                                     const struct expression *right) {
  left = as_written(left);
  right = as_written(right);
  if (is_negated_float(right)) {
    const union word value = real_word(right->left->constant->real - right->right->constant->real);
    return compare_with_constant(translation, left, orders, right->type, &value);
  }
  if (is_constant(right))
    return compare_with_constant(translation, left, orders, right->type, right->constant);
  const uint64_t subject = hash_term(translation->handler, left);
  const uint64_t object = hash_term(translation->handler, right);
  if (is_constant(left))
    return compare(translation, right, reversed(orders), left);
  const struct atom atom = {.subject = MIN(subject, object),
                            .object = MAX(subject, object),
                            .orders = subject <= object ? orders : reversed(orders),
                            .type = left->type,
                            .is_obscure = is_call(left) || is_call(right)};
  return LINT_NEW(translation->linter, struct formula, .kind = FORMULA_ATOM, .atom = atom);
}

/* NULL unless the domain is written out. */
static const struct formula *translate_membership(const struct translation *translation,
                                                  const struct expression *test) {
  struct linter *linter = translation->linter;
  const struct expression *domain = test->right;
  if (domain->kind == EXPRESSION_INTERVAL)
    return both(linter, compare(translation, test->left, ORDER_GREATER | ORDER_EQUAL, domain->left),
                compare(translation, test->left, ORDER_LESS | ORDER_EQUAL, domain->right));
  if (domain->kind != EXPRESSION_COLLECTION && domain->kind != EXPRESSION_CONSTANT)
    return NULL;
  const struct formula *any = negation(linter, &truth);
  for (size_t i = 0; i < domain->items.count; i++)
    any =
        either(linter, compare(translation, test->left, ORDER_EQUAL, domain->items.items[i]), any);
  struct member_walk walk = {.collection = domain->constant ? domain->constant->collection : NULL};
  for (const union word *member; walk.collection && (member = next_member(&walk));) {
    if (!take_step(linter))
      return NULL;
    const struct type *type = member_type(domain->type);
    any = either(linter, compare_with_constant(translation, test->left, ORDER_EQUAL, type, member),
                 any);
  }
  return any;
}

static const struct formula *translate(const struct translation *translation,
                                       const struct expression *condition) {
  static const unsigned orders[] = {
      [OPERATOR_EQUAL] = ORDER_EQUAL,     [OPERATOR_UNEQUAL] = ORDER_LESS | ORDER_GREATER,
      [OPERATOR_LESS] = ORDER_LESS,       [OPERATOR_AT_MOST] = ORDER_LESS | ORDER_EQUAL,
      [OPERATOR_GREATER] = ORDER_GREATER, [OPERATOR_AT_LEAST] = ORDER_GREATER | ORDER_EQUAL,
  };
  struct linter *linter = translation->linter;
  const struct formula *formula = NULL;
  switch (condition->kind) {
  case EXPRESSION_NOT:
    return negation(linter, translate(translation, condition->left));
  case EXPRESSION_AND:
  case EXPRESSION_OR:
    formula = translate(translation, condition->left);
    return (condition->kind == EXPRESSION_AND ? both : either)(
        linter, formula, translate(translation, condition->right));
  case EXPRESSION_COMPARISON:
  case EXPRESSION_DEEP_COMPARISON:
    return compare(translation, condition->left, orders[condition->operation], condition->right);
  case EXPRESSION_IN:
    formula = translate_membership(translation, condition);
    break;
  default:
    /* A named constant is a switch that someone may throw, so it stays an unknown. */
    if (condition->kind == EXPRESSION_CONSTANT && !condition->name)
      return condition->constant->integer ? &truth : negation(linter, &truth);
  }
  return formula ? formula
                 : compare_with_constant(translation, condition, ORDER_EQUAL, condition->type,
                                         &(union word){.integer = 1});
}

const struct formula *formula_of(struct linter *linter, const struct handler *handler) {
  const struct translation translation = {linter, handler};
  const struct formula *all = &truth;
  for (size_t i = handler->guards.count; i-- > 0;)
    all = both(linter, translate(&translation, handler->guards.items[i]), all);
  return all;
}
