/* Type-checks statements. */
#include "monitor/lang/typing/typing.h"

static struct statement *add_statement(struct typing *typing, struct block *block,
                                       enum statement_kind kind,
                                       const struct statement_syntax *syntax) {
  struct statement *statement =
      NEW(typing->compiler, struct statement, .kind = kind, .operation = syntax->operation,
          .failure = syntax->failure, .reason = syntax->reason, .span = syntax->span);
  *(block->last ? &block->last->next : &block->first) = statement;
  block->last = statement;
  return statement;
}

/* Records the way from a variable to `place`, and returns the place with keys that are stable.
 * Even a removal adds the keys that lead to a `default`. */
static const struct expression *trace_path(struct typing *typing, struct statement *statement,
                                           const struct expression *place, bool adds_keys) {
  if (place->kind == EXPRESSION_VARIABLE) {
    statement->variable = place->variable;
    return place;
  }
  struct expression *step = NEW_ARRAY(typing->compiler, struct expression, 1);
  *step = *place;
  adds_keys |= place->left->type->fallback != NULL;
  step->left = trace_path(typing, statement, place->left, adds_keys);
  if (step->kind == EXPRESSION_LOOKUP && adds_keys)
    step->right = vd__convert(typing, step->right, stored_as(step->left->type->key));
  if (step->right)
    step->right = vd__stabilise(typing, step->right);
  APPEND(typing->compiler, &statement->path, step);
  return step;
}

/* Changing a collection copies it while a local shares it, as after `let s = m[k]`. So the nearest
 * locals first let go, if they turn out to have no later use. */
static void add_releases(struct typing *typing, struct block *block,
                         const struct statement_syntax *syntax) {
  enum { NEAREST = 8 };
  const struct scoped *scoped = typing->compiler->innermost;
  for (size_t i = 0; scoped && i < NEAREST; i++, scoped = scoped->previous)
    if (scoped->is_local_copy)
      add_statement(typing, block, STATEMENT_RELEASE, syntax)->variable = scoped->variable;
}

/* `value` may be NULL. */
static struct statement *add_change(struct typing *typing, struct block *block,
                                    enum statement_kind kind, const struct statement_syntax *syntax,
                                    const struct expression *place,
                                    const struct expression *value) {
  add_releases(typing, block, syntax);
  struct statement *statement = add_statement(typing, block, kind, syntax);
  statement->place = trace_path(typing, statement, place,
                                kind != STATEMENT_REMOVE && kind != STATEMENT_REMOVE_ALL);
  statement->value = value ? vd__stabilise(typing, value) : NULL;
  return statement;
}

static const struct expression *check_place(struct typing *typing, const struct node *node) {
  const struct expression *place = vd__infer(typing, node, NO_HINT);
  const struct expression *root = place;
  while (root->kind >= EXPRESSION_FIELD && root->kind <= EXPRESSION_LAST) {
    root = root->left;
    node = node->left;
  }
  if (root->kind == EXPRESSION_VARIABLE && root->variable->is_mutable)
    return place;
  if (node->kind == NODE_NAME && node->name.symbol->scoped)
    vd__reject(typing->compiler, node->span, "`%s` is %s, so it cannot change",
               node->name.symbol->text, node->name.symbol->scoped->role);
  vd__reject(typing->compiler, place->span, "only a `var`, or a part of one, can change");
}

static void check_add_or_remove(struct typing *typing, const struct statement_syntax *syntax,
                                const struct expression *place, struct block *block) {
  const bool is_adding = syntax->operation == OPERATOR_ADD;
  const struct type *type = place->type;
  if (is_adding && type->key)
    vd__reject(typing->compiler, syntax->name.span, "add to a map with `map[key] = value`");
  const struct hint member = {member_type(type), is_adding ? TYPES_WIDEN : TYPES_COMPARE};
  struct hint hint = member;
  if (!is_collection(member.type) && is_collection_literal(syntax->value))
    hint.type = vd__collection_type(typing->compiler, syntax->span, TYPE_LIST, NULL, member.type);
  const struct expression *value = vd__infer(typing, syntax->value, hint);
  if (is_collection(value->type) &&
      vd__types_relate(member_type(value->type), member.type, member.relation))
    add_change(typing, block, is_adding ? STATEMENT_ADD_ALL : STATEMENT_REMOVE_ALL, syntax, place,
               value);
  else
    add_change(typing, block, is_adding ? STATEMENT_ADD : STATEMENT_REMOVE, syntax, place,
               vd__convert(typing, value, member));
}

static void check_assignment(struct typing *typing, const struct statement_syntax *syntax,
                             struct block *block) {
  const enum operation operation = syntax->operation;
  const struct expression *place = check_place(typing, syntax->target);
  const struct hint hint = stored_as(place->type);
  if (!syntax->value) {
    vd__refuse_secret(typing, place);
    if (!is_number(place->type))
      vd__reject(typing->compiler, syntax->name.span, "`%s` does not apply to `%s`",
                 syntax->name.symbol->text, vd__spell_type(typing->compiler, place->type));
    const union word one = is_integer(place->type) ? (union word){.integer = 1} : real_word(1);
    const struct type *type = is_integer(place->type) ? &vd__int_type : place->type;
    add_change(typing, block, STATEMENT_UPDATE, syntax, place,
               vd__word_constant(typing, type, syntax->name.span, one));
    return;
  }
  if (is_collection(place->type) && (operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT)) {
    check_add_or_remove(typing, syntax, place, block);
    return;
  }
  const struct expression *value = vd__infer(typing, syntax->value, hint);
  if (operation != OPERATOR_NONE)
    value = vd__apply_operator(typing, operation, syntax->name, syntax->span, place, value);
  const struct expression *converted = vd__convert(typing, value, hint);
  if (operation != OPERATOR_NONE && value->kind == EXPRESSION_ARITHMETIC)
    add_change(typing, block, STATEMENT_UPDATE, syntax, place, value->right);
  else
    add_change(typing, block, STATEMENT_ASSIGN, syntax, place, converted);
}

/* The target is `c[x]`, or for the first entry of a queue `q.first` or just `q`. */
static void check_removal(struct typing *typing, const struct statement_syntax *syntax,
                          struct block *block) {
  const struct node *target = syntax->target;
  const bool has_member = target->kind == NODE_INDEX;
  const struct expression *place = check_place(typing, has_member ? target->left : target);
  const bool is_first = !has_member && place->kind == EXPRESSION_FIRST;
  if (is_first)
    place = place->left;
  const struct type *type = place->type;
  const char *keyword = syntax->form == FORM_TAKE ? "take" : "delete";
  if (has_member && type->kind == TYPE_LIST)
    vd__reject(typing->compiler, target->span,
               "a list loses an item only by `%s list.first` or `list -= item`", keyword);
  if (has_member ? !is_collection(type) : !is_first && type->kind != TYPE_QUEUE)
    vd__reject(typing->compiler, target->span,
               "`%s` needs an entry of a collection, as in `%s c[x]` or `%s q.first`", keyword,
               keyword, keyword);
  const struct expression *member =
      has_member ? vd__check(typing, target->right, compared_with(member_type(type))) : NULL;
  add_change(typing, block, STATEMENT_REMOVE, syntax, place, member)->is_take =
      syntax->form == FORM_TAKE;
}

/* Zero, but for ranges that leave it out, which start at their lowest. */
static void fill_initial(const struct type *type, union word *words) {
  if (type->kind == TYPE_RANGE && (type->low > 0 || type->high < 0))
    words->integer = type->low;
  for (size_t i = 0; i < type->fields.count; i++)
    fill_initial(type->fields.items[i].type, words + type->fields.items[i].first_word);
}

static const struct expression *initial_value(struct typing *typing, const struct type *type,
                                              struct span span) {
  union word *words = NEW_ARRAY(typing->compiler, union word, type->width);
  fill_initial(type, words);
  return EXPRESSION(typing, EXPRESSION_CONSTANT, type, span, .constant = words);
}

/* A variable with no name yet, which is assigned `value`. */
static struct variable *define(struct typing *typing, const struct statement_syntax *syntax,
                               enum area area, const struct type *type,
                               const struct expression *value, struct block *block) {
  struct variable *variable = vd__new_owner(typing, syntax->binder.span, area, type);
  struct statement *statement = add_statement(typing, block, STATEMENT_ASSIGN, syntax);
  statement->variable = variable;
  statement->place = vd__read_variable(typing, variable, syntax->binder.span);
  statement->value = value;
  return variable;
}

/* A copy of a map's type in which the innermost map has the definition's `default`. */
static const struct type *with_fallback(struct typing *typing, const struct type *type,
                                        const struct statement_syntax *syntax, enum area area,
                                        struct block *block) {
  const struct span span = syntax->fallback->span;
  if (type->kind != TYPE_MAP)
    vd__reject(typing->compiler, span, "only a map has a `default`, and not one of collections");
  struct type *map = NEW_ARRAY(typing->compiler, struct type, 1);
  *map = *type;
  if (is_collection(type->element)) {
    map->element = with_fallback(typing, type->element, syntax, area, block);
    return map;
  }
  map->fallback = vd__check(typing, syntax->fallback, stored_as(type->element));
  if (map->fallback->kind != EXPRESSION_CONSTANT)
    map->fallback = vd__read_variable(
        typing, define(typing, syntax, area, type->element, map->fallback, block), span);
  return map;
}

void vd__check_definition(struct typing *typing, const struct statement_syntax *syntax,
                          enum area area, struct block *block) {
  const struct type *type = NULL;
  const struct expression *value;
  if (syntax->type) {
    type = vd__resolve_type(typing->compiler, syntax->type, USE_IN_SPEC);
    if (syntax->fallback)
      type = with_fallback(typing, type, syntax, area, block);
    value = syntax->value ? vd__check(typing, syntax->value, stored_as(type))
                          : initial_value(typing, type, syntax->span);
  } else {
    value = vd__check_value(typing, syntax->value, NULL);
    type = value->type;
  }
  struct variable *variable = define(typing, syntax, area, type, value, block);
  vd__bind(typing, &syntax->binder, variable, syntax->form == FORM_LET ? "a `let`" : NULL);
  struct scoped *name = typing->compiler->innermost;
  if (name && name->variable == variable)
    name->is_local_copy = area == AREA_FRAME && is_collection(type);
}

static void check_if(struct typing *typing, const struct statement_syntax *syntax,
                     struct statement *statement) {
  statement->value = vd__check_condition(typing, syntax->value);
  statement->body = vd__check_block(typing, &syntax->body);
  statement->alternative = vd__check_block(typing, &syntax->alternative);
}

static void check_for(struct typing *typing, const struct statement_syntax *syntax,
                      struct statement *statement) {
  const struct type *member;
  statement->value =
      vd__stabilise(typing, vd__check_domain(typing, syntax->value, NO_HINT, &member));
  struct variable *variable = vd__new_variable(typing, syntax->binder.span, AREA_FRAME, member);
  const struct scoped *mark = typing->compiler->innermost;
  vd__bind(typing, &syntax->binder, variable, "a loop's variable");
  statement->variable = variable;
  statement->body = vd__check_block(typing, &syntax->body);
  vd__leave_scope(typing->compiler, mark);

  /* What the loop uses, its next round may need. */
  for (const struct scoped *outer = mark; outer; outer = outer->previous)
    if (outer->is_local_copy && !is_spent(outer->variable, syntax->span))
      outer->variable->last_use = UINT32_MAX;
}

static void check_transition(struct typing *typing, const struct statement_syntax *syntax,
                             struct statement *statement) {
  const struct state *state = syntax->name.symbol->state;
  if (!state)
    vd__reject(typing->compiler, syntax->name.span, "`%s` has no state `%s`%s", typing->spec->name,
               syntax->name.symbol->text,
               vd__suggest_symbol(typing->compiler, syntax->name.symbol->text, MEANS_STATE));
  statement->state = state;
  statement->value =
      vd__check_fields(typing, syntax->span, state->name, state->parameters, &syntax->arguments);
}

void vd__check_statement(struct typing *typing, const struct statement_syntax *syntax,
                         struct block *block) {
  if (block->last && block->last->kind == STATEMENT_TRANSITION)
    vd__reject(typing->compiler, syntax->span, "this can never run: `->` ends the handler");
  vd__descend(typing->compiler, syntax->span);
  switch (syntax->form) {
  case FORM_LET:
  case FORM_VAR:
    vd__check_definition(typing, syntax, AREA_FRAME, block);
    break;
  case FORM_ASSIGNMENT:
    check_assignment(typing, syntax, block);
    break;
  case FORM_TAKE:
  case FORM_DELETE:
    check_removal(typing, syntax, block);
    break;
  case FORM_CHECK:
    add_statement(typing, block, STATEMENT_CHECK, syntax)->value =
        vd__check_condition(typing, syntax->value);
    break;
  case FORM_IF:
    check_if(typing, syntax, add_statement(typing, block, STATEMENT_IF, syntax));
    break;
  case FORM_FOR:
    check_for(typing, syntax, add_statement(typing, block, STATEMENT_FOR, syntax));
    break;
  case FORM_TRANSITION:
    check_transition(typing, syntax, add_statement(typing, block, STATEMENT_TRANSITION, syntax));
    break;
  }
  ascend(typing->compiler);
}

const struct statement *vd__check_block(struct typing *typing,
                                        const statement_syntax_array *syntax) {
  const struct scoped *mark = typing->compiler->innermost;
  struct block block = {0};
  for (size_t i = 0; i < syntax->count; i++)
    vd__check_statement(typing, syntax->items[i], &block);
  for (const struct scoped *local = typing->compiler->innermost; local != mark;
       local = local->previous) {
    if (!local->is_local_copy || block.last->kind == STATEMENT_TRANSITION)
      continue;
    struct statement *release =
        add_statement(typing, &block, STATEMENT_RELEASE, syntax->items[syntax->count - 1]);
    release->variable = local->variable;
    release->is_certain = true;
  }
  vd__leave_scope(typing->compiler, mark);
  return block.first;
}
