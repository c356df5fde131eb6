/* Runs the clauses of a possibility map on an image. */
#include "monitor/lang/instance/possibility.h"

#include "monitor/lang/clause.h"
#include "monitor/lang/instance/step.h"

const struct possibility_map *vd__map_of(const struct unit *unit, const struct spec *spec) {
  const struct possibility_map *map = unit->maps;
  while (map && map->whole != spec)
    map = map->next;
  return map;
}

struct span vd__map_span(const struct possibility_map *map) {
  return map->span;
}

/* A final state stands for the first with nothing pending, which is where it leaves a monitor. The
 * variables stay, since other clauses may have added to them. */
static void run_clause(struct machine *machine, const struct clause *clause) {
  struct instance *image = running_instance(machine);
  (void)try_handler(machine, &clause->handler, false);
  if (!image->slice->state->is_final || machine->fault)
    return;
  const struct statement restart = {.state = &image->automaton->states.items[0]};
  machine->transition = &restart;
  vd__take_transition(machine);
  close_oldest(image, restart.state->obligation, &image->slice->pending);
}

/* The value shares nothing with the part, which the image may outlive. False if memory ran out. */
static bool load_fact(struct value_heap *heap, const struct fact *fact, struct map_part part,
                      union word *value) {
  switch (fact->kind) {
  case FACT_SELF:
    value->bits = part.creation->to.id;
    break;
  case FACT_EXPOSED:
    value->integer = part.is_exposed;
    break;
  case FACT_PARAMETER:
    return vd__value_load(heap, fact->type, (const char *)part.creation->arguments + fact->from,
                          value);
  case FACT_SLICE:
    copy_words(value, part.instance->slice->words + fact->from, fact->type->width);
    return vd__value_detach(heap, fact->type, value);
  }
  return true;
}

/* After a lack of memory, what the facts hold is freed with the image's heap. */
static void run_on_part(struct machine *machine, const struct clause *clause,
                        struct map_part part) {
  union word *frame = machine->areas[AREA_FRAME];
  const struct fact *facts = clause->facts.items;
  for (size_t i = 0; i < clause->facts.count; i++)
    if (!load_fact(machine->heap, &facts[i], part, frame + facts[i].word)) {
      machine->fault = FAULT_MEMORY;
      return;
    }
  run_clause(machine, clause);
  for (size_t i = 0; i < clause->facts.count; i++)
    value_release(machine->heap, facts[i].type, frame + facts[i].word);
}

bool vd__map_part(const struct possibility_map *map, struct instance *image, struct map_part part,
                  struct witness *witness) {
  struct machine machine = MACHINE_FOR(image, image->slice, NULL, witness);
  for (size_t i = 0; i < map->clauses.count && !machine.fault; i++) {
    const struct clause *clause = map->clauses.items[i];
    if (clause->part == part.spec &&
        (!clause->state || clause->state == part.instance->slice->state))
      run_on_part(&machine, clause, part);
  }
  return stop_machine(&machine);
}

bool vd__map_message(const struct possibility_map *map, struct instance *image,
                     const struct event *message, struct witness *witness) {
  struct machine machine = MACHINE_FOR(image, image->slice, message, witness);
  for (size_t i = 0; i < map->clauses.count && !machine.fault; i++) {
    const struct clause *clause = map->clauses.items[i];
    if (!clause->part && clause->handler.message->id == message->message->id &&
        is_aimed_at(&clause->handler, image, message))
      run_clause(&machine, clause);
  }
  return stop_machine(&machine);
}
