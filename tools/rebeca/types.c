/* Java's types as Rebeca has them, and the conversions between them. */
#include <inttypes.h>

#include "tools/rebeca/builder.h"

enum { MOST_DIMENSIONS = 8 };

#define INTEGER_TYPE(word, lowest, highest)                                              \
  {                                                                                      \
    TYPE_RANGE, .size = sizeof(int64_t), .alignment = _Alignof(int64_t), .name = (word), \
                .low = (lowest), .high = (highest), .width = 1, .is_plain = true         \
  }

static const struct type byte_type = INTEGER_TYPE("byte", INT8_MIN, INT8_MAX);
static const struct type short_type = INTEGER_TYPE("short", INT16_MIN, INT16_MAX);
const struct type char_type = INTEGER_TYPE("char", 0, UINT16_MAX);
const struct type int_type = INTEGER_TYPE("int", INT32_MIN, INT32_MAX);
const struct type single_type = {TYPE_FLOAT, .size = sizeof(float), .width = 1, .is_plain = true};

static const struct {
  const char *word;
  const struct type *type;
} primitives[] = {
    {"boolean", &vd__bool_type}, {"byte", &byte_type},
    {"short", &short_type},      {"char", &char_type},
    {"int", &int_type},          {"float", &single_type},
    {"double", &vd__float_type}, {"ReactiveClass", &vd__actor_type},
    {"null", &vd__null_type},
};

const struct rebeca_class *class_of_type(const struct type *type) {
  const bool has_class =
      type->kind == TYPE_REFERENCE && type != &vd__null_type && type != &vd__actor_type;
  return has_class ? (const struct rebeca_class *)type : NULL; /* which it begins */
}

static const struct type *primitive_at(const struct builder *builder, struct token token) {
  for (size_t i = 0; i < COUNT_OF(primitives); i++)
    if (vd__token_is(token, primitives[i].word) && primitives[i].type != &vd__null_type)
      return primitives[i].type;
  return vd__token_is(token, "String") ? builder->string_type : NULL;
}

void consider_primitives(struct suggestion *suggestion) {
  vd__consider(suggestion, "String");
  for (size_t i = 0; i < COUNT_OF(primitives); i++)
    if (primitives[i].type != &vd__null_type)
      vd__consider(suggestion, primitives[i].word);
}

bool names_type(struct builder *builder, struct token token) {
  if (token.kind != TOKEN_WORD)
    return false;
  const struct symbol *symbol = vd__intern(
      &builder->compiler, token.span.source->bytes + token.span.offset, token.span.length);
  return primitive_at(builder, token) ||
         (table_get(&builder->drafts, (uintptr_t)symbol) && !meaning_of(builder, symbol));
}

static const struct type *parse_some_dimensions(struct builder *builder, const struct type *item,
                                                size_t count) {
  if (!takes(builder, "["))
    return item;
  if (sees(builder, "]"))
    REJECT(builder, here(builder), "an array's type has its length, as in `int[3]`");
  const struct operand length = parse_constant(builder, &int_type);
  const int64_t items = length.value->constant->integer;
  demands(builder, "]");
  if (count + item->depth == MOST_DIMENSIONS)
    REJECT(builder, length.span, "an array has at most %d dimensions", MOST_DIMENSIONS);
  item = parse_some_dimensions(builder, item, count + 1);
  if (items < 1 || items * item->width > LIMIT_VALUES)
    REJECT(builder, length.span, "an array has from 1 to %d values", LIMIT_VALUES);
  return NEW(&builder->compiler, struct type, TYPE_ARRAY, .item = item, .length = (uint32_t)items,
             .width = (uint32_t)items * item->width, .depth = item->depth + 1, .is_plain = true);
}

const struct type *parse_dimensions(struct builder *builder, const struct type *item) {
  return parse_some_dimensions(builder, item, 0);
}

const struct type *parse_type(struct builder *builder) {
  if (takes(builder, "void"))
    return NULL;
  const struct type *primitive = primitive_at(builder, builder->parser.token);
  const struct name name = vd__expect_name(&builder->parser, "a type");
  if (sees(builder, "<") && is_named(name, "ArrayList"))
    REJECT(builder, name.span, "`ArrayList` is not supported: use an array");
  return parse_dimensions(builder, primitive ? primitive : &class_named(builder, name)->class.type);
}

const struct type *parse_value_type(struct builder *builder) {
  const struct type *type = parse_type(builder);
  if (!type)
    REJECT(builder, builder->parser.previous, "only a method's result can be `void`");
  return type;
}

bool types_are_equal(const struct type *a, const struct type *b) {
  return a == b || (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY && a->length == b->length &&
                    types_are_equal(a->item, b->item));
}

static void print_rebeca_type(struct text *out, const struct type *type) {
  const char *word = scalar_of(type)->name;
  for (size_t i = 0; i < COUNT_OF(primitives); i++)
    word = primitives[i].type == scalar_of(type) ? primitives[i].word : word;
  vd__text_add(out, word);
  for (; type->kind == TYPE_ARRAY; type = type->item)
    vd__text_printf(out, "[%" PRIu32 "]", type->length);
}

const char *spell_type(struct builder *builder, const struct type *type) {
  print_rebeca_type(&builder->compiler.scratch, type);
  return vd__keep_scratch(&builder->compiler);
}

static bool contains(const struct type *outer, const struct type *inner) {
  if (outer->kind == TYPE_FLOAT)
    return inner->kind != TYPE_FLOAT || inner->size <= outer->size;
  return inner->kind != TYPE_FLOAT && inner->low >= outer->low && inner->high <= outer->high;
}

/* The Rebeca group's compiler takes the sum of two bytes for a byte, so models narrow integers with
 * no cast. It also lets `sender` stand for any class. */
enum fit fit_of(const struct type *from, const struct type *to) {
  if (types_are_equal(from, to))
    return FIT_EXACT;
  if (is_number(from) && is_number(to)) {
    if (contains(to, from))
      return FIT_WIDENING;
    return from->kind == to->kind ? FIT_NARROWING : FIT_NONE;
  }
  if (from->kind != TYPE_REFERENCE || to->kind != TYPE_REFERENCE || to == &vd__null_type)
    return FIT_NONE;
  if (from == &vd__null_type || to == &vd__actor_type)
    return FIT_WIDENING;
  if (from == &vd__actor_type)
    return FIT_NARROWING;
  return class_is(class_of_type(from), class_of_type(to)) ? FIT_WIDENING : FIT_NONE;
}

/* Null has the generation 0. In an open model, a stranger has that of its interface. */
static struct operand test_generation(struct builder *builder, struct operand operand,
                                      const struct rebeca_class *wanted, bool takes_null) {
  const struct span span = operand.span;
  const struct operand generation =
      make(builder, &int_type,
           (struct expression){.kind = EXPRESSION_GENERATION, .left = operand.value, .span = span});
  struct operand test = zero_of(builder, &vd__bool_type, span);
  for (uint32_t number = !takes_null; number <= builder->model->classes.count; number++) {
    const struct rebeca_class *class =
        number > 0 ? builder->model->classes.items[number - 1] : NULL;
    if (class &&
        ((class->is_abstract && !builder->model->is_open) || (wanted && !class_is(class, wanted))))
      continue;
    struct branch term = {
        .operand = apply_binary(builder, OPERATOR_EQUAL, generation,
                                constant(builder, &int_type, (union word){number}, span))};
    test = apply_connective(builder, OPERATOR_OR, test, &term);
  }
  return test;
}

struct operand test_instance(struct builder *builder, struct operand operand,
                             const struct type *type) {
  if (need_value(builder, operand).type->kind != TYPE_REFERENCE || type->kind != TYPE_REFERENCE)
    REJECT(builder, operand.span, "`instanceof` tests a rebec for a class");
  return test_generation(builder, operand, class_of_type(type), false);
}

static void check_class(struct builder *builder, struct operand operand, const struct type *type) {
  const struct operand test = test_generation(builder, operand, class_of_type(type), true);
  vd__text_printf(&builder->compiler.scratch, "the rebec is no %s", type->name);
  emit(builder, (struct statement){.kind = STATEMENT_CHECK,
                                   .value = test.value,
                                   .failure = FAILURE_INTERFACE,
                                   .reason = vd__keep_scratch(&builder->compiler),
                                   .span = operand.span});
}

static struct operand recast(struct builder *builder, struct operand operand,
                             const struct type *type) {
  const struct expression *value = operand.value;
  if (value->type->kind == type->kind && contains(type, value->type))
    return operand;
  const bool is_wrapped = value->kind == EXPRESSION_CAST && value->type == &int_type &&
                          is_integer(value->left->type) && is_integer(type);
  return make(builder, type,
              (struct expression){.kind = EXPRESSION_CAST,
                                  .left = is_wrapped ? value->left : value,
                                  .span = operand.span});
}

struct operand cast_to(struct builder *builder, struct operand operand, const struct type *type) {
  const struct type *from = need_value(builder, operand).type;
  const enum fit fit = fit_of(from, type);
  if (is_number(from) && is_number(type))
    operand = recast(builder, operand, type);
  else if (fit < FIT_WIDENING && from->kind == TYPE_REFERENCE && type->kind == TYPE_REFERENCE)
    check_class(builder, operand, type);
  else if (fit == FIT_NONE)
    REJECT(builder, operand.span, "`%s` cannot be cast to `%s`", spell_type(builder, from),
           spell_type(builder, type));
  return (struct operand){type, operand.value, .span = operand.span, .mark = builder->tail};
}

struct operand convert(struct builder *builder, struct operand operand, const struct type *type) {
  const struct type *from = need_value(builder, operand).type;
  if (fit_of(from, type) == FIT_NONE)
    REJECT(builder, operand.span, "expected `%s`, but this is `%s`%s", spell_type(builder, type),
           spell_type(builder, from), is_number(from) && is_number(type) ? ": add a cast" : "");
  const struct expression *value = operand.value;
  if (value->kind == EXPRESSION_CONSTANT && type->kind == TYPE_RANGE &&
      !is_in_range(type, value->constant->integer))
    REJECT(builder, operand.span, "%" PRId64 " does not fit in `%s`: add a cast",
           value->constant->integer, type->name);
  return cast_to(builder, operand, type);
}

const struct type *common_type(struct builder *builder, const struct type *a, struct operand b) {
  const struct type *other = need_value(builder, b).type;
  if (fit_of(other, a) >= FIT_WIDENING)
    return a;
  if (fit_of(a, other) >= FIT_WIDENING)
    return other;
  if (is_integer(a) && is_integer(other))
    return &int_type;
  if (a->kind != TYPE_REFERENCE || other->kind != TYPE_REFERENCE)
    REJECT(builder, b.span, "this is `%s`, but the other choice is `%s`",
           spell_type(builder, other), spell_type(builder, a));
  return &vd__actor_type;
}
