/* Evaluates expressions to terms. Each fault that one could have becomes a condition. */
#include "tools/prove/smt/integers.h"
#include "tools/prove/smt/theory.h"

enum { LONGEST_SHIFT = 63 };

static void refuse_floats(struct theory *theory, const struct type *type) {
  if (type->kind == TYPE_FLOAT)
    smt_abandon(&theory->smt, "floats can be stored and passed on, but not computed with");
}

symbolic evaluate_if(struct theory *theory, term condition, const struct expression *expression) {
  const term guard = theory->guard;
  theory->guard = smt_and(&theory->smt, guard, condition);
  const symbolic value = theory->guard == NO ? symbolic_constant(theory, expression->type, NULL)
                                             : evaluate_symbolic(theory, expression);
  theory->guard = guard;
  return value;
}

static symbolic look_up(struct theory *theory, const struct expression *lookup, symbolic map,
                        symbolic key) {
  const struct type *type = lookup->left->type;
  const term is_there = has_member(theory, type, map, key);
  const symbolic value = part_at(theory, map, PART_VALUES, key);
  if (type->fallback)
    return symbolic_if(theory, is_there, value, evaluate_symbolic(theory, type->fallback));
  if (is_collection(type->element))
    return symbolic_if(theory, is_there, value, symbolic_constant(theory, type->element, NULL));
  forbid_fault(theory, is_there, FAULT_KEY, lookup->span);
  return value;
}

symbolic select_part(struct theory *theory, const struct expression *selection, symbolic whole,
                     symbolic *key) {
  struct smt *smt = &theory->smt;
  if (selection->kind == EXPRESSION_FIELD)
    return whole->parts[selection->field - selection->left->type->fields.items];
  if (selection->kind == EXPRESSION_LOOKUP)
    return look_up(theory, selection, whole, *key);
  const enum fault fault = selection->kind == EXPRESSION_ITEM ? FAULT_ITEM
                           : *key                             ? FAULT_INDEX
                                                              : FAULT_EMPTY;
  if (!*key)
    *key = scalar(theory, selection->kind == EXPRESSION_FIRST
                              ? smt_number(smt, 0)
                              : smt_calculate(smt, SMT_SUBTRACT, whole->term, smt_number(smt, 1)));
  const term index = (*key)->term;
  forbid_fault(theory,
               smt_and(smt, smt_within(smt, index, NATURALS), smt_less(smt, index, whole->term)),
               fault, selection->span);
  return part_at(theory, whole, PART_ITEMS, *key);
}

static symbolic evaluate_selection(struct theory *theory, const struct expression *selection) {
  theory->context.hidden_count++;
  const symbolic whole = evaluate_symbolic(theory, selection->left);
  theory->context.hidden_count--;
  symbolic key = selection->right ? evaluate_symbolic(theory, selection->right) : NULL;
  return select_part(theory, selection, whole, &key);
}

static symbolic evaluate_items(struct theory *theory, const struct expression *expression) {
  struct symbolic *items = new_symbolic(theory, NULL, expression->items.count);
  for (size_t i = 0; i < items->count; i++)
    items->parts[i] = evaluate_symbolic(theory, expression->items.items[i]);
  return items;
}

static term apply_uninterpreted(struct theory *theory, const struct function *function,
                                symbolic arguments) {
  term_array words = {0};
  flatten(theory, arguments, &words);
  while (theory->computes.count <= words.count)
    SMT_PUSH(&theory->smt, &theory->computes, NULL);
  const struct unknown **unknown = &theory->computes.items[words.count];
  if (!*unknown)
    *unknown = smt_declare(&theory->smt, (struct unknown){function->name, words.count,
                                                          .range = {INT32_MIN, INT32_MAX}});
  return smt_apply(&theory->smt, *unknown, words.items);
}

static symbolic call_function(struct theory *theory, const struct expression *call) {
  const struct function *function = call->function;
  const symbolic arguments = evaluate_items(theory, call);
  if (function->is_uninterpreted)
    return scalar(theory, apply_uninterpreted(theory, function, arguments));
  struct context *context = &theory->context;
  const size_t caller = context->areas[AREA_FRAME];
  const size_t frame = reserve_cells(theory, function->frame_width);
  spend_fuel(theory);
  if (arguments->count > 0)
    write_cells(theory, frame, function->parameters, arguments);
  context->areas[AREA_FRAME] = frame;
  context->hidden_count++;
  const symbolic result = evaluate_symbolic(theory, call->left);
  context->hidden_count--;
  context->areas[AREA_FRAME] = caller;
  theory->cells.count = frame;
  return result;
}

/* Only for a result with bounds, since no counter could be proved never to overflow. Which have
 * them depends on the turn, so an invariant that is assumed says nothing of it. */
static term forbid_overflow(struct theory *theory, term result, struct span span) {
  struct smt *smt = &theory->smt;
  if (result->is_truth || theory->context.is_granted)
    return result;
  if (!result->is_finite && !theory->open_overflow.source &&
      span.source != model_in(theory)->source)
    theory->open_overflow = span;
  if (result->is_finite)
    forbid_fault(theory,
                 smt_and(smt, smt_at_most(smt, smt_number(smt, INT64_MIN), result),
                         smt_at_most(smt, result, smt_number(smt, INT64_MAX))),
                 FAULT_OVERFLOW, span);
  return result;
}

term calculate_symbolic(struct theory *theory, const struct type *type, enum operation operation,
                        term a, term b, struct span span) {
  struct smt *smt = &theory->smt;
  smt->place = span;
  refuse_floats(theory, type);
  if (operation == OPERATOR_DIVIDE || operation == OPERATOR_REMAINDER)
    forbid_fault(theory, smt_not(smt, smt_is(smt, b, 0)), FAULT_DIVISION, span);
  if (operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT)
    forbid_fault(theory, smt_within(smt, b, (struct extent){0, LONGEST_SHIFT}), FAULT_SHIFT, span);
  const term result = smt_operate(smt, operation, a, b);
  const bool may_grow = operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT ||
                        operation == OPERATOR_MULTIPLY || operation == OPERATOR_DISTANCE ||
                        operation == OPERATOR_SHIFT_LEFT ||
                        (operation == OPERATOR_DIVIDE && b->range.low < 0);
  return may_grow ? forbid_overflow(theory, result, span) : result;
}

static term evaluate_operator(struct theory *theory, const struct expression *expression) {
  const struct type *type = expression->left->type;
  const enum operation operation = expression->operation;
  const symbolic left = evaluate_symbolic(theory, expression->left);
  const symbolic right = evaluate_symbolic(theory, expression->right);
  /* To the evaluator a record of one field is just a word. */
  if (expression->kind != EXPRESSION_DEEP_COMPARISON && !is_struct(type))
    return calculate_symbolic(theory, type, operation, left->term, right->term, expression->span);
  theory->smt.place = expression->span;
  refuse_floats(theory, type);
  if (operation != OPERATOR_EQUAL && operation != OPERATOR_UNEQUAL)
    smt_abandon(&theory->smt, "strings can be compared only for equality");
  const term are_equal = symbolic_equal(theory, type, left, right);
  return operation == OPERATOR_EQUAL ? are_equal : smt_not(&theory->smt, are_equal);
}

static term connect(struct theory *theory, const struct expression *expression) {
  struct smt *smt = &theory->smt;
  const term left = term_of(theory, expression->left);
  if (expression->kind == EXPRESSION_AND)
    return smt_and(smt, left, evaluate_if(theory, left, expression->right)->term);
  return smt_or(smt, left, evaluate_if(theory, smt_not(smt, left), expression->right)->term);
}

static term test_membership(struct theory *theory, const struct expression *test) {
  struct smt *smt = &theory->smt;
  const struct expression *domain = test->right;
  const symbolic member = evaluate_symbolic(theory, test->left);
  if (domain->kind != EXPRESSION_INTERVAL)
    return has_member(theory, domain->type, evaluate_symbolic(theory, domain), member);
  const term is_above = smt_at_most(smt, term_of(theory, domain->left), member->term);
  return smt_and(
      smt, is_above,
      smt_at_most(smt, member->term, evaluate_if(theory, is_above, domain->right)->term));
}

struct tour begin_tour(struct theory *theory, const struct expression *domain) {
  struct smt *smt = &theory->smt;
  if (domain->kind != EXPRESSION_INTERVAL)
    return tour_of(theory, domain->type, evaluate_symbolic(theory, domain));
  const term first = term_of(theory, domain->left);
  const term end = smt_calculate(smt, SMT_ADD, term_of(theory, domain->right), smt_number(smt, 1));
  return (struct tour){.next = first, .end = end, .span = domain->span};
}

static term evaluate_body(struct theory *theory, const struct expression *quantifier,
                          symbolic member, term is_reached) {
  const struct variable *variable = quantifier->variable;
  write_cells(theory, cell_of(theory, variable->address), variable->type, member);
  theory->context.hidden_count++;
  const term body = evaluate_if(theory, is_reached, quantifier->right)->term;
  theory->context.hidden_count--;
  return body;
}

/* A fault is forbidden for every member, though the checker stops at the first that decides. The
 * truth says that there is none, so that an invariant which is assumed says so too. */
static term bind_members(struct theory *theory, const struct expression *quantifier,
                         const struct tour *tour) {
  struct smt *smt = &theory->smt;
  struct context *context = &theory->context;
  const size_t first = context->variable_count;
  const term was_intact = context->is_intact;
  const term guard = theory->guard;
  symbolic member;
  const term is_member = tour_any(theory, tour, &member);
  const term body = evaluate_body(theory, quantifier, member, is_member);
  const term is_sound = context->is_intact == was_intact
                            ? YES
                            : smt_implies(smt, smt_and(smt, guard, was_intact), context->is_intact);
  context->variable_count = first;
  if (context->is_intact != was_intact)
    context->is_intact = smt_forall(smt, first, context->is_intact);
  if (quantifier->operation == OPERATOR_FORALL)
    return smt_forall(smt, first, smt_implies(smt, is_member, smt_and(smt, is_sound, body)));
  return smt_not(smt, smt_forall(smt, first, smt_not(smt, smt_and(smt, is_member, body))));
}

static term decide(struct theory *theory, const struct expression *quantifier, struct tour *tour) {
  struct smt *smt = &theory->smt;
  const term decisive = quantifier->operation == OPERATOR_EXISTS ? YES : NO;
  term is_decided = NO;
  symbolic member;
  for (term has_more; (has_more = tour_next(theory, tour, &member)) != NO;) {
    const term body =
        evaluate_body(theory, quantifier, member, smt_and(smt, has_more, smt_not(smt, is_decided)));
    is_decided = smt_or(smt, is_decided, smt_and(smt, has_more, smt_equal(smt, body, decisive)));
  }
  return smt_equal(smt, is_decided, decisive);
}

static term accumulate(struct theory *theory, const struct expression *quantifier,
                       struct tour *tour) {
  struct smt *smt = &theory->smt;
  const bool is_sum = quantifier->operation == OPERATOR_SUM;
  term result = is_sum ? smt_number(smt, 0) : NULL;
  symbolic member;
  refuse_floats(theory, quantifier->type);
  if (!is_sum)
    forbid_fault(theory, smt_less(smt, tour->next, tour->end), FAULT_EMPTY, quantifier->span);
  for (term has_more; (has_more = tour_next(theory, tour, &member)) != NO;) {
    const term body = evaluate_body(theory, quantifier, member, has_more);
    result =
        !result
            ? body
            : smt_if(smt, has_more,
                     smt_operate(smt, is_sum ? OPERATOR_ADD : quantifier->operation, result, body),
                     result);
    if (is_sum)
      (void)forbid_overflow(theory, result, quantifier->span);
  }
  return result ?: smt_number(smt, 0);
}

static term quantify(struct theory *theory, const struct expression *quantifier) {
  struct tour tour = begin_tour(theory, quantifier->left);
  theory->smt.place = tour.span = quantifier->span;
  if (quantifier->operation != OPERATOR_FORALL && quantifier->operation != OPERATOR_EXISTS)
    return accumulate(theory, quantifier, &tour);
  return (!tour.type || is_indexed(tour.type)) && is_short(theory, &tour)
             ? decide(theory, quantifier, &tour)
             : bind_members(theory, quantifier, &tour);
}

static term convert(struct theory *theory, const struct expression *conversion) {
  struct smt *smt = &theory->smt;
  const struct extent range = {conversion->type->low, conversion->type->high};
  refuse_floats(theory, conversion->type);
  refuse_floats(theory, conversion->left->type);
  const term value = term_of(theory, conversion->left);
  const term fits = smt_within(smt, value, range);
  if (conversion->kind == EXPRESSION_NARROW) {
    forbid_fault(theory, fits, FAULT_RANGE, conversion->span);
    return value;
  }
  theory->turn->wraps =
      smt_or(smt, theory->turn->wraps, smt_and(smt, theory->guard, smt_not(smt, fits)));
  return smt_wrap(smt, value, range);
}

static term test_class(struct theory *theory, const struct expression *test) {
  struct smt *smt = &theory->smt;
  const int64_t number = test->right->constant->integer;
  const term reference = term_of(theory, test->left->left);
  const term is_null = smt_is(smt, reference, 0);
  return number == 0
             ? is_null
             : smt_and(smt, smt_not(smt, is_null),
                       is_of_class(theory, reference, model_in(theory)->classes.items[number - 1]));
}

static term compute_word(struct theory *theory, const struct expression *expression) {
  struct smt *smt = &theory->smt;
  const struct expression *left = expression->left;
  if (expression->kind == EXPRESSION_TEXT_TEST ||
      (expression->kind == EXPRESSION_SIZE && is_text(left->type)))
    smt_abandon(smt, "strings can be compared only for equality");
  switch (expression->kind) {
  case EXPRESSION_NOT:
    return smt_not(smt, term_of(theory, left));
  case EXPRESSION_AND:
  case EXPRESSION_OR:
    return connect(theory, expression);
  case EXPRESSION_IN:
    return test_membership(theory, expression);
  case EXPRESSION_COPIES: {
    const symbolic bag = evaluate_symbolic(theory, left);
    return copies_of(theory, left->type, bag, evaluate_symbolic(theory, expression->right));
  }
  case EXPRESSION_SIZE:
    return size_of(theory, left->type, evaluate_symbolic(theory, left));
  case EXPRESSION_QUANTIFIER:
    return quantify(theory, expression);
  case EXPRESSION_TO_FLOAT:
  case EXPRESSION_NARROW:
  case EXPRESSION_CAST:
    return convert(theory, expression);
  default:
    return is_class_test(expression) ? test_class(theory, expression)
                                     : evaluate_operator(theory, expression);
  }
}

static symbolic build_collection(struct theory *theory, const struct expression *expression) {
  const struct type *type = expression->type;
  if (expression->kind == EXPRESSION_COMBINE) {
    const symbolic left = evaluate_symbolic(theory, expression->left);
    const symbolic right = evaluate_symbolic(theory, expression->right);
    theory->smt.place = expression->span;
    return combination(theory, type, expression->operation, left, right);
  }
  symbolic built = symbolic_constant(theory, type, NULL);
  for (size_t i = 0; i < expression->items.count; i++)
    built = with_member(theory, type, built, evaluate_symbolic(theory, expression->items.items[i]));
  return built;
}

static symbolic choose(struct theory *theory, const struct expression *choice) {
  const term condition = term_of(theory, choice->condition);
  const symbolic yes = evaluate_if(theory, condition, choice->left);
  return symbolic_if(theory, condition, yes,
                     evaluate_if(theory, smt_not(&theory->smt, condition), choice->right));
}

/* Keeps a value for the report of a condition that fails. */
static symbolic note_reading(struct theory *theory, const struct expression *expression,
                             symbolic value) {
  struct text name = {0};
  if (theory->context.hidden_count > 0 || !expression->span.source ||
      (expression->kind == EXPRESSION_VARIABLE && !expression->variable->name))
    return value;
  vd__quote_source(&name, expression->span);
  const char *kept = smt_keep(&theory->smt, &name);
  SMT_PUSH(&theory->smt, &theory->readings,
           (struct exhibit){kept, expression->type, value, theory->guard, false});
  return value;
}

symbolic evaluate_symbolic(struct theory *theory, const struct expression *expression) {
  const struct variable *variable = expression->variable;
  if (expression->span.source)
    theory->smt.place = expression->span;
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
    return note_reading(theory, expression,
                        read_cells(theory, cell_of(theory, variable->address), variable->type));
  case EXPRESSION_CONSTANT:
    return symbolic_constant(theory, expression->type, expression->constant);
  case EXPRESSION_FIELD:
  case EXPRESSION_LOOKUP:
  case EXPRESSION_ELEMENT:
  case EXPRESSION_ITEM:
  case EXPRESSION_FIRST:
  case EXPRESSION_LAST:
    return note_reading(theory, expression, evaluate_selection(theory, expression));
  case EXPRESSION_CHOICE:
    return choose(theory, expression);
  case EXPRESSION_STRUCT:
    return evaluate_items(theory, expression);
  case EXPRESSION_HOLD:
    return evaluate_symbolic(theory, expression->left);
  case EXPRESSION_LET:
    write_cells(theory, cell_of(theory, expression->address), expression->left->type,
                evaluate_symbolic(theory, expression->left));
    return evaluate_symbolic(theory, expression->right);
  case EXPRESSION_CALL:
    return note_reading(theory, expression, call_function(theory, expression));
  case EXPRESSION_COMBINE:
  case EXPRESSION_COLLECTION:
    return build_collection(theory, expression);
  default:
    return scalar(theory, compute_word(theory, expression));
  }
}
