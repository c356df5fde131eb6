/* Invents the statements of handlers. */
#include "invent.h"

enum { LARGEST_SOURCE = 7 };

static struct action *invent_block(struct inventor *inventor, int depth, size_t odds_of_going);

static struct action *make_action(enum action_kind kind, const struct term *place,
                                  const struct term *term) {
  return MAKE(struct action, .kind = kind, .place = place, .term = term);
}

/* Keeps a collection that feeds itself from doubling at every event. */
static struct action *if_small(const struct term *source, struct action *action) {
  const struct term *size = make_term(TERM_SIZE, &number_sort, source, NULL);
  return MAKE(struct action, .kind = ACTION_IF, .body = action,
              .term = make_term(TERM_LESS, &truth_sort, size, make_number(LARGEST_SOURCE)));
}

static struct action *invent_assignment(struct inventor *inventor, const struct term *place) {
  const struct sort *sort = place->sort == &range_sort ? &number_sort : place->sort;
  const struct term *term = invent_term(inventor, sort, 2);
  if (!term || (place->sort->key && one_in(inventor, 4)))
    term = invent_constant(inventor, place->sort);
  return make_action(ACTION_ASSIGN, place, term);
}

static struct action *invent_removal(struct inventor *inventor, const struct term *place) {
  const enum shape shape = place->sort->shape;
  if (place->sort->is_list)
    return make_action(ACTION_REMOVE, place, invent_term(inventor, place->sort->key, 1));
  if (shape == QUEUE && one_in(inventor, 2))
    return make_action(one_in(inventor, 2) ? ACTION_TAKE_FIRST : ACTION_DELETE_FIRST, place, NULL);
  static const enum action_kind kinds[] = {ACTION_TAKE, ACTION_DELETE, ACTION_REMOVE};
  const enum action_kind kind = kinds[below(inventor, shape == MAP ? 2 : 3)];
  return make_action(kind, place, invent_term(inventor, place->sort->key, 1));
}

static struct action *invent_change(struct inventor *inventor, const struct term *place) {
  const struct sort *sort = place->sort;
  if (sort->shape == NUMBER && one_in(inventor, 2))
    return make_action(ACTION_INCREASE, place, invent_safe_term(inventor, &number_sort, 1));
  const size_t choice = below(inventor, 10);
  if (!sort->key || choice == 0)
    return invent_assignment(inventor, place);
  if (sort->shape == MAP || choice < 4)
    return invent_removal(inventor, place);
  const struct term *source = choice == 4 ? invent_term(inventor, sort, 1) : NULL;
  if (!source)
    return make_action(ACTION_ADD, place, invent_term(inventor, sort->key, 1));
  return one_in(inventor, 2) ? if_small(source, make_action(ACTION_ADD_ALL, place, source))
                             : make_action(ACTION_REMOVE_ALL, place, source);
}

/* One statement whose effect is the same in whatever order a loop runs it. */
static struct action *invent_unordered(struct inventor *inventor, const struct term *place) {
  if (!place || !place->sort->key || one_in(inventor, 4))
    return make_action(ACTION_REQUIRE, NULL, invent_safe_term(inventor, &truth_sort, 1));
  const bool can_add = place->sort->shape == SET || place->sort->shape == BAG;
  const enum action_kind removal = place->sort->is_list ? ACTION_REMOVE : ACTION_DELETE;
  const enum action_kind kind = can_add && one_in(inventor, 2) ? ACTION_ADD : removal;
  inventor->must_not_read_collections = true;
  const struct term *key = invent_safe_term(inventor, place->sort->key, 1);
  inventor->must_not_read_collections = false;
  return make_action(kind, place, key);
}

static struct action *invent_loop(struct inventor *inventor, const struct term *place, int depth) {
  const bool is_over_place = place && place->sort->key && !one_in(inventor, 3);
  const struct term *source = is_over_place ? place : invent_collection(inventor);
  if (!source)
    return NULL;
  struct action *loop = make_action(ACTION_FOR, NULL, source);
  loop->slot = declare(inventor, "entry", source->sort->key);
  loop->body = source->sort->shape == QUEUE ? invent_block(inventor, depth - 1, 8)
                                            : invent_unordered(inventor, place);
  inventor->scope_count--;
  return if_small(source, loop);
}

static struct action *invent_local(struct inventor *inventor) {
  const struct term *term = one_in(inventor, 3) ? NULL : invent_collection(inventor);
  if (!term)
    term = invent_term(inventor, &number_sort, 2);
  struct slot *slot = declare(inventor, "local", term->sort->key ? term->sort : &number_sort);
  slot->is_mutable = one_in(inventor, 2);
  return MAKE(struct action, .kind = ACTION_LET, .slot = slot, .term = term);
}

static struct action *invent_branch(struct inventor *inventor, int depth) {
  struct action *branch = make_action(ACTION_IF, NULL, invent_term(inventor, &truth_sort, 1));
  branch->body = invent_block(inventor, depth - 1, 4);
  if (one_in(inventor, 2))
    branch->alternative = invent_block(inventor, depth - 1, 0);
  return branch;
}

/* Which of an owed queue's equal entries stay shows only if it has several, opened at different
 * events, and chance alone seldom brings that about. NULL if there is no such queue. */
static struct action *invent_reordering(struct inventor *inventor) {
  for (size_t i = 0; i < inventor->model->store_count; i++) {
    const struct slot *slot = inventor->model->stores[i].slot;
    if (slot->sort->shape != QUEUE || !inventor->model->stores[i].must_empty)
      continue;
    const struct term *place = read_slot(slot);
    if (one_in(inventor, 2))
      return make_action(ACTION_ADD, place, invent_term(inventor, slot->sort->key, 0));
    return make_action(ACTION_ASSIGN, place, invent_constant(inventor, slot->sort));
  }
  return NULL;
}

static struct action *invent_action(struct inventor *inventor, int depth) {
  struct action *action = one_in(inventor, 2) ? invent_reordering(inventor) : NULL;
  if (action)
    return action;
  const struct term *place = invent_place(inventor);
  const size_t choice = below(inventor, 14);
  if (choice == 0 && depth > 0)
    action = invent_branch(inventor, depth);
  else if (choice == 1 && depth > 0)
    action = invent_loop(inventor, place, depth);
  else if (choice == 2)
    action = invent_local(inventor);
  else if (choice > 5 && place)
    action = invent_change(inventor, place);
  if (action)
    return action;
  const enum action_kind kind = one_in(inventor, 4) ? ACTION_ASSUME : ACTION_REQUIRE;
  return make_action(kind, NULL, invent_term(inventor, &truth_sort, 2));
}

static struct action *invent_transition(struct inventor *inventor) {
  const size_t state = below(inventor, inventor->model->state_count);
  const struct slot *parameter = inventor->model->states[state].parameter;
  return MAKE(struct action, .kind = ACTION_GO, .state = state,
              .term = parameter ? invent_term(inventor, parameter->sort, 1) : NULL);
}

/* Never empty. With odds of 0 it does not end in a transition. */
static struct action *invent_block(struct inventor *inventor, int depth, size_t odds_of_going) {
  const size_t outer = inventor->scope_count;
  struct action *first = NULL;
  struct action **end = &first;
  for (size_t left = 1 + below(inventor, 2 + (size_t)depth); left > 0; left--) {
    *end = invent_action(inventor, depth);
    end = &(*end)->next;
  }
  if (inventor->model->state_count > 0 && odds_of_going > 0 && one_in(inventor, odds_of_going))
    *end = invent_transition(inventor);
  inventor->scope_count = outer;
  return first;
}

struct action *invent_body(struct inventor *inventor) {
  if (!one_in(inventor, 5))
    return invent_block(inventor, 2, 2);
  return inventor->model->state_count > 0 ? invent_transition(inventor) : NULL;
}
