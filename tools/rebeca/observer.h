/* Evaluates a model's properties in its states, on one thread. */
#ifndef TOOLS_REBECA_OBSERVER_H
#define TOOLS_REBECA_OBSERVER_H

#include "tools/rebeca/runner.h"

struct property_observer {
  struct ltl_world world; /* each rebec is a process, and the owner says how many there are */
  struct runner *runner;
  union word *words; /* the views */
  part_value *seen;  /* for each view, the variables that it has */
  bool *holds;       /* for each assertion, in those */
  bool is_current;
  bool has_atom_faulted; /* until the owner clears it */
};

/* False if memory ran out. Either way, observer_close follows. */
bool observer_open(struct property_observer *observer, struct runner *runner);
void observer_close(struct property_observer *observer);

/* Adds the assertions that fail in a state. */
void observer_check(struct property_observer *observer, const part_value *parts,
                    struct successors *out);

#endif
