/* What an instance holds, for the files that implement instance.h. */
#ifndef MONITOR_LANG_INSTANCE_STATE_H
#define MONITOR_LANG_INSTANCE_STATE_H

#include "monitor/lang/machine.h"

struct instance {
  const struct automaton *automaton;
  const struct state *state;
  vd_ref self;
  struct opening *pending; /* a ring of the event that led to a pending state, or NULL */
  struct value_heap heap;
  union word words[]; /* AREA_INSTANCE */
};

/* Appends `name = value, …` for the parameters of the current state. */
void vd__print_state_parameters(struct text *out, const struct instance *instance,
                                struct namer *namer);

#endif
