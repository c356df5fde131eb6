/* Builds the function that a search runs in place of an uninterpreted one: a Lehmer generator that
 * takes in one word of the arguments at each step. */
#include "monitor/lang/typing/uninterpreted.h"

#include "monitor/lang/machine/machine.h"
#include "monitor/lang/typing/types.h"

enum { MULTIPLIER = 950706376, MODULUS = INT32_MAX, RESULTS = 997, LIMIT_ARGUMENT_WORDS = 32 };

static bool is_fit_argument(const struct type *type) {
  if (!is_struct(type))
    return (is_integer(type) && !type->is_secret) || type->kind == TYPE_BOOL ||
           type->kind == TYPE_REFERENCE;
  bool is_fit = true;
  for (size_t i = 0; is_fit && i < type->fields.count; i++)
    is_fit = is_fit_argument(type->fields.items[i].type);
  return is_fit;
}

struct maker {
  struct compiler *compiler;
  struct span span;
};

#define NODE(maker, its_kind, ...)                                                    \
  NEW((maker).compiler, struct expression, .kind = (its_kind), .type = &vd__int_type, \
      .span = (maker).span, __VA_ARGS__)

static const struct expression *number(struct maker maker, int64_t value) {
  return NODE(maker, EXPRESSION_CONSTANT,
              .constant = NEW(maker.compiler, union word, .integer = value));
}

static const struct expression *argument_word(struct maker maker, uint32_t offset) {
  const struct variable *word =
      NEW(maker.compiler, struct variable, .type = &vd__int_type, .address = {AREA_FRAME, offset});
  return NODE(maker, EXPRESSION_VARIABLE, .variable = word, .address = word->address,
              .is_in_place = true);
}

static const struct expression *apply(struct maker maker, const struct expression *left,
                                      enum operation operation, const struct expression *right) {
  return NODE(maker, EXPRESSION_ARITHMETIC, .left = left, .operation = operation, .right = right);
}

/* No step overflows, since one factor is below 2^30 or both are below 2^31. The last, a square,
 * breaks the lattice that the others leave, and the sign. */
static const struct expression *mix(struct maker maker, uint32_t width) {
  const struct expression *modulus = number(maker, MODULUS);
  const struct expression *hash = number(maker, width);
  for (uint32_t i = 0; i < width; i++) {
    const struct expression *word =
        apply(maker, argument_word(maker, i), OPERATOR_REMAINDER, modulus);
    hash = apply(maker, apply(maker, hash, OPERATOR_ADD, word), OPERATOR_MULTIPLY,
                 number(maker, MULTIPLIER));
    hash = apply(maker, hash, OPERATOR_REMAINDER, modulus);
  }
  hash = apply(maker, apply(maker, hash, OPERATOR_MULTIPLY, hash), OPERATOR_REMAINDER, modulus);
  return apply(maker, hash, OPERATOR_REMAINDER, number(maker, RESULTS));
}

const struct function *vd__uninterpreted(struct compiler *compiler, struct span call,
                                         const expression_array *arguments,
                                         const struct type *result) {
  struct field *fields = NEW_ARRAY(compiler, struct field, arguments->count);
  size_t width = 0;
  for (size_t i = 0; i < arguments->count; i++) {
    fields[i].type = arguments->items[i]->type;
    width += fields[i].type->width;
    if (!is_fit_argument(fields[i].type))
      vd__reject(compiler, arguments->items[i]->span,
                 "an uninterpreted `compute` takes only integers, booleans and references");
  }
  if (width == 0 || width > LIMIT_ARGUMENT_WORDS)
    vd__reject(compiler, call, "an uninterpreted `compute` takes from 1 to %d values",
               LIMIT_ARGUMENT_WORDS);
  const struct expression *body = mix((struct maker){compiler, call}, (uint32_t)width);
  vd__specialise_expression(body);
  return NEW(compiler, struct function, .name = UNINTERPRETED_NAME,
             .parameters = vd__struct_type(compiler, call, TYPE_TUPLE, fields, arguments->count),
             .result = result, .body = body, .frame_width = (uint32_t)width,
             .is_uninterpreted = true);
}
