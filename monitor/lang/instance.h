/* One running copy of a spec. Its caller decides which events it sees, and serialises all calls on
 * it; different instances share nothing that changes. */
#ifndef MONITOR_LANG_INSTANCE_H
#define MONITOR_LANG_INSTANCE_H

#include "monitor/failure.h"
#include "monitor/lang/unit.h"

struct instance;

/* What an instance needs from its surroundings during one call. Its owner embeds it. */
struct witness {
  struct namer *namer;
  void (*fail)(struct witness *witness, const struct failure *failure);

  /* Decides `fresh` for a name in the current event: NULL if it is, or else the reason why not, to
   * follow the name in a sentence, such as "was exposed before". */
  const char *(*why_stale)(struct witness *witness, vd_ref name);
};

/* Whether `event`, seen with `verb`, could affect an instance of `spec`, in any state. */
bool vd__spec_minds(const struct spec *spec, enum verb verb, const struct event *event);

/* `creation` is the event that created the spec's actor, or NULL for a whole-run spec. Returns NULL
 * if memory ran out. */
struct instance *vd__instance_create(const struct spec *spec, const struct event *creation,
                                     struct witness *witness);

/* Takes `event`, seen with `verb`, which is its own or VERB_ARRIVE. Allocates only while the state
 * grows past what it has held before. False if memory ran out: it can then only be freed. */
bool vd__instance_step(struct instance *instance, enum verb verb, const struct event *event,
                       struct witness *witness);

/* Passes each open obligation to the witness as a failure, oldest first. */
void vd__instance_report_obligations(const struct instance *instance, struct witness *witness);

/* An independent copy, or NULL if memory ran out. */
struct instance *vd__instance_copy(const struct instance *instance);

/* Appends bytes that are equal for two instances of a spec exactly when their states are. */
void vd__instance_encode(const struct instance *instance, struct text *out);

/* Takes NULL too. */
void vd__instance_free(struct instance *instance);

#endif
