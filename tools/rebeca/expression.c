/* Parses expressions, with Java's precedence. */
#include "tools/rebeca/builder.h"
#include "tools/unquote.h"

struct operand need_value(struct builder *builder, struct operand operand) {
  if (operand.formula)
    REJECT(builder, operand.span, "a temporal formula goes only with !, &&, || and ->");
  if (!operand.value)
    REJECT(builder, operand.span, "this has no value");
  return operand;
}

static struct operand parse_integer(struct builder *builder, bool is_negated) {
  const struct token token = vd__advance(&builder->parser);
  const bool is_decimal = token.span.source->bytes[token.span.offset] != '0';
  if (token.literal.magnitude > (is_decimal ? (uint64_t)INT32_MAX + is_negated : UINT32_MAX))
    REJECT(builder, token.span, "this number does not fit in `int`");
  return constant(builder, &int_type, (union word){(int32_t)(uint32_t)token.literal.magnitude},
                  token.span);
}

/* Strings are told apart by their spellings, and specs get them as C strings. So each has one
 * spelling, even if a character's bytes were joined, and none has a zero. */
static const char *respell_scratch(struct builder *builder, struct span span) {
  const char *quoted = vd__keep_scratch(&builder->compiler);
  char *bytes = vd__compiler_copy(&builder->compiler, quoted, strlen(quoted));
  const size_t length = unquote(bytes, strlen(quoted));
  if (memchr(bytes, 0, length))
    REJECT(builder, span, "a String cannot hold a zero byte");
  vd__text_quote(&builder->compiler.scratch, bytes, length);
  return vd__keep_scratch(&builder->compiler);
}

struct operand keep_string(struct builder *builder, struct span span) {
  const char *quoted = respell_scratch(builder, span);
  size_t number = 0;
  while (number < builder->strings.count && strcmp(builder->strings.items[number], quoted) != 0)
    number++;
  if (number == LIMIT_ENUMERATORS)
    REJECT(builder, span, "a model has at most %d different strings", LIMIT_ENUMERATORS);
  if (number == builder->strings.count)
    APPEND(&builder->compiler, &builder->strings, quoted);
  return constant(builder, builder->string_type, (union word){.bits = number}, span);
}

static struct operand parse_string(struct builder *builder) {
  const struct token token = vd__advance(&builder->parser);
  vd__text_quote(&builder->compiler.scratch, token.literal.string.data, token.literal.string.size);
  return keep_string(builder, token.span);
}

static struct operand parse_literal(struct builder *builder) {
  const struct token token = builder->parser.token;
  if (token.kind == TOKEN_INTEGER)
    return parse_integer(builder,
                         vd__token_is((struct token){.span = builder->parser.previous}, "-"));
  if (token.kind == TOKEN_STRING)
    return parse_string(builder);
  if (token.kind != TOKEN_FLOAT && token.kind != TOKEN_CHARACTER)
    vd__reject_token(&builder->parser, "an expression");
  vd__advance(&builder->parser);
  if (token.kind == TOKEN_CHARACTER)
    return constant(builder, &char_type, (union word){.bits = token.literal.magnitude}, token.span);
  const char suffix = token.span.source->bytes[token.span.offset + token.span.length - 1];
  const struct operand real =
      constant(builder, &vd__float_type, real_word(token.literal.real), token.span);
  return suffix == 'f' || suffix == 'F' ? cast_to(builder, real, &single_type) : real;
}

static struct operand read_creation(struct builder *builder, const char *name,
                                    const struct type *type, uint32_t word, struct span span) {
  if (!builder->errand || builder->constant_depth > 0)
    REJECT(builder, span, "`%s` has a meaning only in a method", name);
  return read_variable(
      builder,
      NEW(&builder->compiler, struct variable, name, type, .address = {AREA_CREATION, word}), span);
}

/* An inherited method sees the names and the overloads of the class that it was written in. */
struct operand self_operand(struct builder *builder, struct span span) {
  const struct errand *errand = builder->errand;
  struct operand self =
      read_creation(builder, "self", errand ? &errand->class->class.type : NULL, SELF_WORD, span);
  self.type = errand->method ? &errand->method->owner->class.type : self.type;
  return self;
}

static _Noreturn void reject_name(struct builder *builder, struct name name) {
  refuse_extension(builder, name.span);
  if (builder->is_temporal)
    refuse_bare_operator(builder, name.span);
  REJECT(builder, name.span, "there is no variable named `%s` here%s", name.symbol->text,
         suggest_name(builder, name.symbol->text));
}

static struct operand read_name(struct builder *builder, const struct scope_entry *entry,
                                struct span span) {
  struct operand operand = entry->operand;
  if (builder->constant_depth > 0 && !(operand.value && operand.value->kind == EXPRESSION_CONSTANT))
    REJECT(builder, span, "this must be a constant");
  if (operand.value && operand.value->kind == EXPRESSION_VARIABLE && builder->errand)
    return read_variable(builder, operand.value->variable, span);
  operand.span = span;
  operand.mark = builder->tail;
  return operand;
}

static struct operand parse_word(struct builder *builder) {
  const struct name name = vd__expect_name(&builder->parser, "a name");
  const struct scope_entry *entry = meaning_of(builder, name.symbol);
  if (is_named(name, "super"))
    return parse_super(builder, name.span);
  if (sees(builder, "("))
    return parse_call(builder, name);
  if (entry)
    return read_name(builder, entry, name.span);
  if (is_named(name, "true") || is_named(name, "false"))
    return constant(builder, &vd__bool_type, (union word){is_named(name, "true")}, name.span);
  if (is_named(name, "null"))
    return zero_of(builder, &vd__null_type, name.span);
  if (is_named(name, "self") || is_named(name, "this"))
    return self_operand(builder, name.span);
  if (is_named(name, "sender")) {
    if (builder->errand)
      builder->errand->use_of_sender = name.span;
    return read_creation(builder, "sender", &vd__actor_type, SENDER_WORD, name.span);
  }
  if (!is_named(name, "new") || !builder->errand)
    reject_name(builder, name);
  return parse_creation(builder, class_named(builder, vd__expect_name(&builder->parser, "a class")),
                        name.span);
}

static struct operand parse_primary(struct builder *builder) {
  const struct span start = here(builder);
  if (takes(builder, "?"))
    return parse_nondeterminism(builder, start);
  if (builder->parser.token.kind == TOKEN_WORD)
    return parse_word(builder);
  if (!takes(builder, "("))
    return parse_literal(builder);
  struct operand operand = parse_expression(builder);
  demands(builder, ")");
  operand.span = since(builder, start);
  return operand;
}

static void check_place(struct builder *builder, struct operand place) {
  if (!place.is_place)
    REJECT(builder, place.span, "this is no variable that can be assigned");
}

static bool is_discarded(struct builder *builder, struct span span) {
  return span.offset == builder->discarded &&
         (sees(builder, ";") || sees(builder, ",") || sees(builder, ")"));
}

/* Gives the value that the place then has. */
static struct operand assign(struct builder *builder, struct operand place, struct operand value,
                             struct span span) {
  place = pin(builder, place);
  if (!is_discarded(builder, span))
    value = copy_to_temporary(builder, value);
  emit_assignment(builder, place, value);
  return (struct operand){place.type, value.value, .span = span, .mark = builder->tail};
}

static struct operand step(struct builder *builder, struct operand place, enum operation operation,
                           struct span span) {
  check_place(builder, place);
  const struct operand one = constant(builder, &int_type, (union word){1}, place.span);
  return assign(builder, place,
                cast_to(builder, apply_binary(builder, operation, place, one), place.type), span);
}

static struct operand step_afterwards(struct builder *builder, struct operand place,
                                      enum operation operation) {
  const struct span span = since(builder, place.span);
  check_place(builder, place);
  struct operand former = is_discarded(builder, span) ? place : copy_to_temporary(builder, place);
  place.mark = builder->tail;
  (void)step(builder, place, operation, span);
  return (struct operand){former.type, former.value, .span = span, .mark = builder->tail};
}

static struct operand parse_member(struct builder *builder, struct operand owner) {
  const struct name name = vd__expect_name(&builder->parser, "a name");
  if (sees(builder, "("))
    return parse_send(builder, owner, name);
  if (need_value(builder, owner).type->kind == TYPE_ARRAY && is_named(name, "length"))
    return constant(builder, &int_type, (union word){owner.type->length},
                    since(builder, owner.span));
  return parse_field(builder, owner, name);
}

static struct operand parse_postfix(struct builder *builder) {
  for (struct operand operand = parse_primary(builder);;) {
    if (takes(builder, "[")) {
      const struct operand index = parse_expression(builder);
      demands(builder, "]");
      operand = apply_index(builder, operand, index, since(builder, operand.span));
    } else if (takes(builder, ".")) {
      operand = parse_member(builder, operand);
    } else if (takes(builder, "++")) {
      operand = step_afterwards(builder, operand, OPERATOR_ADD);
    } else if (takes(builder, "--")) {
      operand = step_afterwards(builder, operand, OPERATOR_SUBTRACT);
    } else {
      return operand;
    }
  }
}

static struct operand parse_unary(struct builder *builder);

static struct operand parse_prefixed(struct builder *builder) {
  static const struct {
    const char *spelling;
    enum operation operation;
    bool is_step;
  } prefixes[] = {
      {"!", OPERATOR_NOT, false}, {"-", OPERATOR_NEGATE, false},
      {"+", OPERATOR_ADD, false}, {"~", OPERATOR_COMPLEMENT, false},
      {"++", OPERATOR_ADD, true}, {"--", OPERATOR_SUBTRACT, true},
  };
  const struct span start = here(builder);
  for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
    if (!takes(builder, prefixes[i].spelling))
      continue;
    const struct operand operand = parse_unary(builder);
    return prefixes[i].is_step
               ? step(builder, operand, prefixes[i].operation, since(builder, start))
               : apply_unary(builder, prefixes[i].operation, operand, since(builder, start));
  }
  if (!sees(builder, "(") || !names_type(builder, peek(&builder->parser)))
    return parse_postfix(builder);
  demands(builder, "(");
  const struct type *type = parse_value_type(builder);
  demands(builder, ")");
  struct operand operand = parse_unary(builder);
  operand.span = since(builder, start);
  return cast_to(builder, operand, type);
}

static struct operand parse_unary(struct builder *builder) {
  vd__descend(&builder->compiler, here(builder));
  const struct operand operand = parse_prefixed(builder);
  ascend(&builder->compiler);
  return operand;
}

enum { IMPLICATION = 1, DISJUNCTION, CONJUNCTION, RELATION = 8 };

/* OPERATOR_NONE is `>>>`. */
static const struct infix {
  const char *spelling;
  const char *assigning; /* or NULL */
  unsigned precedence;
  enum operation operation;
} infixes[] = {
    {"->", NULL, IMPLICATION, OPERATOR_OR},  {"||", NULL, DISJUNCTION, OPERATOR_OR},
    {"&&", NULL, CONJUNCTION, OPERATOR_AND}, {"|", "|=", 4, OPERATOR_BIT_OR},
    {"^", "^=", 5, OPERATOR_BIT_XOR},        {"&", "&=", 6, OPERATOR_BIT_AND},
    {"==", NULL, 7, OPERATOR_EQUAL},         {"!=", NULL, 7, OPERATOR_UNEQUAL},
    {"<", NULL, RELATION, OPERATOR_LESS},    {"<=", NULL, RELATION, OPERATOR_AT_MOST},
    {">", NULL, RELATION, OPERATOR_GREATER}, {">=", NULL, RELATION, OPERATOR_AT_LEAST},
    {"<<", "<<=", 9, OPERATOR_SHIFT_LEFT},   {">>", ">>=", 9, OPERATOR_SHIFT_RIGHT},
    {">>>", ">>>=", 9, OPERATOR_NONE},       {"+", "+=", 10, OPERATOR_ADD},
    {"-", "-=", 10, OPERATOR_SUBTRACT},      {"*", "*=", 11, OPERATOR_MULTIPLY},
    {"/", "/=", 11, OPERATOR_DIVIDE},        {"%", "%=", 11, OPERATOR_REMAINDER},
};

static const struct infix *find_infix(struct builder *builder, bool is_assigning) {
  for (const struct infix *infix = infixes; infix < infixes + COUNT_OF(infixes); infix++) {
    const char *spelling = is_assigning ? infix->assigning : infix->spelling;
    if (spelling && sees(builder, spelling))
      return infix;
  }
  return NULL;
}

static struct operand apply_infix(struct builder *builder, const struct infix *infix,
                                  struct operand left, struct operand right) {
  return infix->operation == OPERATOR_NONE ? shift_unsigned(builder, left, right)
                                           : apply_binary(builder, infix->operation, left, right);
}

static struct operand parse_binary(struct builder *builder, unsigned least);

void parse_branch(struct builder *builder, struct branch *branch, unsigned least) {
  *branch = (struct branch){0};
  tail former = divert(builder, &branch->effects);
  branch->operand = least > 0 ? parse_binary(builder, least) : parse_expression(builder);
  branch->end = divert(builder, former);
}

static struct operand parse_binary(struct builder *builder, unsigned least) {
  for (struct operand left = parse_unary(builder);;) {
    if (least <= RELATION && takes(builder, "instanceof")) {
      left = test_instance(builder, left, parse_value_type(builder));
      left.span = since(builder, left.span);
      continue;
    }
    const struct infix *infix = find_infix(builder, false);
    if (builder->is_temporal)
      refuse_bare_operator(builder, here(builder));
    if (!infix || infix->precedence < least)
      return left;
    vd__advance(&builder->parser);
    if (infix->precedence > CONJUNCTION) {
      left = apply_infix(builder, infix, left, parse_binary(builder, infix->precedence + 1));
      continue;
    }
    if (infix->precedence == IMPLICATION)
      left = apply_unary(builder, OPERATOR_NOT, left, left.span);
    struct branch right;
    parse_branch(builder, &right, infix->precedence + 1);
    left = apply_connective(builder, infix->operation, left, &right);
  }
}

static struct operand parse_assignment(struct builder *builder) {
  const struct operand left = parse_binary(builder, IMPLICATION);
  if (takes(builder, "?")) {
    struct branch yes;
    struct branch no;
    parse_branch(builder, &yes, 0);
    demands(builder, ":");
    parse_branch(builder, &no, 0);
    return apply_choice(builder, left, &yes, &no);
  }
  const struct infix *infix = find_infix(builder, true);
  if (!infix && !sees(builder, "="))
    return left;
  check_place(builder, left);
  vd__advance(&builder->parser);
  const struct operand right = parse_expression(builder);
  const struct operand value =
      infix ? cast_to(builder, apply_infix(builder, infix, left, right), left.type)
            : convert(builder, right, left.type);
  return assign(builder, left, value, since(builder, left.span));
}

struct operand parse_expression(struct builder *builder) {
  vd__descend(&builder->compiler, here(builder));
  skip_annotations(builder);
  const struct operand operand = parse_assignment(builder);
  ascend(&builder->compiler);
  return operand;
}

struct operand parse_value(struct builder *builder, const struct type *type) {
  return convert(builder, parse_expression(builder), type);
}

operand_array parse_arguments(struct builder *builder) {
  operand_array arguments = {0};
  demands(builder, "(");
  while (list_goes_on(builder, arguments.count, ")"))
    APPEND(&builder->compiler, &arguments, need_value(builder, parse_expression(builder)));
  return arguments;
}
