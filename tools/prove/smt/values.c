/* Values that are made of terms: constants, unknown ones, and what works alike on all. */
#include "tools/prove/smt/theory.h"

#include "monitor/lang/values/collection.h"

struct symbolic *new_symbolic(struct theory *theory, term word, size_t part_count) {
  struct symbolic *value =
      smt_allocate(&theory->smt, sizeof *value + part_count * sizeof(symbolic));
  value->term = word;
  value->count = part_count;
  return value;
}

symbolic scalar(struct theory *theory, term word) {
  return new_symbolic(theory, word, 0);
}

static term number_literal(struct theory *theory, const char *spelling) {
  size_t number = 0;
  while (number < theory->literals.count && strcmp(theory->literals.items[number], spelling) != 0)
    number++;
  if (number == theory->literals.count)
    SMT_PUSH(&theory->smt, &theory->literals, spelling);
  return smt_number(&theory->smt, (int64_t)number);
}

static term scalar_constant(struct theory *theory, const struct type *type, union word word) {
  struct text quoted = {0};
  if (type->is_secret)
    smt_abandon(&theory->smt, "secrets are not supported");
  if (type->kind == TYPE_BOOL)
    return word.bits ? YES : NO;
  if (type->kind == TYPE_FLOAT)
    return number_literal(theory, smt_printf(&theory->smt, "%.17g", word.real));
  if (is_model_string(type))
    return number_literal(theory, type->enumerators[word.bits]);
  if (!is_text(type))
    return smt_number(&theory->smt, word.integer);
  vd__text_quote(&quoted, word.string ? word.string->bytes : "", string_length(word.string));
  return number_literal(theory, smt_keep(&theory->smt, &quoted));
}

static symbolic array_constant(struct theory *theory, const struct type *type,
                               const union word *words) {
  struct symbolic *zeroes = new_symbolic(theory, smt_number(&theory->smt, type->length), 1);
  zeroes->parts[PART_ITEMS] = symbolic_constant(theory, type->item, NULL);
  symbolic array = zeroes;
  for (uint32_t i = 0; words && i < type->length; i++)
    array =
        with_part_at(theory, array, PART_ITEMS, scalar(theory, smt_number(&theory->smt, i)),
                     symbolic_constant(theory, type->item, words + (size_t)i * type->item->width));
  return array;
}

static symbolic collection_constant(struct theory *theory, const struct type *type,
                                    struct collection *entries) {
  const term none = smt_number(&theory->smt, 0);
  struct symbolic *empty = new_symbolic(theory, none, type->key ? 2 : 1);
  empty->parts[PART_COPIES] = scalar(theory, none);
  if (type->key || is_sequence(type))
    empty->parts[empty->count - 1] = symbolic_constant(theory, type->element, NULL);
  symbolic whole = empty;
  struct member_walk walk = {.collection = entries};
  for (const union word *words; (words = next_member(&walk));) {
    const symbolic member = symbolic_constant(theory, member_type(type), words);
    whole = with_member(theory, type, whole, member);
    if (type->key)
      whole = with_part_at(theory, whole, PART_VALUES, member,
                           symbolic_constant(theory, type->element, words + type->key->width));
  }
  return whole;
}

symbolic symbolic_constant(struct theory *theory, const struct type *type,
                           const union word *words) {
  const union word word = words ? *words : (union word){0};
  if (type->kind == TYPE_ARRAY)
    return array_constant(theory, type, words);
  if (is_collection(type))
    return collection_constant(theory, type, word.collection);
  if (!is_struct(type))
    return scalar(theory, scalar_constant(theory, type, word));
  struct symbolic *whole = new_symbolic(theory, NULL, type->fields.count);
  for (size_t i = 0; i < whole->count; i++) {
    const struct field *field = &type->fields.items[i];
    whole->parts[i] =
        symbolic_constant(theory, field->type, words ? words + field->first_word : NULL);
  }
  return whole;
}

const struct rebeca_class *class_referred_to(const struct theory *theory,
                                             const struct protocol *protocol) {
  const struct model *model = model_in(theory);
  return protocol && protocol->id < model->classes.count ? model->classes.items[protocol->id]
                                                         : NULL;
}

term is_of_class(struct theory *theory, term reference, const struct rebeca_class *class) {
  struct smt *smt = &theory->smt;
  const term number = smt_apply(smt, theory->class_of, &reference);
  if (!class->is_abstract)
    return smt_is(smt, number, class->number);
  const term pair[] = {reference, smt_number(smt, class->number)};
  return smt_and(smt, smt_is(smt, number, 0), smt_apply(smt, theory->implements, pair));
}

term is_instance(struct theory *theory, term reference, const struct rebeca_class *known,
                 const struct rebeca_class *wanted) {
  const struct model *model = model_in(theory);
  if (!wanted || (known && class_is(known, wanted)))
    return YES;
  term is = NO;
  for (size_t i = 0; i < model->classes.count; i++) {
    const struct rebeca_class *class = model->classes.items[i];
    if (class_is(class, wanted) &&
        (!known || class_is(class, known) || (class->is_abstract && known->is_abstract)))
      is = smt_or(&theory->smt, is, is_of_class(theory, reference, class));
  }
  return is;
}

static struct extent extent_of(const struct theory *theory, const struct type *type) {
  if (type->kind == TYPE_RANGE || (type->kind == TYPE_ENUM && !is_model_string(type)))
    return (struct extent){type->low, type->high};
  return type->kind == TYPE_REFERENCE ? (struct extent){theory->lowest_name, INT64_MAX} : UNBOUNDED;
}

/* For a key or a scalar. */
static term is_of_type(struct theory *theory, const struct type *type, symbolic value) {
  struct smt *smt = &theory->smt;
  term is = value->term && !value->term->is_truth
                ? smt_within(smt, value->term, extent_of(theory, type))
                : YES;
  for (size_t i = 0; i < value->count; i++)
    is = smt_and(smt, is, is_of_type(theory, type->fields.items[i].type, value->parts[i]));
  if (type->kind != TYPE_REFERENCE)
    return is;
  const struct rebeca_class *class =
      type->protocol ? class_referred_to(theory, type->protocol) : class_of_type(type);
  return smt_and(
      smt, is,
      smt_or(smt, smt_is(smt, value->term, 0), is_instance(theory, value->term, NULL, class)));
}

/* An unknown function of as many holes as it has arguments. */
static term any_pattern(struct theory *theory, struct unknown draft) {
  term *holes = SMT_NEW(&theory->smt, term, draft.arity);
  for (size_t i = 0; i < draft.arity; i++)
    holes[i] = smt_hole(&theory->smt, i);
  return smt_apply(&theory->smt, smt_declare(&theory->smt, draft), holes);
}

static symbolic any_entry(struct theory *theory, const struct type *type, const char *name,
                          size_t hole_count);

/* It has no member unless it has a size, and none of another type, so it needs no axiom. */
static symbolic any_collection(struct theory *theory, const struct type *type, const char *name,
                               size_t hole_count) {
  struct smt *smt = &theory->smt;
  const term size = type->kind == TYPE_ARRAY
                        ? smt_number(smt, type->length)
                        : any_pattern(theory, (struct unknown){smt_printf(smt, "%s.size", name),
                                                               hole_count, .range = NATURALS});
  struct symbolic *whole = new_symbolic(theory, size, type->key ? 2 : 1);
  if (is_indexed(type)) {
    whole->parts[PART_ITEMS] = any_entry(theory, item_type(type), name, hole_count + 1);
    return whole;
  }
  const symbolic key = key_made_of(theory, member_type(type), smt_hole, &hole_count);
  const bool is_bag = type->kind == TYPE_BAG;
  const term held = any_pattern(
      theory, (struct unknown){smt_printf(smt, "%s.has", name), hole_count, !is_bag, NATURALS});
  const term may_hold =
      smt_and(smt, smt_not(smt, smt_is(smt, size, 0)), is_of_type(theory, member_type(type), key));
  whole->parts[PART_COPIES] =
      scalar(theory, is_bag ? smt_if(smt, may_hold, held, smt_number(smt, 0))
                            : smt_count(smt, smt_and(smt, may_hold, held)));
  if (type->key)
    whole->parts[PART_VALUES] = any_entry(theory, type->element, name, hole_count);
  return whole;
}

static symbolic any_struct(struct theory *theory, const struct fields *fields, const char *prefix,
                           size_t hole_count) {
  struct symbolic *whole = new_symbolic(theory, NULL, fields->count);
  for (size_t i = 0; i < fields->count; i++)
    whole->parts[i] = any_entry(
        theory, fields->items[i].type,
        smt_printf(&theory->smt, "%s%s", prefix, fields->items[i].name ?: "part"), hole_count);
  return whole;
}

static symbolic any_entry(struct theory *theory, const struct type *type, const char *name,
                          size_t hole_count) {
  struct smt *smt = &theory->smt;
  if (is_struct(type))
    return any_struct(theory, &type->fields, smt_printf(smt, "%s.", name), hole_count);
  if (type->kind == TYPE_ARRAY || is_collection(type))
    return any_collection(theory, type, name, hole_count);
  const symbolic value =
      scalar(theory, any_pattern(theory, (struct unknown){name, hole_count, type->kind == TYPE_BOOL,
                                                          extent_of(theory, type)}));
  const term fits = is_of_type(theory, type, value);
  if (hole_count > 0 && fits != YES)
    return scalar(theory, smt_if(smt, fits, value->term, smt_number(smt, 0)));
  take_as_given(theory, fits);
  return value;
}

symbolic any_symbolic(struct theory *theory, const struct type *type, const char *name) {
  return any_entry(theory, type, name, 0);
}

static bool have_one_shape(symbolic a, symbolic b) {
  return a->count == b->count &&
         (a->term && b->term ? a->term->is_truth == b->term->is_truth : a->term == b->term);
}

symbolic symbolic_if(struct theory *theory, term condition, symbolic yes, symbolic no) {
  if (!yes || !no)
    return yes ? yes : no;
  if (yes == no || condition->kind == SMT_CONSTANT)
    return condition == NO ? no : yes;
  if (!have_one_shape(yes, no)) /* Values of one type have, and to keep either would be unsound. */
    smt_abandon(&theory->smt, "the values of these two branches cannot be joined");
  struct symbolic *value = new_symbolic(
      theory, yes->term ? smt_if(&theory->smt, condition, yes->term, no->term) : NULL, yes->count);
  for (size_t i = 0; i < value->count; i++)
    value->parts[i] = symbolic_if(theory, condition, yes->parts[i], no->parts[i]);
  return value;
}

symbolic symbolic_fill(struct theory *theory, symbolic pattern, struct filling filling) {
  struct symbolic *value =
      new_symbolic(theory, pattern->term ? smt_fill(&theory->smt, pattern->term, filling) : NULL,
                   pattern->count);
  for (size_t i = 0; i < value->count; i++)
    value->parts[i] = symbolic_fill(theory, pattern->parts[i], filling);
  return value;
}

term symbolic_equal(struct theory *theory, const struct type *type, symbolic a, symbolic b) {
  if (a == b)
    return YES;
  if (a->term)
    return a->count > 0 ? collections_equal(theory, type, a, b)
                        : smt_equal(&theory->smt, a->term, b->term);
  term are_equal = YES;
  for (size_t i = 0; i < a->count; i++)
    are_equal =
        smt_and(&theory->smt, are_equal,
                symbolic_equal(theory, type->fields.items[i].type, a->parts[i], b->parts[i]));
  return are_equal;
}

static _Noreturn void refuse_key(struct theory *theory) {
  smt_abandon(&theory->smt, "a collection is not supported as a member or a key of another");
}

void flatten(struct theory *theory, symbolic key, term_array *words) {
  if (key->term && key->count > 0)
    refuse_key(theory);
  if (key->term)
    SMT_PUSH(&theory->smt, words,
             key->term->is_truth ? smt_count(&theory->smt, key->term) : key->term);
  for (size_t i = 0; i < key->count; i++)
    flatten(theory, key->parts[i], words);
}

symbolic key_made_of(struct theory *theory, const struct type *type,
                     term make(struct smt *, size_t), size_t *next) {
  if (is_collection(type))
    refuse_key(theory);
  if (!is_struct(type)) {
    const term word = make(&theory->smt, (*next)++);
    return scalar(theory, type->kind == TYPE_BOOL ? smt_is(&theory->smt, word, 1) : word);
  }
  struct symbolic *key = new_symbolic(theory, NULL, type->fields.count);
  for (size_t i = 0; i < key->count; i++)
    key->parts[i] = key_made_of(theory, type->fields.items[i].type, make, next);
  return key;
}

term holds_name_in(struct theory *theory, const struct type *type, symbolic value,
                   struct extent range) {
  struct smt *smt = &theory->smt;
  term holds = type->kind == TYPE_REFERENCE ? smt_within(smt, value->term, range) : NO;
  for (size_t i = 0; is_struct(type) && i < value->count; i++)
    holds = smt_or(smt, holds,
                   holds_name_in(theory, type->fields.items[i].type, value->parts[i], range));
  for (uint32_t i = 0; scalar_of(type)->kind == TYPE_REFERENCE && i < type->length; i++) {
    const symbolic item = part_at(theory, value, PART_ITEMS, scalar(theory, smt_number(smt, i)));
    holds = smt_or(smt, holds, holds_name_in(theory, type->item, item, range));
  }
  return holds;
}
