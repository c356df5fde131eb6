/* A possibility map: what state a component's spec is in, given the states of its parts' specs and
 * the messages that wait inside it.
 *
 * The image starts as a new instance of that spec, and each clause then adds to it. */
#ifndef MONITOR_LANG_INSTANCE_POSSIBILITY_H
#define MONITOR_LANG_INSTANCE_POSSIBILITY_H

#include "monitor/lang/instance/instance.h"

struct possibility_map;

/* NULL if it has none. */
const struct possibility_map *vd__map_of(const struct unit *unit, const struct spec *spec);

struct span vd__map_span(const struct possibility_map *map);

struct map_part {
  const struct spec *spec;
  const struct instance *instance;
  const struct event *creation; /* of its actor */
  bool is_exposed;              /* that actor is, by the whole */
};

/* These run the clauses that are about a part, and about a message as its `react`. A failure goes
 * to the witness. False if memory ran out. */
bool vd__map_part(const struct possibility_map *map, struct instance *image, struct map_part part,
                  struct witness *witness);
bool vd__map_message(const struct possibility_map *map, struct instance *image,
                     const struct event *message, struct witness *witness);

#endif
