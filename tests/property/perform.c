/* The reference's statements. */
#include "reference.h"

static bool report_failure(struct reference *reference, unsigned line) {
  if (!reference->has_failed)
    return false;
  reference->has_failed = false;
  report(reference, reference->failure, line);
  return true;
}

bool evaluate_on_line(struct reference *reference, const struct term *term, unsigned line,
                      struct datum *result) {
  *result = evaluate(reference, term);
  return !report_failure(reference, line);
}

enum change { REPLACEMENT, ADDITION, REMOVAL };

static void assign(struct reference *reference, const struct term *place, struct datum datum,
                   enum change change) {
  if (place->sort == &range_sort && (datum.number < 0 || datum.number > RANGE_TOP)) {
    mark_if(true, LEFT_ITS_RANGE);
    fail(reference, FOUND_RANGE);
    return;
  }
  if (place->kind == TERM_SLOT) {
    reference->life->slots[place->slot->index] = datum;
    for (size_t i = 0; i < reference->model->store_count; i++) {
      const struct store *store = &reference->model->stores[i];
      if (store->slot == place->slot && change == REPLACEMENT && place->sort->shape == QUEUE)
        match_duties_in_order(reference, store);
      else if (store->slot == place->slot)
        match_duties(reference, store);
    }
    return;
  }
  const struct datum map = evaluate(reference, place->left);
  const struct datum key = evaluate(reference, place->right);
  const size_t index = find_oldest(map, key);
  const bool leaves = change == REMOVAL && datum.count == 0;
  mark_if(place->sort->key != NULL, NESTED_CHANGE);
  mark_if(leaves, EMPTIED_KEY_LEFT);
  assign(reference, place->left,
         leaves ? without_item(map, index) : with_item(map, index, (struct item){key, datum}),
         change);
}

static void remove_from(struct reference *reference, const struct action *action,
                        struct datum operand) {
  const struct datum before = evaluate(reference, action->place);
  const struct datum after =
      action->kind == ACTION_REMOVE_ALL
          ? without_entries(before, operand)
          : without_item(before, action->term ? find_oldest(before, operand) : 0);
  if (after.count < before.count)
    assign(reference, action->place, after, REMOVAL);
  else if (action->kind == ACTION_TAKE || action->kind == ACTION_TAKE_FIRST)
    fail(reference, FOUND_TAKE);
}

static void add_to(struct reference *reference, const struct term *place, struct datum key) {
  assign(reference, place, with_entry(place->sort, evaluate(reference, place), key), ADDITION);
}

static void increase(struct reference *reference, const struct action *action) {
  const struct term sum = {.kind = TERM_ADD, .left = action->place, .right = action->term};
  const struct datum datum = evaluate(reference, &sum);
  if (!reference->has_failed)
    assign(reference, action->place, datum, REPLACEMENT);
}

static bool loop(struct reference *reference, const struct action *action, struct datum source) {
  for (size_t i = 0; i < source.count && !reference->has_moved; i++) {
    reference->life->slots[action->slot->index] = source.items[i].key;
    if (!perform(reference, action->body))
      return false;
  }
  mark_if(evaluate(reference, action->term).count != source.count, LOOP_CHANGED_ITS_SOURCE);
  return true;
}

static void go(struct reference *reference, size_t state, struct datum argument) {
  const struct slot *parameter = reference->model->states[state].parameter;
  if (parameter)
    reference->life->slots[parameter->index] = argument;
  mark_if(parameter != NULL, STATE_TOOK_ARGUMENT);
  enter_state(reference, state);
  reference->has_moved = true;
}

static bool perform_one(struct reference *reference, const struct action *action) {
  struct datum operand = {0};
  if (action->term && !evaluate_on_line(reference, action->term, action->line, &operand))
    return false;
  marks.actions[action->kind]++;
  switch (action->kind) {
  case ACTION_LET:
    reference->life->slots[action->slot->index] = operand;
    break;
  case ACTION_ASSIGN:
    mark_if(operand.count > 1, COLLECTION_COPIED);
    assign(reference, action->place, operand, REPLACEMENT);
    break;
  case ACTION_INCREASE:
    increase(reference, action);
    break;
  case ACTION_ADD:
    add_to(reference, action->place, operand);
    break;
  case ACTION_ADD_ALL:
    for (size_t i = 0; i < operand.count; i++)
      add_to(reference, action->place, operand.items[i].key);
    break;
  case ACTION_REQUIRE:
  case ACTION_ASSUME:
    if (!operand.number)
      report(reference, action->kind == ACTION_ASSUME ? FOUND_ASSUME : FOUND_REQUIRE, action->line);
    break;
  case ACTION_IF:
    return perform(reference, operand.number ? action->body : action->alternative);
  case ACTION_FOR:
    return loop(reference, action, operand);
  case ACTION_GO:
    go(reference, action->state, operand);
    break;
  default:
    remove_from(reference, action, operand);
  }
  return !report_failure(reference, action->line);
}

bool perform(struct reference *reference, const struct action *actions) {
  for (; actions && !reference->has_moved; actions = actions->next)
    if (!perform_one(reference, actions))
      return false;
  return true;
}
