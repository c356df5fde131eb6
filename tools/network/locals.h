/* The states of one automaton, numbered as they are reached, and the steps between them. Processes
 * and abstractions both have these. Not thread-safe. */
#ifndef TOOLS_NETWORK_LOCALS_H
#define TOOLS_NETWORK_LOCALS_H

#include "monitor/lang/instance/process.h"
#include "tools/lts/interner.h"
#include "tools/network/lexicon.h"
#include "tools/verify/claim.h"

/* What a step leads to: a state, or with MISSTEP the number of what went wrong, or NO_STEP. */
typedef uint32_t sequel;
#define MISSTEP (UINT32_C(1) << 31)
#define NO_STEP UINT32_MAX

/* From the gravest. */
enum misstep_kind {
  MISSTEP_UNBOUNDED, /* a variable with no domain has taken too many values */
  MISSTEP_FAILURE,
  MISSTEP_BEYOND, /* a variable would leave its domain */
  MISSTEP_KINDS,
};

/* One place and way in which steps go wrong. */
struct misstep {
  const struct locals *locals; /* with the next two, the key */
  struct span span;
  enum misstep_kind kind;
  enum failure_kind failure;
  const char *message; /* of a failure, or else the variable's name */
};

/* Some values of one type, each `type->width` words. */
struct domain {
  const struct type *type;
  uint64_t count; /* 0 if there is no end to them */
  int64_t low;    /* without `items`, they are the integers from this */
  const union word *items;
};

bool domain_has(const struct domain *domain, const union word *value);

/* A variable or a state's parameter that has a domain, or needs watching for want of one. The
 * domain of a collection is for its size, and that of a map of integers for those. */
struct confinement {
  const char *name;
  struct span span;
  const struct type *type;
  uint32_t offset;           /* in a slice */
  const struct state *state; /* of a parameter, or NULL */
  struct domain domain;
  struct alphabet values; /* so far, if that has no end */
};

struct local {
  struct instance *instance;
  label_id exposed; /* among `exposures`, or 0 if no name has been `fresh` */
};

/* Its owner sets what precedes `states`, and zeroes the rest. */
struct locals {
  const struct spec *spec;
  const char *name;
  struct event creation;
  struct protocol own_class; /* what that creates, if the spec is of no class */
  ARRAY(struct confinement) confinements;
  struct lexicon *lexicon;
  struct interner *missteps; /* from missteps_make, and shared */

  ARRAY(struct local) states;
  struct alphabet encodings;
  struct alphabet exposures; /* sets of names, each a bit for each slot up to its last */
  struct text encoding;
  struct tally *tally;
  struct arena arena;
  bool lacks_memory;
};

struct interner missteps_make(void);

static inline const struct misstep *misstep_of(const struct interner *missteps, sequel step) {
  return interner_get(missteps, step & ~MISSTEP);
}

/* With no values. */
void misstep_word(const struct misstep *misstep, struct mishap *mishap);

/* Makes the state 0, unless that goes wrong. Here and below, a failure is also put in words if
 * `mishap` is not NULL. */
sequel locals_start(struct locals *locals, struct mishap *mishap);

/* NO_STEP if the handler does not take the event. If it does, but an assumption fails, that sets
 * `is_taken` all the same. */
sequel locals_step(struct locals *locals, uint32_t from, const struct handler *handler,
                   const struct event *event, struct mishap *mishap, bool *is_taken);

/* A bit for each area. A function's own frame does not count. */
unsigned areas_read(const struct expression *expression);

/* False only if the handler refuses the event in every state. The state 0 must have been made. */
bool locals_may_ever_take(const struct locals *locals, const struct handler *handler,
                          const struct event *event);

/* Whether `otherwise` takes events in some state. */
bool has_fallback(const struct spec *spec);

/* What `otherwise` makes of an event that no handler takes. */
sequel locals_step_otherwise(struct locals *locals, uint32_t from, const struct event *event,
                             struct mishap *mishap);

/* For a spec with no `each`. */
const struct state *locals_state(const struct locals *locals, uint32_t state);

/* Appends what differs in the later state: `Serving(1), stock = 2`. */
void locals_print_change(const struct locals *locals, uint32_t before, uint32_t after,
                         struct text *out);

/* Forgets all states but the first. */
void locals_rewind(struct locals *locals);
void locals_close(struct locals *locals);

#endif
