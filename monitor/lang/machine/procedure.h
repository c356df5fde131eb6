/* Running the procedures of a model, whose effects are for a performer to carry out. */
#ifndef MONITOR_LANG_MACHINE_PROCEDURE_H
#define MONITOR_LANG_MACHINE_PROCEDURE_H

#include "monitor/lang/machine/machine.h"

/* It is the witness of the machine. Its owner embeds it. */
struct performer {
  struct witness witness;

  /* Does a CHOOSE, a SEND or a CREATE, and may set a fault. Its items lie end to end. */
  void (*perform)(struct performer *performer, struct machine *machine,
                  const struct statement *statement, const union word *items);

  union word *stack; /* where the next frame goes */
  const union word *stack_end;
  uint32_t depth; /* of calls */
  uint64_t fuel;  /* for so many more calls and turns of loops */
};

/* Runs a procedure in a new frame. A fault leaves the machine as it was then, for a report. */
void vd__procedure_run(struct machine *machine, const struct procedure *procedure,
                       const union word *arguments);

executor *vd__choose_procedural_executor(const struct statement *statement);

#endif
