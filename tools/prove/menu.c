/* Lists the values for each word of some arguments, and combines them. */
#include <stdlib.h>

#include "tools/prove/steps.h"
#include "tools/rebeca/routes.h"

/* Of a model's strings, the environment sends only so many unless the bounds are wide. */
enum { FEW_STRINGS = 4 };

/* So many leave names for the members. */
enum { MOST_CHOSEN = MOST_SLOTS / 2 };

actor_set choose_outsiders(struct maker *maker, const struct rebeca_class *class, actor_set few) {
  struct world *world = maker->world;
  actor_set chosen = few;
  for (size_t which = 0; which < OUTSIDERS; which++) {
    for (size_t i = 0; i < world->model.classes.count; i++) {
      const struct rebeca_class *other = world->model.classes.items[i];
      if (class && !class_is(other, class))
        continue;
      const rebec_slot *slot = &world->outsiders[i][which];
      if (maker->plan->bounds.is_wide && (*slot || world->outsider_count < MOST_CHOSEN))
        chosen |= only_actor(world_outsider(world, other, which));
      maker->exploration->is_sampled |= !*slot || !(chosen & only_actor(*slot));
    }
  }
  return chosen;
}

/* The code may cast an interface's reference to a class that is outside. NULL if there is none. */
static const struct rebeca_class *find_implementation(const struct world *world,
                                                      const struct rebeca_class *class) {
  const bool *is_member = survey_of(world->survey, resident_at(world, ROOT)->class)->has_member;
  for (size_t i = 0; class->is_abstract && i < world->model.classes.count; i++) {
    const struct rebeca_class *other = world->model.classes.items[i];
    if (!other->is_abstract && !is_member[i] && class_is(other, class))
      return other;
  }
  return NULL;
}

/* Where any rebec will do, the likely ones are of the activator's class. */
static actor_set outsiders_for(struct maker *maker, const struct type *type) {
  struct world *world = maker->world;
  const struct rebeca_class *class = class_of_type(type) ?: resident_at(world, ROOT)->class;
  const struct rebeca_class *other = find_implementation(world, class);
  const rebec_slot first = world_outsider(world, class, 0);
  const rebec_slot second =
      other ? world_outsider(world, other, 0) : world_outsider(world, class, 1);
  return choose_outsiders(maker, class_of_type(type), only_actor(first) | only_actor(second));
}

static bool add_references(struct maker *maker, const struct type *type, struct pantry pantry,
                           number_array *choices) {
  const struct world *world = maker->world;
  const actor_set actors = pantry.actors | (pantry.has_outsiders ? outsiders_for(maker, type) : 0);
  bool has_memory = true;
  FOR_EACH_ACTOR (slot, actors)
    if (may_refer_to(type, resident_at(world, slot)))
      has_memory &= ARRAY_PUSH(choices, (int64_t)resident_at(world, slot)->ref.id);
  return has_memory;
}

static bool add_data(struct maker *maker, const struct type *type, number_array *choices) {
  const number_array *data = &maker->plan->bounds.data;
  bool has_memory = true;
  if (type->kind == TYPE_BOOL || type->kind == TYPE_ENUM) {
    const int64_t high = type->kind == TYPE_BOOL ? 1 : type->high;
    const int64_t last = maker->plan->bounds.is_wide ? high : MIN(high, FEW_STRINGS - 1);
    maker->exploration->is_sampled |= last < high;
    for (int64_t i = 0; i <= last; i++)
      has_memory &= ARRAY_PUSH(choices, i);
    return has_memory;
  }
  for (size_t i = 0; i < data->count; i++) {
    if (type->kind == TYPE_FLOAT)
      has_memory &= numbers_add(choices, real_word((double)data->items[i]).integer);
    else if (is_in_range(type, data->items[i]))
      has_memory &= numbers_add(choices, data->items[i]);
  }
  return has_memory && (choices->count > 0 || numbers_add(choices, 0));
}

struct menu menu_make(struct maker *maker, struct signature signature, struct pantry pantry) {
  struct menu menu = {signature.width, calloc(signature.width + 1, sizeof(number_array)), 1, true,
                      .words = calloc(signature.width + 1, sizeof(union word))};
  bool has_memory = menu.choices && menu.words;
  for (uint32_t i = 0; has_memory && i < menu.width; i++) {
    const struct type *type = signature_type(&signature, i);
    number_array *choices = &menu.choices[i];
    has_memory = type->kind == TYPE_REFERENCE ? add_references(maker, type, pantry, choices)
                                              : add_data(maker, type, choices);
    for (size_t j = 0; pantry.has_harvest && j < signature.harvest[i].count; j++)
      has_memory &= numbers_add(choices, signature.harvest[i].items[j]);
    menu.is_whole &= menu.count * choices->count <= pantry.most;
    menu.count = MIN(menu.count * choices->count, pantry.most);
  }
  maker->exploration->is_sampled |= !menu.is_whole;
  menu.count = world_got(maker->world, has_memory) ? menu.count : 0;
  return menu;
}

/* A spread gives each word each of its values, in ever more ways beside those of its neighbours. */
bool menu_next(struct menu *menu) {
  if (menu->next == menu->count) {
    for (uint32_t i = 0; menu->choices && i < menu->width; i++)
      free(menu->choices[i].items);
    free(menu->choices);
    free(menu->words);
    return false;
  }
  const size_t turn = menu->next++;
  size_t digits = turn;
  for (uint32_t i = menu->width; i-- > 0;) {
    const size_t count = menu->choices[i].count;
    menu->words[i].integer =
        menu->choices[i].items[(menu->is_whole ? digits : turn + i * (1 + turn / count)) % count];
    digits /= count;
  }
  return true;
}
