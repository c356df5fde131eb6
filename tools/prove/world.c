/* Names the activator and the environment's actors, and knows who is inside what. */
#include "tools/prove/world.h"

#include <ctype.h>
#include <stdlib.h>

/* `client1`, or with no number `server`. */
static rebec_slot add_rebec(struct world *world, const struct rebeca_class *class, size_t number) {
  struct text name = {0};
  vd__text_printf(&name, "%c%s", tolower((unsigned char)class->type.name[0]), class->type.name + 1);
  if (number > 0)
    vd__text_printf(&name, "%zu", number);
  const rebec_slot slot = system_add_rebec(&world->system, class, vd__text_release(&name));
  (void)world_got(world, slot != 0);
  return slot;
}

bool world_open(struct world *world, const struct model_specs *specs, const struct survey *survey,
                const struct rebeca_class *activator, struct allowance allowance) {
  const struct model *model = specs->schema.model;
  size_t handler_count = 1;
  for (size_t i = 0; i < specs->unit->spec_count; i++)
    handler_count = MAX(handler_count, specs->unit->specs[i].automaton->handlers.count);
  *world = (struct world){specs, survey, *model,
                          .narrator = {&world->system, &specs->schema, .hear = hear_happening}};
  world->model.rebecs.count = 0;
  world->outsiders =
      vd__arena_allocate(&world->arena, model->classes.count * sizeof *world->outsiders);
  world->harvest = vd__arena_allocate(
      &world->arena, (model->selectors.count + model->classes.count) * sizeof(number_array *));
  world->tally =
      vd__arena_allocate(&world->arena, sizeof(struct tally) + handler_count * sizeof(uint64_t));
  return world->outsiders && world->harvest && world->tally &&
         system_open(&world->system, &world->model,
                     (struct system_options){.allowance = allowance}) &&
         runner_open(&world->runner, &world->system) && add_rebec(world, activator, 0) == ROOT &&
         (world->stranger = system_add_rebec(&world->system, activator, strdup("the environment")));
}

static void free_harvest(const struct signature signature) {
  for (uint32_t i = 0; signature.harvest && i < signature.width; i++)
    free(signature.harvest[i].items);
}

void world_close(struct world *world) {
  const struct model *model = &world->model;
  for (size_t i = 0; world->harvest && i < model->selectors.count; i++)
    free_harvest((struct signature){.width = model->selectors.items[i]->width,
                                    .harvest = world->harvest[i]});
  for (size_t i = 0; world->harvest && i < model->classes.count; i++)
    if (world->harvest[model->selectors.count + i])
      free_harvest(signature_of_birth(world, model->classes.items[i]));
  for (size_t i = 0; i < world->states.count; i++)
    vd__instance_free(world->states.items[i].instance);
  free(world->states.items);
  alphabet_free(&world->encodings);
  vd__table_free(&world->spec_steps);
  vd__table_free(&world->happenings);
  vd__table_free(&world->turns);
  vd__text_free(&world->encoding);
  vd__arena_free(&world->narrator.payloads);
  vd__arena_free(&world->arena);
  runner_close(&world->runner);
  system_close(&world->system);
}

bool world_holds(struct world *world, rebec_slot head, rebec_slot member) {
  if (member > MOST_SLOTS)
    return head == member || world_holds(world, head, resident_at(world, member)->creator);
  if (!world->heads[member])
    for (rebec_slot slot = member; slot != 0; slot = resident_at(world, slot)->creator)
      world->heads[member] |= only_actor(slot);
  return world->heads[member] & only_actor(head);
}

rebec_slot world_outsider(struct world *world, const struct rebeca_class *class, size_t which) {
  rebec_slot *slot = &world->outsiders[class->number - 1][which];
  if (*slot == 0 && world_fits(world, world->system.rebec_count < MOST_SLOTS)) {
    *slot = add_rebec(world, class, which + 1);
    world->outsider_count++;
  }
  return *slot;
}

static struct signature make_signature(struct world *world, const struct procedure *procedure,
                                       size_t count, number_array **harvest) {
  struct signature signature = {procedure, .count = count};
  for (size_t i = 0; i < count; i++)
    signature.width += procedure->variables.items[i]->type->width;
  if (!*harvest)
    *harvest = vd__arena_allocate(&world->arena, (signature.width + 1) * sizeof(number_array));
  signature.harvest = *harvest;
  if (!world_got(world, *harvest != NULL))
    signature.count = signature.width = 0;
  return signature;
}

struct signature signature_of_message(struct world *world, const struct rebeca_class *class,
                                      uint32_t selector) {
  return make_signature(world, class->servers[selector],
                        world->model.selectors.items[selector]->parameter_count,
                        &world->harvest[selector]);
}

struct signature signature_of_birth(struct world *world, const struct rebeca_class *class) {
  return make_signature(world, class->birth, class->birth_parameter_count,
                        &world->harvest[world->model.selectors.count + class->number - 1]);
}

const struct type *signature_type(const struct signature *signature, uint32_t word) {
  const struct variable *const *parameter = signature->procedure->variables.items;
  for (; word >= (*parameter)->type->width; parameter++)
    word -= (*parameter)->type->width;
  return scalar_of((*parameter)->type);
}
