/* Says what would have been accepted where something failed. Each function appends one line, or
 * nothing if there is no more to say than the failure does. */
#ifndef MONITOR_LANG_MACHINE_EXPECT_H
#define MONITOR_LANG_MACHINE_EXPECT_H

#include "monitor/lang/machine/machine.h"

/* Appends a handler's pattern and guard. */
void vd__quote_handler(struct text *out, const struct handler *handler);

/* The patterns that a state takes. */
void vd__expect_in_state(struct text *out, const struct automaton *automaton,
                         const struct state *state);

/* The patterns that could meet an obligation. */
void vd__expect_for_obligation(struct text *out, const struct automaton *automaton,
                               const struct obligation *obligation);

/* The part of a false condition that decided it, with its bound worked out: `n > 110`. */
void vd__expect_condition(struct text *out, struct machine *machine,
                          const struct expression *condition);

/* What `member` could have been, to be in `collection`. */
void vd__expect_member(struct text *out, struct machine *machine, const struct expression *member,
                       const struct expression *collection);

#endif
