/* Runs procedures on terms. A branch splits a path in two, and they are merged where they meet
 * again. Calls are inlined, and a loop is unrolled until no path can repeat it. */
#include <stdlib.h>

#include "tools/export/smv_state.h"

enum { MOST_TURNS = 1024, DEEPEST_NESTING = 500 };

/* All zeroes is one that is never taken. */
struct course {
  term_id guard;
  term_id *values; /* the rebec's variables, and then the frame */
};

struct open_block {
  const struct statement *statement;
  struct course left;
  struct course repeated;
  struct open_block *outer;
};

/* One run of a procedure. */
struct activation {
  struct translation *translation;
  struct terms *terms;
  struct span span;
  size_t frame;   /* where that starts, among the values */
  size_t width;   /* of them all */
  unsigned depth; /* of statements, in its callers too */
  struct open_block *blocks;
};

/* False if the translation is over. */
static bool spend(const struct activation *run, size_t work) {
  struct translation *translation = run->translation;
  if (translation->fuel < work || run->terms->is_full)
    smv_refuse(translation, run->span, "this is too large to be translated to SMV");
  else
    translation->fuel -= work;
  return !translation->has_failed;
}

/* NULL if the translation is over. */
static term_id *new_values(const struct activation *run, size_t count) {
  term_id *values = spend(run, count) ? calloc(count + 1, sizeof *values) : NULL;
  if (!values)
    smv_refuse(run->translation, run->span, "out of memory");
  return values;
}

static struct course under(const struct activation *run, struct course course, term_id condition) {
  return (struct course){term_and(run->terms, course.guard, condition), course.values};
}

static void fault_if(const struct activation *run, struct course course, term_id condition) {
  fail_step(run->translation, FAULT_CELL, under(run, course, condition).guard);
}

static size_t position_of(const struct activation *run, const struct variable *variable) {
  return variable->address.offset + (variable->address.area == AREA_FRAME ? run->frame : 0);
}

static term_id value_of(const struct activation *run, struct course course,
                        const struct expression *expression, uint32_t word);

/* Gives the index of an EXPRESSION_ITEM, and those of its values that the array has: at least one.
 */
static term_id index_of(const struct activation *run, struct course course,
                        const struct expression *item, struct interval *range) {
  struct terms *terms = run->terms;
  const term_id index = value_of(run, course, item->right, 0);
  const int64_t last = item->left->type->length - 1;
  fault_if(
      run, course,
      term_or(terms, term_apply(terms, OPERATOR_LESS, index, term_constant(terms, SORT_NUMBER, 0)),
              term_apply(terms, OPERATOR_GREATER, index, term_constant(terms, SORT_NUMBER, last))));
  *range = term_at(terms, index).range;
  *range = (struct interval){MIN(MAX(range->low, 0), last), MIN(MAX(range->high, 0), last)};
  return index;
}

static term_id item_of(const struct activation *run, struct course course,
                       const struct expression *item, uint32_t word) {
  struct interval range;
  const term_id index = index_of(run, course, item, &range);
  term_id result = FALSITY;
  for (int64_t i = range.low; i <= range.high; i++) {
    const term_id value = value_of(run, course, item->left, (uint32_t)i * item->type->width + word);
    result =
        i == range.low ? value : term_if(run->terms, term_is(run->terms, index, i), value, result);
  }
  return result;
}

static term_id class_number_of(const struct activation *run, term_id rebec) {
  struct terms *terms = run->terms;
  term_id number = term_constant(terms, SORT_NUMBER, 0);
  for (rebec_slot slot = 1; slot <= run->translation->model->rebecs.count; slot++)
    number = term_if(
        terms, term_is(terms, rebec, slot),
        term_constant(terms, SORT_NUMBER, run->translation->regions[slot].class->number), number);
  return number;
}

static term_id read_variable(const struct activation *run, struct course course,
                             const struct variable *variable, uint32_t word) {
  if (variable->address.area != AREA_CREATION)
    return term_given(run->terms, course.values[position_of(run, variable) + word], course.guard);
  return variable->address.offset == SENDER_WORD
             ? run->translation->sender
             : term_constant(run->terms, SORT_REBEC, run->translation->running);
}

/* For an expression whose left operand is always evaluated first. */
static term_id operate(const struct activation *run, struct course course,
                       const struct expression *expression) {
  struct terms *terms = run->terms;
  const term_id left = value_of(run, course, expression->left, 0);
  switch (expression->kind) {
  case EXPRESSION_NOT:
    return term_not(terms, left);
  case EXPRESSION_AND:
    return term_and(terms, left, value_of(run, under(run, course, left), expression->right, 0));
  case EXPRESSION_OR:
    return term_or(terms, left,
                   value_of(run, under(run, course, term_not(terms, left)), expression->right, 0));
  case EXPRESSION_CAST:
    return term_wrap(terms, left, (struct interval){expression->type->low, expression->type->high});
  case EXPRESSION_GENERATION:
    return class_number_of(run, left);
  default:
    break;
  }
  const term_id right = value_of(run, course, expression->right, 0);
  if (expression->operation == OPERATOR_DIVIDE || expression->operation == OPERATOR_REMAINDER)
    fault_if(run, course, term_is(terms, right, 0));
  return term_apply(terms, expression->operation, left, right);
}

/* One word of it. */
static term_id value_of(const struct activation *run, struct course course,
                        const struct expression *expression, uint32_t word) {
  refuse_floats(run->translation, expression->type, expression->span);
  if (!spend(run, 1))
    return FALSITY;
  switch (expression->kind) {
  case EXPRESSION_CONSTANT:
    return term_of_word(run->terms, expression->type, expression->constant[word]);
  case EXPRESSION_VARIABLE:
    return read_variable(run, course, expression->variable, word);
  case EXPRESSION_ITEM:
    return item_of(run, course, expression, word);
  case EXPRESSION_CHOICE: {
    const term_id test = value_of(run, course, expression->condition, 0);
    const term_id yes = value_of(run, under(run, course, test), expression->left, word);
    const struct course otherwise = under(run, course, term_not(run->terms, test));
    return term_if(run->terms, test, yes, value_of(run, otherwise, expression->right, word));
  }
  default:
    return operate(run, course, expression);
  }
}

/* End to end, for the caller to free. NULL if the translation is over. */
static term_id *values_of(const struct activation *run, struct course course,
                          const struct expression *const *items, size_t count) {
  size_t width = 0;
  for (size_t i = 0; i < count; i++)
    width += items[i]->type->width;
  term_id *values = new_values(run, width);
  for (size_t i = 0, at = 0; values && i < count; i++)
    for (uint32_t word = 0; word < items[i]->type->width; word++)
      values[at++] = value_of(run, course, items[i], word);
  return values;
}

/* Follows the rest of the statement's path from `place`, where `is_here` holds. */
static void store(const struct activation *run, struct course course,
                  const struct statement *statement, size_t step, term_id *place, term_id is_here,
                  const term_id *values) {
  if (step == statement->path.count) {
    for (uint32_t word = 0; word < statement->place->type->width; word++)
      place[word] = term_if(run->terms, is_here, values[word], place[word]);
    return;
  }
  const struct expression *item = statement->path.items[step];
  struct interval range;
  const term_id index = index_of(run, course, item, &range);
  for (int64_t i = range.low; i <= range.high; i++)
    store(run, course, statement, step + 1, place + (size_t)i * item->type->width,
          term_and(run->terms, is_here, term_is(run->terms, index, i)), values);
}

static struct course branch_off(const struct activation *run, struct course course,
                                term_id condition) {
  const term_id guard = under(run, course, condition).guard;
  term_id *values = guard == FALSITY ? NULL : new_values(run, run->width);
  if (!values)
    return (struct course){0};
  memcpy(values, course.values, run->width * sizeof *values);
  return (struct course){guard, values};
}

/* Takes `from`, which is then never taken. */
static void merge(const struct activation *run, struct course *into, struct course *from) {
  struct terms *terms = run->terms;
  if (!into->values) {
    *into = *from;
  } else if (from->values) {
    for (size_t i = 0; i < run->width; i++)
      if (into->values[i] != from->values[i])
        into->values[i] =
            term_if(terms, from->guard, term_given(terms, from->values[i], from->guard),
                    term_given(terms, into->values[i], into->guard));
    into->guard = term_or(terms, into->guard, from->guard);
    free(from->values);
  }
  *from = (struct course){0};
}

static void run_statements(struct activation *run, struct course *course,
                           const struct statement *statement);

static void run_if(struct activation *run, struct course *course,
                   const struct statement *statement) {
  const term_id test = value_of(run, *course, statement->value, 0);
  if (test == TRUTH || test == FALSITY) {
    run_statements(run, course, test == TRUTH ? statement->body : statement->alternative);
    return;
  }
  struct course yes = branch_off(run, *course, test);
  struct course no = branch_off(run, *course, term_not(run->terms, test));
  free(course->values);
  run_statements(run, &yes, statement->body);
  run_statements(run, &no, statement->alternative);
  merge(run, &no, &yes);
  *course = no;
}

static void run_block(struct activation *run, struct course *course,
                      const struct statement *statement) {
  struct open_block block = {statement, .outer = run->blocks};
  run->blocks = &block;
  for (unsigned turn = 0; course->values; turn++) {
    if (turn > MOST_TURNS)
      smv_refuse(run->translation, statement->span,
                 "SMV needs this loop unrolled, and it is not seen to end within 1024 turns");
    run_statements(run, course, statement->body);
    merge(run, &block.left, course);
    merge(run, course, &block.repeated);
  }
  run->blocks = block.outer;
  *course = block.left;
}

static void jump(const struct activation *run, struct course *course,
                 const struct statement *statement) {
  for (struct open_block *block = run->blocks; block; block = block->outer)
    if (block->statement == statement->block)
      merge(run, statement->kind == STATEMENT_LEAVE ? &block->left : &block->repeated, course);
}

/* `result` is where that goes, or NULL. */
static void call(const struct activation *caller, struct course outer,
                 const struct procedure *procedure, const term_id *arguments, term_id *result) {
  struct activation run = {caller->translation,
                           caller->terms,
                           procedure->span,
                           caller->frame,
                           caller->frame + procedure->frame_width,
                           .depth = caller->depth};
  if (run.depth > DEEPEST_NESTING)
    smv_refuse(run.translation, run.span,
               "SMV needs this method inlined, and its recursion is not seen to end");
  struct course course = {outer.guard, new_values(&run, run.width)};
  if (!course.values)
    return;
  memcpy(course.values, outer.values, run.frame * sizeof *course.values);
  for (size_t i = 0; i < procedure->variables.count; i++) {
    const struct variable *variable = procedure->variables.items[i];
    for (uint32_t word = 0; word < variable->type->width; word++)
      course.values[position_of(&run, variable) + word] =
          i < procedure->parameter_count ? arguments[variable->address.offset + word]
                                         : term_of_word(run.terms, variable->type, (union word){0});
  }
  run_statements(&run, &course, procedure->body);
  if (!course.values)
    return;
  memcpy(outer.values, course.values, run.frame * sizeof *course.values);
  if (result)
    memcpy(result, &course.values[position_of(&run, procedure->result)],
           procedure->result->type->width * sizeof *result);
  free(course.values);
}

static void send(const struct activation *run, struct course course,
                 const struct statement *statement, const term_id *arguments) {
  struct translation *translation = run->translation;
  const term_id target = value_of(run, course, statement->value, 0);
  const struct interval slots = term_at(run->terms, target).range;
  for (int64_t slot = slots.low; slot <= slots.high && !translation->has_failed; slot++) {
    const term_id is_target = term_is(run->terms, target, slot);
    if (slot == 0 || !translation->regions[slot].class->servers[statement->number])
      fault_if(run, course, is_target);
    else if (spend(run, translation->regions[slot].overflow - translation->regions[slot].queue))
      enqueue(translation, under(run, course, is_target).guard, (rebec_slot)slot,
              term_constant(run->terms, SORT_REBEC, translation->running),
              translation->model->selectors.items[statement->number], arguments);
  }
}

/* Steps exclude each other, so they share the inputs. One that is too great stands for 0. */
static term_id choose(const struct activation *run, uint32_t count) {
  struct translation *translation = run->translation;
  struct terms *terms = run->terms;
  const uint32_t number = translation->choice_count++;
  if (number == translation->choices.count && !ARRAY_PUSH(&translation->choices, count)) {
    smv_refuse(translation, run->span, "out of memory");
    return FALSITY;
  }
  translation->choices.items[number] = MAX(translation->choices.items[number], count);
  const struct interval range = {0, (INT64_C(1) << bits_for((struct interval){0, count - 1})) - 1};
  const term_id input =
      term_make(terms, (struct term){TERM_CHOICE, SORT_NUMBER, number, .range = range});
  const term_id fits =
      term_apply(terms, OPERATOR_LESS, input, term_constant(terms, SORT_NUMBER, count));
  return term_if(terms, fits, term_given(terms, input, fits), term_constant(terms, SORT_NUMBER, 0));
}

/* An index may read the array that is assigned to, so the indexes are read from a copy. */
static void assign(const struct activation *run, struct course course,
                   const struct statement *statement) {
  term_id *values = values_of(run, course, &statement->value, 1);
  const struct course before = statement->path.count > 1 ? branch_off(run, course, TRUTH) : course;
  if (values && before.values)
    store(run, before, statement, 0, &course.values[position_of(run, statement->variable)], TRUTH,
          values);
  if (before.values != course.values)
    free(before.values);
  free(values);
}

static void call_or_send(const struct activation *run, struct course course,
                         const struct statement *statement) {
  term_id *arguments = values_of(run, course, statement->items.items, statement->items.count);
  if (arguments && statement->kind == STATEMENT_SEND)
    send(run, course, statement, arguments);
  else if (arguments)
    call(run, course, statement->procedure, arguments,
         statement->variable ? &course.values[position_of(run, statement->variable)] : NULL);
  free(arguments);
}

static void run_statement(struct activation *run, struct course *course,
                          const struct statement *statement) {
  switch (statement->kind) {
  case STATEMENT_ASSIGN:
    assign(run, *course, statement);
    break;
  case STATEMENT_CHECK: {
    const term_id fails = term_not(run->terms, value_of(run, *course, statement->value, 0));
    fail_step(run->translation, statement->failure == FAILURE_REQUIRE ? ASSERTION_CELL : FAULT_CELL,
              under(run, *course, fails).guard);
    break;
  }
  case STATEMENT_IF:
    run_if(run, course, statement);
    break;
  case STATEMENT_BLOCK:
    run_block(run, course, statement);
    break;
  case STATEMENT_LEAVE:
  case STATEMENT_REPEAT:
    jump(run, course, statement);
    break;
  case STATEMENT_CHOOSE:
    course->values[position_of(run, statement->variable)] = choose(run, statement->number);
    break;
  default:
    call_or_send(run, *course, statement);
  }
}

static void run_statements(struct activation *run, struct course *course,
                           const struct statement *statement) {
  run->depth++;
  for (; statement && course->values && spend(run, 1); statement = statement->next)
    run_statement(run, course, statement);
  run->depth--;
}

void execute_server(struct translation *translation, const struct procedure *server,
                    term_id *variables, const term_id *arguments) {
  const struct activation run = {translation, &translation->terms, server->span,
                                 .frame = translation->regions[translation->running].class->width};
  call(&run, (struct course){TRUTH, variables}, server, arguments, NULL);
}

term_id evaluate_condition(struct translation *translation, const struct expression *condition,
                           term_id *views) {
  const struct activation run = {translation, &translation->terms, .span = condition->span};
  const term_id value = value_of(&run, (struct course){TRUTH, views}, condition, 0);
  return term_and(run.terms, value, translation->is_sound);
}
