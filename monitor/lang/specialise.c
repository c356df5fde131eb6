/* Fills in the parts of the typed form that are for running, once the rest is complete. The
 * compiler hands its nodes round as constant, but they are its own until the unit is loaded. */
#include "monitor/lang/instance/step.h"
#include "monitor/lang/typing/typing.h"

static void specialise_all(const expression_array *expressions) {
  for (size_t i = 0; i < expressions->count; i++)
    vd__specialise_expression(expressions->items[i]);
}

/* False if the value has no fixed place. */
static bool locate(struct expression *expression) {
  if (expression->is_in_place) {
    expression->area = expression->address.area;
    expression->offset = expression->address.offset * sizeof(union word);
  } else if (expression->kind == EXPRESSION_CONSTANT) {
    expression->area = AREA_ABSOLUTE;
    expression->offset = (uintptr_t)expression->constant;
  } else if (expression->kind == EXPRESSION_FIELD && is_at_hand(expression->left)) {
    expression->area = expression->left->area;
    expression->offset =
        expression->left->offset + expression->field->first_word * sizeof(union word);
  } else {
    return false;
  }
  return true;
}

void vd__specialise_expression(const struct expression *node) {
  if (!node || node->is_specialised)
    return;
  struct expression *expression = writable(node);
  vd__specialise_expression(expression->condition);
  vd__specialise_expression(expression->left);
  vd__specialise_expression(expression->right);
  specialise_all(&expression->items);
  if (expression->kind == EXPRESSION_COMPARISON || expression->kind == EXPRESSION_DEEP_COMPARISON)
    expression->orders = vd__orders_accepted(expression->operation);
  expression->evaluate = locate(expression) ? NULL : vd__choose_evaluator(expression);
  expression->is_specialised = true;
}

/* `after` is what runs after the block, or NULL. */
static void specialise_block(const struct statement *first, const struct statement *after) {
  for (struct statement *statement = writable(first); statement;
       statement = writable(statement->next)) {
    vd__specialise_expression(statement->value);
    vd__specialise_expression(statement->place);
    specialise_all(&statement->items);
    statement->then = statement->next ? statement->next : after;
    statement->execute = vd__choose_executor(statement);
    specialise_block(statement->body, statement->kind == STATEMENT_FOR ? NULL : statement->then);
    specialise_block(statement->alternative, statement->then);
  }
}

void vd__specialise_procedure(const struct procedure *procedure) {
  specialise_block(procedure->body, NULL);
}

static void specialise_routines(const routine_array *routines) {
  for (size_t i = 0; i < routines->count; i++)
    specialise_block(routines->items[i]->body, NULL);
}

void vd__specialise_handler(const struct handler *handler) {
  specialise_all(&handler->guards);
  specialise_all(&handler->fresh);
  specialise_block(handler->routine.body, NULL);
}

static void choose_steppers(const struct automaton *automaton, const struct dispatch *dispatch) {
  for (uint32_t i = 0; i < dispatch->count; i++)
    if (dispatch->triggers[i])
      dispatch->triggers[i]->step = vd__choose_stepper(automaton, dispatch->triggers[i]);
}

void vd__specialise(struct automaton *automaton) {
  specialise_block(automaton->start.body, NULL);
  specialise_routines(&automaton->invariants);
  specialise_routines(&automaton->probe_invariants);
  for (size_t i = 0; i < automaton->handlers.count; i++)
    vd__specialise_handler(automaton->handlers.items[i]);
  /* States share the spec's own `otherwise`, which is worth doing only once. */
  for (size_t i = 0; i < automaton->states.count; i++) {
    const struct handler *otherwise = automaton->states.items[i].otherwise.handler;
    if (otherwise && otherwise->routine.body && !otherwise->routine.body->execute)
      vd__specialise_handler(otherwise);
  }
  for (size_t verb = 0; verb < VERB_COUNT; verb++)
    choose_steppers(automaton, &automaton->dispatch[verb]);
  for (size_t i = 0; i < automaton->obligations.count; i++)
    automaton->obligations.items[i]->opening_size =
        vd__opening_size(automaton->obligations.items[i]);

  automaton->rooms_size = automaton->room_count * sizeof(struct string);
  automaton->stack_size = automaton->rooms_size + automaton->frame_width * sizeof(union word);
  if (automaton->keys.count > 0)
    vd__lay_out_slices(automaton);
}
