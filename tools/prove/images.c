/* Checks possibility maps. A spec's monitor has one step for each event, so the two conditions of
 * definition 8 hold on every edge just if each configuration maps to the state that the monitor has
 * there. */
#include "monitor/lang/instance/possibility.h"
#include "tools/prove/steps.h"

static const struct event *creation_of(struct maker *maker, rebec_slot slot) {
  const struct happening *birth =
      happening_of_birth(maker->world, slot, configuration_actor(&maker->source, slot)->birth);
  return birth ? &birth->event : NULL;
}

/* False if memory ran out. */
static bool add_parts(struct maker *maker, const struct possibility_map *map,
                      struct instance *image, struct witness *witness) {
  struct world *world = maker->world;
  const struct configuration *source = &maker->source;
  bool has_memory = true;
  for (size_t i = 0; has_memory && i < source->census.watcher_count; i++) {
    const struct watcher watcher = source->watchers[i];
    const struct map_part part = {spec_of_watcher(maker, watcher),
                                  world->states.items[watcher.state].instance,
                                  creation_of(maker, watcher.slot),
                                  (source->actors[0].exposed & only_actor(watcher.slot)) != 0};
    has_memory =
        part.creation && (is_judged(maker, watcher) || vd__map_part(map, image, part, witness));
  }
  for (size_t i = 0; has_memory && i < source->census.mail_count; i++) {
    const struct happening *message = happening_of_letter(world, VERB_REACT, source->mail[i]);
    has_memory = message && (!world_holds(world, ROOT, message->from) ||
                             vd__map_message(map, image, &message->event, witness));
  }
  return has_memory;
}

static void word_difference(struct maker *maker, const struct possibility_map *map,
                            struct watcher whole, const struct instance *image) {
  const struct instance *real = maker->world->states.items[whole.state].instance;
  struct mishap *mishap = &maker->mishap;
  *mishap = (struct mishap){"map", vd__map_span(map), .spec = spec_of_watcher(maker, whole)->name};
  vd__text_add(&mishap->message, "the possibility map gives ");
  vd__instance_print(&mishap->message, image, real, maker->world->system.naming);
  vd__text_add(&mishap->message, ", but the spec's steps lead to ");
  vd__instance_print(&mishap->message, real, image, maker->world->system.naming);
}

static void check_image(struct maker *maker, const struct possibility_map *map,
                        struct watcher whole) {
  struct world *world = maker->world;
  const struct spec *spec = spec_of_watcher(maker, whole);
  const struct event *creation = creation_of(maker, ROOT);
  step_begin(maker, 0);
  struct hearer hearer = hearer_make(world, spec, step_mishap(maker));
  struct instance *image =
      creation ? vd__instance_create(spec, creation, NULL, &hearer.witness) : NULL;
  if (world_got(world, image && add_parts(maker, map, image, &hearer.witness)) &&
      (hearer.reaction.has_failed || watcher_find(world, spec, image) != whole.state)) {
    if (step_mishap(maker))
      word_difference(maker, map, whole, image);
    step_fail(maker, RESULT_WRONG_MAP);
  }
  vd__instance_free(image);
}

void check_images(struct maker *maker) {
  for (size_t i = 0; i < maker->source.census.watcher_count; i++) {
    const struct watcher watcher = maker->source.watchers[i];
    const struct possibility_map *map =
        is_judged(maker, watcher)
            ? vd__map_of(maker->world->specs->unit, spec_of_watcher(maker, watcher))
            : NULL;
    if (map)
      check_image(maker, map, watcher);
  }
}
