/* Keeps a copy of the variables that properties read. One state after another mostly differs in
 * others. */
#include "tools/rebeca/observer.h"

#include <stdlib.h>

static const struct properties *properties_of(const struct property_observer *observer) {
  return &observer->runner->system->model->properties;
}

static void look(struct property_observer *observer, const part_value *parts) {
  const struct properties *properties = properties_of(observer);
  for (size_t i = 0; i < properties->views.count; i++) {
    const rebec_slot slot = ref_slot(properties->views.items[i].rebec->ref);
    if (observer->seen[i] == parts[variables_part(slot)])
      continue;
    observer->seen[i] = parts[variables_part(slot)];
    observer->is_current = false;
    system_read_variables(observer->runner->system, slot, observer->seen[i],
                          observer->words + properties->views.items[i].offset);
  }
}

void observer_check(struct property_observer *observer, const part_value *parts,
                    struct successors *out) {
  const struct properties *properties = properties_of(observer);
  look(observer, parts);
  for (check_id i = 0; i < properties->assertions.count; i++) {
    if (!observer->is_current || observer->runner->worded_check != NO_CHECK)
      observer->holds[i] = runner_test(observer->runner, FIRST_PROPERTY_CHECK + i,
                                       properties->assertions.items[i], observer->words);
    if (!observer->holds[i])
      successors_fail(out, FIRST_PROPERTY_CHECK + i);
  }
  observer->is_current = true;
}

static struct property_observer *observer_of(struct ltl_world *world) {
  return CONTAINER_OF(world, struct property_observer, world);
}

static bool holds(struct ltl_world *world, const part_value *parts, uint32_t atom) {
  struct property_observer *observer = observer_of(world);
  look(observer, parts);
  struct machine machine = {.areas[AREA_SLICE] = observer->words};
  const bool is_true = evaluate(&machine, properties_of(observer)->atoms.items[atom]).integer;
  observer->has_atom_faulted |= machine.fault != 0;
  return is_true;
}

static bool is_idle(struct ltl_world *world, const part_value *parts, uint32_t process) {
  (void)world;
  return parts[queue_part(process + 1)] == 0;
}

static uint32_t process_of(struct ltl_world *world, label_id label) {
  const struct system *system = observer_of(world)->runner->system;
  return is_from_outside(system, label) ? NO_PROCESS : letter_of(system, label)->target - 1U;
}

bool observer_open(struct property_observer *observer, struct runner *runner) {
  const struct properties *properties = &runner->system->model->properties;
  *observer = (struct property_observer){
      .world = {0, holds, is_idle, process_of},
      .runner = runner,
      .words = calloc(properties->width + 1, sizeof *observer->words),
      .seen = calloc(properties->views.count + 1, sizeof *observer->seen),
      .holds = calloc(properties->assertions.count + 1, sizeof *observer->holds),
  };
  return observer->words && observer->seen && observer->holds;
}

void observer_close(struct property_observer *observer) {
  free(observer->words);
  free(observer->seen);
  free(observer->holds);
}
