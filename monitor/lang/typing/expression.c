/* Type-checks expressions, and makes their conversions explicit. */
#include <inttypes.h>

#include "monitor/lang/typing/typing.h"

struct expression *vd__word_constant(struct typing *typing, const struct type *type,
                                     struct span span, union word word) {
  return EXPRESSION(typing, EXPRESSION_CONSTANT, type, span,
                    .constant = NEW(typing->compiler, union word, .bits = word.bits));
}

static const struct expression *narrow(struct typing *typing, const struct expression *integer,
                                       const struct type *range) {
  if (integer->kind != EXPRESSION_CONSTANT)
    return EXPRESSION(typing, EXPRESSION_NARROW, range, integer->span, .left = integer);
  if (!is_in_range(range, integer->constant->integer))
    vd__reject(typing->compiler, integer->span, "%" PRId64 " is outside the range %s",
               integer->constant->integer, vd__spell_type(typing->compiler, range));
  return vd__word_constant(typing, range, integer->span, *integer->constant);
}

/* Names from a pattern get their addresses as they are first read, so those in `take owed[c, q]`
 * already lie end to end. */
static bool lie_end_to_end(const expression_array *items) {
  uint32_t end = 0;
  for (size_t i = 0; i < items->count; i++) {
    const struct expression *item = items->items[i];
    if (item->kind != EXPRESSION_VARIABLE || item->variable->is_mutable ||
        item->address.area != AREA_FRAME || (i > 0 && item->address.offset != end))
      return false;
    end = item->address.offset + item->type->width;
  }
  return true;
}

const struct expression *vd__build_struct(struct typing *typing, struct span span,
                                          const struct type *type, expression_array items) {
  struct expression *built = vd__new_temporary(typing, EXPRESSION_STRUCT, type, span);
  built->items = items;
  built->is_in_place = items.count > 0 && lie_end_to_end(&items);
  if (built->is_in_place)
    built->address = items.items[0]->address;
  return built;
}

static const struct expression *make_tuple(struct typing *typing, struct span span,
                                           expression_array items) {
  struct field *fields = NEW_ARRAY(typing->compiler, struct field, items.count);
  for (size_t i = 0; i < items.count; i++)
    fields[i].type = items.items[i]->type;
  const struct type *type =
      vd__struct_type(typing->compiler, span, TYPE_TUPLE, fields, items.count);
  return vd__build_struct(typing, span, type, items);
}

/* The hint for one of `count` parts, if a tuple of that many is wanted. */
static struct hint hint_for_part(struct hint hint, size_t count, size_t index) {
  if (!hint.type || hint.type->kind != TYPE_TUPLE || hint.type->fields.count != count)
    return NO_HINT;
  return (struct hint){hint.type->fields.items[index].type, hint.relation};
}

static const struct expression *convert_parts(struct typing *typing, const struct expression *tuple,
                                              struct hint hint) {
  expression_array items = {0};
  for (size_t i = 0; i < tuple->items.count; i++)
    APPEND(typing->compiler, &items,
           vd__convert(typing, tuple->items.items[i], hint_for_part(hint, tuple->items.count, i)));
  return make_tuple(typing, tuple->span, items);
}

void vd__refuse_secret(struct typing *typing, const struct expression *operand) {
  if (operand->type->is_secret)
    vd__reject(typing->compiler, operand->span,
               "this is `%s`, so a spec has only its hash, and can only compare it with another "
               "secret by `==` or `!=`",
               vd__spell_type(typing->compiler, operand->type));
}

static _Noreturn void reject_type(struct typing *typing, const struct expression *expression,
                                  const struct type *wanted) {
  const struct type *type = expression->type;
  vd__reject(typing->compiler, expression->span, "expected `%s`, but this is `%s`%s",
             vd__spell_type(typing->compiler, wanted), vd__spell_type(typing->compiler, type),
             type->is_secret == wanted->is_secret
                 ? ""
                 : ": a spec has only the hash of a secret, which goes only with other secrets");
}

const struct expression *vd__convert(struct typing *typing, const struct expression *expression,
                                     struct hint hint) {
  const struct type *type = expression->type;
  if (vd__types_relate(type, hint.type, hint.relation))
    return expression;
  if (type->is_secret || hint.type->is_secret)
    reject_type(typing, expression, hint.type);
  if (is_integer(type) && hint.type->kind == TYPE_FLOAT)
    return EXPRESSION(typing, EXPRESSION_TO_FLOAT, hint.type, expression->span, .left = expression);
  if (is_integer(type) && hint.type->kind == TYPE_RANGE)
    return narrow(typing, expression, hint.type);
  if (type->kind == TYPE_TUPLE && expression->kind == EXPRESSION_STRUCT &&
      hint_for_part(hint, expression->items.count, 0).type)
    return convert_parts(typing, expression, hint);
  reject_type(typing, expression, hint.type);
}

const struct expression *vd__check(struct typing *typing, const struct node *node,
                                   struct hint hint) {
  return vd__convert(typing, vd__infer(typing, node, hint), hint);
}

const struct expression *vd__check_value(struct typing *typing, const struct node *node,
                                         const struct type *wanted) {
  if (wanted)
    return vd__check(typing, node, stored_as(wanted));
  const struct expression *value = vd__infer(typing, node, NO_HINT);
  if (value->type == &vd__null_type)
    vd__reject(typing->compiler, node->span, "`null` does not say what type this has");
  return value;
}

const struct expression *vd__check_condition(struct typing *typing, const struct node *node) {
  return vd__check(typing, node, stored_as(&vd__bool_type));
}

/* Whether the value stays as it is while a statement changes variables. */
static bool is_stable(const struct expression *expression) {
  const struct type *type = expression->type;
  if (type->is_plain && (type->width == 1 || expression->kind == EXPRESSION_STRUCT))
    return true;
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
    return !expression->variable->is_mutable;
  case EXPRESSION_FIELD:
    return is_stable(expression->left);
  case EXPRESSION_STRUCT:
    for (size_t i = 0; i < expression->items.count; i++)
      if (!is_stable(expression->items.items[i]))
        return false;
    return true;
  case EXPRESSION_CALL:
    return type->is_plain || expression->function->owners.count > 0;
  default:
    return expression->kind == EXPRESSION_CONSTANT || expression->variable != NULL;
  }
}

const struct expression *vd__stabilise(struct typing *typing, const struct expression *expression) {
  if (is_stable(expression))
    return expression;
  struct expression *hold =
      vd__new_temporary(typing, EXPRESSION_HOLD, expression->type, expression->span);
  hold->left = expression;
  return hold;
}

static const struct expression *infer_integer(struct typing *typing, const struct node *node) {
  if (node->literal.magnitude > INT64_MAX)
    vd__reject(typing->compiler, node->span, "this number is too large");
  return vd__word_constant(typing, &vd__int_type, node->span,
                           (union word){.bits = node->literal.magnitude});
}

static const struct expression *infer_string(struct typing *typing, const struct node *node,
                                             struct hint hint) {
  struct value_heap constants = {.arena = &typing->compiler->arena};
  union word string;
  if (!vd__string_create(&constants, node->literal.string.data, node->literal.string.size, &string))
    vd__reject_out_of_memory(typing->compiler);
  const bool is_bytes = hint.type && is_binary(hint.type) && !hint.type->is_secret;
  return vd__word_constant(typing, is_bytes ? hint.type : &vd__string_type, node->span, string);
}

static const struct expression *infer_tuple(struct typing *typing, const struct node *node,
                                            struct hint hint) {
  expression_array items = {0};
  for (size_t i = 0; i < node->items.count; i++) {
    const struct hint part = hint_for_part(hint, node->items.count, i);
    APPEND(typing->compiler, &items,
           (part.type ? vd__check : vd__infer)(typing, node->items.items[i], part));
  }
  return make_tuple(typing, node->span, items);
}

/* Either kind of bracket makes whichever collection is wanted. */
static const struct expression *infer_collection(struct typing *typing, const struct node *node,
                                                 struct hint hint) {
  const size_t count = node->items.count;
  const bool is_hinted = hint.type && is_collection(hint.type);
  if (count == 0 && !is_hinted)
    vd__reject(typing->compiler, node->span, "the type of this empty collection is not known");
  if (count == 0)
    return vd__word_constant(typing, hint.type, node->span, (union word){0});
  if (is_hinted && hint.type->key)
    vd__reject(typing->compiler, node->span, "a map starts empty: assign its keys one by one");
  if (count > LIMIT_WIDTH)
    vd__reject(typing->compiler, node->span, "a literal has at most %d items", LIMIT_WIDTH);

  expression_array items = {0};
  if (!is_hinted) {
    APPEND(typing->compiler, &items, vd__infer(typing, node->items.items[0], NO_HINT));
    const struct type *first = items.items[0]->type;
    hint = stored_as(vd__collection_type(typing->compiler, node->span,
                                         node->kind == NODE_SET ? TYPE_SET : TYPE_LIST, NULL,
                                         computed_type(first)));
  }
  const struct hint element = {hint.type->element, hint.relation};
  while (items.count < count)
    APPEND(typing->compiler, &items, vd__check(typing, node->items.items[items.count], element));
  struct expression *literal =
      vd__new_temporary(typing, EXPRESSION_COLLECTION, hint.type, node->span);
  literal->items = items;
  return literal;
}

static const struct expression *infer_index(struct typing *typing, const struct node *node) {
  const struct expression *whole = vd__infer(typing, node->left, NO_HINT);
  const struct type *type = whole->type;
  switch (type->kind) {
  case TYPE_MAP:
    return EXPRESSION(typing, EXPRESSION_LOOKUP, type->element, node->span, .left = whole,
                      .right = vd__check(typing, node->right, compared_with(type->key)));
  case TYPE_LIST:
    return EXPRESSION(typing, EXPRESSION_ELEMENT, type->element, node->span, .left = whole,
                      .right = vd__check(typing, node->right, stored_as(&vd__int_type)));
  case TYPE_BAG:
    return EXPRESSION(typing, EXPRESSION_COPIES, &vd__int_type, node->span, .left = whole,
                      .right = vd__check(typing, node->right, compared_with(type->element)));
  default:
    vd__reject(typing->compiler, node->span, "`%s` cannot be indexed%s",
               vd__spell_type(typing->compiler, type),
               type->kind == TYPE_SET     ? ": test a member with `in`"
               : type->kind == TYPE_QUEUE ? ": read its `first` or its `last`"
                                          : "");
  }
}

const struct expression *vd__check_domain(struct typing *typing, const struct node *node,
                                          struct hint hint, const struct type **member) {
  node = vd__choose_reading(typing, node);
  if (node->operation == OPERATOR_INTERVAL) {
    *member = &vd__int_type;
    const struct expression *low = vd__check(typing, node->left, stored_as(*member));
    return EXPRESSION(typing, EXPRESSION_INTERVAL, *member, node->span, .left = low,
                      .right = vd__check(typing, node->right, stored_as(*member)));
  }
  const struct expression *domain = vd__infer(typing, node, hint);
  if (!is_collection(domain->type))
    vd__reject(typing->compiler, node->span,
               "expected a collection or an interval, but this is `%s`%s",
               vd__spell_type(typing->compiler, domain->type),
               is_text(domain->type) ? ": look for a part with `contains(s, part)`" : "");
  *member = member_type(domain->type);
  return domain;
}

void vd__note_quantifier(struct typing *typing, struct span span) {
  if (typing->is_constant)
    vd__reject(typing->compiler, span, "a constant cannot use a quantifier");
  typing->cost.is_unfit_for_constants = true;
}

static const struct expression *infer_quantifier(struct typing *typing, const struct node *node) {
  vd__note_quantifier(typing, node->span);
  const struct type *member;
  const struct expression *domain = vd__check_domain(typing, node->left, NO_HINT, &member);
  const struct scoped *mark = typing->compiler->innermost;
  struct variable *variable = vd__new_variable(typing, node->binder->span, AREA_FRAME, member);
  vd__bind(typing, node->binder, variable, "a quantifier's variable");
  const bool is_sum = node->operation == OPERATOR_SUM;
  const struct expression *body =
      is_sum ? vd__infer(typing, node->right, NO_HINT) : vd__check_condition(typing, node->right);
  vd__leave_scope(typing->compiler, mark);
  vd__refuse_secret(typing, body);
  if (is_sum && !is_number(body->type))
    vd__reject(typing->compiler, body->span, "`sum` adds numbers, but this is `%s`",
               vd__spell_type(typing->compiler, body->type));
  return EXPRESSION(typing, EXPRESSION_QUANTIFIER, computed_type(body->type), node->span,
                    .operation = node->operation, .variable = variable, .left = domain,
                    .right = body);
}

static const struct expression *infer(struct typing *typing, const struct node *node,
                                      struct hint hint) {
  switch (node->kind) {
  case NODE_INTEGER:
    return infer_integer(typing, node);
  case NODE_FLOAT:
    return vd__word_constant(typing, &vd__float_type, node->span, real_word(node->literal.real));
  case NODE_STRING:
    return infer_string(typing, node, hint);
  case NODE_NAME:
    return vd__infer_name(typing, node, hint);
  case NODE_UNARY:
    return vd__infer_unary(typing, node);
  case NODE_BINARY:
    return vd__infer_binary(typing, node);
  case NODE_CHOICE:
    return vd__infer_choice(typing, node, hint);
  case NODE_MEMBER:
  case NODE_POSITION:
    return vd__infer_member(typing, node);
  case NODE_INDEX:
    return infer_index(typing, node);
  case NODE_CALL:
    return vd__infer_call(typing, node);
  case NODE_TUPLE:
    return infer_tuple(typing, node, hint);
  case NODE_LIST:
  case NODE_SET:
    return infer_collection(typing, node, hint);
  case NODE_QUANTIFIER:
    return infer_quantifier(typing, node);
  case NODE_DURATION:
    break;
  }
  return vd__infer_duration(typing, node, node->span);
}

const struct expression *vd__infer(struct typing *typing, const struct node *node,
                                   struct hint hint) {
  vd__descend(typing->compiler, node->span);
  const struct expression *expression = infer(typing, vd__choose_reading(typing, node), hint);
  ascend(typing->compiler);
  typing->cost.operations++;

  /* Constants are evaluated on loading, which must be quick whatever the text. */
  if (typing->spec ||
      (expression->kind != EXPRESSION_COMBINE && !expression->type->nests_collections))
    return expression;
  if (typing->is_constant)
    vd__reject(typing->compiler, node->span,
               "a constant cannot use set algebra, a map, or a collection inside another");
  typing->cost.is_unfit_for_constants = true;
  return expression;
}
