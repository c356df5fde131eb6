/* Applies one mutation in a driven process, with no recompiling.
 *
 * Generated code leaves the site of each call in its context. A mutated runtime then hands the call
 * over as an order, which order.c changes if it is the mutant's, and carries out through the same
 * public functions. They find the site gone, and do as they always do. Receives and constraints
 * need no hook, since handlers.c stands in for the classes' functions.
 *
 * A process has one mutation, so its state is global. The driver lets one thread run at a time. */
#ifndef RUNTIME_MUTATE_MUTATE_H
#define RUNTIME_MUTATE_MUTATE_H

#include "runtime/mutate/mutation.h"
#include "runtime/runtime.h"

/* A call of the program's to the runtime. */
struct order {
  vd_site_kind kind;
  vd_ref to; /* or what to stop */
  const vd_message *message;
  const void *payload;
  vd_duration time; /* a timeout, a delay or a period */
  const vd_continuation *continuation;
  vd_promise promise;
  const vd_class *implementation;
  const char *name;
  void *out; /* for a wait's results, a timer or a child; may be NULL */
};

/* For an observed runtime that has no actor yet. The three pointers last as long as the process.
 * Does nothing for CHANGE_NOTHING. */
void vd__mutation_begin(vd_ctx *host, const struct mutation *mutation, struct mutation_notes *notes,
                        struct survey *survey);

/* Gives the classes their own functions back, for a runtime that is not the mutated one. True
 * if any had been taken. */
bool vd__mutation_abandon(void);

/* A context's site while an order is being carried out. Its host has had its turn by then. */
extern const vd_site vd__site_in_hand;

/* Whether the call in hand is to become an order. */
static inline bool call_is_mutated(const vd_ctx *cx) {
  return context_is_driven(cx) && cx->runtime->is_mutated && cx->site &&
         cx->site != &vd__site_in_hand && !context_is_forked(cx);
}

/* Takes the site from `cx`, and carries out the order, changed or not. */
int vd__mutate(vd_ctx *cx, const struct order *order);

/* The driver calls the first for each letter that it holds, and the second whenever the program's
 * code has just run. */
void vd__alias_letter(struct envelope *letter);
void vd__aliases_follow(void);

#endif
