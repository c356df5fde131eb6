/* One running copy of a spec, with all its keys. Its caller decides which events it sees, and
 * serialises all calls on it; different instances share nothing that changes, but for a budget. */
#ifndef MONITOR_LANG_INSTANCE_INSTANCE_H
#define MONITOR_LANG_INSTANCE_INSTANCE_H

#include "monitor/lang/machine/witness.h"
#include "monitor/lang/unit.h"
#include "monitor/lang/values/heap.h"

struct instance;

/* For a witness whose steps take no time. */
void vd__expect_no_advance(struct witness *witness, instant due);

/* Whether `event`, seen with `verb`, could affect an instance of `spec`, in any state. */
bool vd__spec_minds(const struct spec *spec, enum verb verb, const struct event *event);

/* `creation` is the create or restart of the spec's actor, or NULL for a whole-run spec. `budget`
 * may be NULL. Returns NULL if memory or the budget ran out. */
struct instance *vd__instance_create(const struct spec *spec, const struct event *creation,
                                     struct budget *budget, struct witness *witness);

/* Takes `event`, seen with `verb`, which is its own, VERB_ARRIVE for an emit, or VERB_CREATE for a
 * restart. Allocates only while the state grows past what it has held before. False if memory ran
 * out: it can then only be freed. */
bool vd__instance_step(struct instance *instance, enum verb verb, const struct event *event,
                       struct witness *witness);

/* Whether some handler, in any state, has the event's verb, message and target. */
bool vd__instance_handles(const struct instance *instance, const struct event *event);

/* As vd__spec_minds, but exact about the event's target, and about the probes that it brings. */
bool vd__instance_minds(const struct instance *instance, enum verb verb, const struct event *event);

/* Dates from `now` the obligations that were opened UNTIMED. Only for a spec with a deadline. */
void vd__instance_date(struct instance *instance, instant now);

/* Dates them likewise, and reports those that are overdue.
 * They stay open, but are not reported again. Returns when to advance it next, or NEVER. */
instant vd__instance_advance(struct instance *instance, instant now, struct witness *witness);

/* Passes each open obligation to the witness as a failure, oldest first. */
void vd__instance_report_obligations(const struct instance *instance, struct witness *witness);

/* Its actor, or null. */
vd_ref vd__instance_self(const struct instance *instance);

/* An independent copy on the same budget, or NULL if memory ran out. */
struct instance *vd__instance_copy(const struct instance *instance);

/* Appends bytes that are equal for two instances of a spec exactly when their states are. Times are
 * no part of a state. */
void vd__instance_encode(const struct instance *instance, struct text *out);

/* Appends its state and its variables, or only what differs from `other` unless that is NULL. */
void vd__instance_print(struct text *out, const struct instance *instance,
                        const struct instance *other, struct namer *namer);

/* Takes NULL too. */
void vd__instance_free(struct instance *instance);

enum { HISTORY_LENGTH = 8 };

/* Some earlier events, oldest first. */
struct history {
  const struct note *notes[HISTORY_LENGTH + 1];
  size_t count;
  uint64_t omitted; /* how many others there were, before `notes[gap]` */
  size_t gap;
  size_t ends_searched; /* if a key's last use may have been forgotten, among how many; else 0 */
};

/* The event that brought a key into use, and the latest of those that reached it since. For a key
 * that is not in use, those of its last use and the one that ended it, if that was lately. */
struct history vd__slice_history(const struct instance *instance, const struct slice *slice);

/* Appends `name = value, …` for the parts of its key. */
void vd__slice_print_key(struct text *out, const struct spec *spec, const struct slice *slice,
                         struct namer *namer);

#endif
