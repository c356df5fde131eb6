/* Walks the statements of classes and of specs. */
#include "tools/prove/survey.h"

#include <stdlib.h>

#include "tools/rebeca/routes.h"

/* What a turn with a loop in it is taken to do at most. */
enum { ACTS_OF_A_LOOP = 6 };

/* One routine's. */
struct walk {
  struct class_survey *class;
  bool has_memory;
  bool reads_sender;
  bool has_loop;
  uint32_t acts;
};

bool numbers_add(number_array *numbers, int64_t number) {
  for (size_t i = 0; i < numbers->count; i++)
    if (numbers->items[i] == number)
      return true;
  return ARRAY_PUSH(numbers, number);
}

static void note_landmark(struct walk *walk, const struct expression *expression, bool has_sides) {
  while (expression->kind == EXPRESSION_CAST || expression->kind == EXPRESSION_NARROW)
    expression = expression->left;
  if (expression->kind != EXPRESSION_CONSTANT || !is_integer(expression->type))
    return;
  const int64_t number = expression->constant->integer;
  const int64_t offsets[] = {0, 1, -1};
  for (size_t i = 0; i < (has_sides ? COUNT_OF(offsets) : 1); i++)
    if (number > INT32_MIN && number < INT32_MAX)
      walk->has_memory &= numbers_add(&walk->class->landmarks, number + offsets[i]);
}

static void walk_expression(struct walk *walk, const struct expression *expression) {
  if (!expression)
    return;
  if ((expression->kind == EXPRESSION_COMPARISON && !is_class_test(expression)) ||
      expression->kind == EXPRESSION_INTERVAL) {
    const bool has_sides =
        expression->operation != OPERATOR_EQUAL && expression->operation != OPERATOR_UNEQUAL;
    note_landmark(walk, expression->left, has_sides);
    note_landmark(walk, expression->right, has_sides);
  }
  walk->reads_sender |= expression->kind == EXPRESSION_VARIABLE &&
                        expression->address.area == AREA_CREATION &&
                        expression->address.offset == SENDER_WORD;
  walk_expression(walk, expression->condition);
  walk_expression(walk, expression->left);
  walk_expression(walk, expression->right);
  for (size_t i = 0; i < expression->items.count; i++)
    walk_expression(walk, expression->items.items[i]);
}

static void walk_statement(struct walk *walk, const struct statement *statement) {
  walk_expression(walk, statement->value);
  walk_expression(walk, statement->place);
  for (size_t i = 0; i < statement->items.count; i++)
    walk_expression(walk, statement->items.items[i]);
  walk->has_loop |= statement->kind == STATEMENT_REPEAT || statement->kind == STATEMENT_CALL;
  walk->acts += statement->kind == STATEMENT_SEND || statement->kind == STATEMENT_CREATE;
  if (statement->kind == STATEMENT_SEND)
    walk->class->sends[statement->number] = true;
  else if (statement->kind == STATEMENT_CREATE)
    walk->class->creates[statement->number - 1] = true;
}

static struct walk walk_block(struct class_survey *class, const struct statement *block) {
  statement_list statements = {0};
  struct walk walk = {class, .has_memory = gather_statements(&statements, block)};
  for (size_t i = 0; walk.has_memory && i < statements.count; i++)
    walk_statement(&walk, statements.items[i]);
  free(statements.items);
  return walk;
}

static bool survey_code(const struct model *model, const struct rebeca_class *class,
                        struct class_survey *survey) {
  const struct walk birth = walk_block(survey, class->birth->body);
  bool has_memory = birth.has_memory;
  survey->acts_at_birth = birth.acts > 0;
  survey->reads_creator = birth.reads_sender;
  for (size_t i = 0; has_memory && i < model->selectors.count; i++) {
    if (!class->servers[i])
      continue;
    const struct walk walk = walk_block(survey, class->servers[i]->body);
    survey->reads_sender[i] = walk.reads_sender;
    survey->most_acts =
        MAX(survey->most_acts,
            walk.acts > 0 && walk.has_loop ? MAX(walk.acts, ACTS_OF_A_LOOP) : walk.acts);
    survey->may_act_more |= walk.acts > 0 && walk.has_loop;
    survey->has_constraints |= class->constraints[i] != NULL;
    has_memory = walk.has_memory && (!class->constraints[i] ||
                                     walk_block(survey, class->constraints[i]->body).has_memory);
  }
  return has_memory;
}

static bool survey_spec(const struct automaton *automaton, struct class_survey *survey) {
  struct walk walk = {survey, .has_memory = true};
  for (size_t i = 0; i < automaton->handlers.count; i++) {
    const struct handler *handler = automaton->handlers.items[i];
    for (size_t j = 0; j < handler->guards.count; j++)
      walk_expression(&walk, handler->guards.items[j]);
    walk.has_memory &= walk_block(survey, handler->routine.body).has_memory;
  }
  for (size_t i = 0; i < automaton->invariants.count; i++)
    walk.has_memory &= walk_block(survey, automaton->invariants.items[i]->body).has_memory;
  return walk.has_memory;
}

void survey_add_members(const struct survey *survey, bool *has_member, size_t class) {
  has_member[class] = true;
  for (size_t i = 0; i < survey->model->classes.count; i++)
    if (survey->classes[class].creates[i] && !has_member[i])
      survey_add_members(survey, has_member, i);
}

static bool make_room(struct survey *survey) {
  const size_t selectors = survey->model->selectors.count;
  const size_t classes = survey->model->classes.count;
  struct class_survey *all = vd__arena_allocate(&survey->arena, (classes + 1) * sizeof *all);
  bool *flags = vd__arena_allocate(&survey->arena, 2 * classes * (selectors + classes) + 1);
  for (size_t i = 0; all && flags && i < classes; i++, flags += 2 * (selectors + classes))
    all[i] = (struct class_survey){flags, flags + selectors, flags + 2 * selectors,
                                   .has_member = flags + 2 * selectors + classes};
  survey->classes = flags ? all : NULL;
  return survey->classes != NULL;
}

bool survey_make(struct survey *survey, const struct model_specs *specs) {
  const struct model *model = specs->schema.model;
  *survey = (struct survey){.model = model};
  bool has_memory = make_room(survey);
  for (size_t i = 0; has_memory && i < specs->unit->spec_count; i++) {
    const struct spec *spec = &specs->unit->specs[i];
    has_memory =
        !spec->subject || survey_spec(spec->automaton, &survey->classes[spec->subject->id]);
  }
  for (size_t i = 0; has_memory && i < model->classes.count; i++)
    has_memory = model->classes.items[i]->is_abstract ||
                 survey_code(model, model->classes.items[i], &survey->classes[i]);
  for (size_t i = 0; has_memory && i < model->classes.count; i++)
    survey_add_members(survey, survey->classes[i].has_member, i);
  return has_memory;
}

void survey_free(struct survey *survey) {
  for (size_t i = 0; survey->classes && i < survey->model->classes.count; i++)
    free(survey->classes[i].landmarks.items);
  vd__arena_free(&survey->arena);
}
