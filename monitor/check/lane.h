/* What the checker's own files share: its tables, and one thread's work on one event.
 *
 * Locks are taken in this order: the producer's gate, pins, scopes by address, and last the
 * roster's lock, the agenda's or the recorder's. */
#ifndef MONITOR_CHECK_LANE_H
#define MONITOR_CHECK_LANE_H

#include <stdalign.h>

#include "base/arena.h"
#include "base/array.h"
#include "monitor/check/checker.h"
#include "monitor/check/roster.h"
#include "monitor/lang/instance/dispatch.h"

/* The members that an event is between. Neither can stop meanwhile: one is acting, and the other's
 * gate is held. */
struct ends {
  struct member *actor;         /* NULL for the drop of a dead letter */
  struct member *target;        /* of `event->to`; NULL if it is forgotten */
  struct member *living_target; /* the same, or NULL if it has stopped */
};

/* A scope that sees the event, and as what. */
struct view {
  struct scope *scope;
  enum verb verb;
  const struct component *component; /* that `fresh` speaks of, if the scope has it */
  bool is_echo;                      /* an arrival that the same scope sees as an emit too */
};

/* An emit, a reply or a publish, as the passing of names from one place to another. */
struct crossing {
  struct component *origin;      /* the innermost that holds the giver */
  struct component *destination; /* the same for the receiver; NULL if there is none */
  uint32_t shared_depth;         /* components deeper than this are left or entered */
  bool is_to_handle;             /* so that it exposes nothing; known only if it carries names */
};

static inline bool passes_names(enum verb verb) {
  return verb == VERB_EMIT || verb == VERB_REPLY || verb == VERB_PUBLISH;
}

/* How often a lane has worded one failure. */
struct repeat {
  const struct spec *spec;
  struct span span;
  enum failure_kind kind;
  vd_report_level level;
  unsigned count;
};

enum { OUTLOOK_INSTANCES = 4, OUTLOOK_ACTORS = 16 };

/* What a lane knows of the events to come. */
struct outlook {
  struct instance *large[OUTLOOK_INSTANCES];
  size_t large_count;
  struct foresight foresight; /* for those */
  bool has_many_actors;
  uint32_t newest;
  vd_ref actors[OUTLOOK_ACTORS]; /* a ring of those that are about to be reached */
};

struct checker_lane {
  alignas(CACHE_LINE) struct checker *checker;

  /* The event in hand, from vd__check_begin to vd__check_end. */
  const struct event *event; /* NULL if it is not to be checked */
  struct member *actor;      /* whose event it is; NULL for the drop of a dead letter */
  struct member *child;      /* of a create */
  struct crossing crossing;  /* of an event that passes names */
  ARRAY(struct view) views;
  size_t emit_views;           /* of an emit with `is_dropped`; the rest are its drop's */
  struct scope *first_lock;    /* or NULL; few events have another */
  ARRAY(struct scope *) locks; /* if there is another, all of them */
  ARRAY(struct sighting) sightings;
  size_t first_name; /* `name_count` sightings from here are the names that it carries */
  size_t name_count;
  vd_ref unlearned; /* a living actor that it names without having learned of it; null after it */

  /* The instance being stepped. */
  struct witness witness;
  struct scope *scope; /* afterwards it is the last one, or NULL after a stop */
  const struct component *component;
  const struct spec *spec;
  vd_report_level level; /* of its failures */
  uint64_t event_number;

  struct tally **tallies; /* for each spec; after the end, the first lane's have the sums */
  ARRAY(struct repeat) repeats;
  struct finding *first_finding;
  struct finding *last_finding;
  struct outlook outlook;
};

/* The places in their group of the specs that mind one event of a log. */
typedef ARRAY(uint32_t) reader_array;

struct checker {
  const struct unit *unit;
  struct arena arena;
  struct class_specs *classes;         /* by protocol id */
  struct class_specs *classes_of_past; /* the same with no components, if it lacks its beginning */
  uint64_t past_count;                 /* of the events so far, those from that past */
  struct class_specs run;
  bool *is_asked_fresh;  /* by message id: some pattern of it has `fresh` */
  reader_array *readers; /* by event id, for a log with several specs; or NULL */
  struct member *host;
  struct budget *budgets; /* for each spec */
  struct checker_options options;
  bool has_clock; /* it has moved */
  atomic_bool has_violation;
  atomic_bool has_doubt;
  atomic_bool needs_whole_run; /* a spec of the whole run has memory, and is still being checked */
  atomic_bool has_given_up;    /* it lost track, so nothing that follows could be trusted */
  size_t lane_count;
  struct checker_lane *lanes;
  struct roster roster;

  /* The scopes that have deadlines to come. */
  struct spinlock agenda_lock;
  struct deadlines agenda;
};

/* Whether all events so far, with the one in hand, are from before a trace's horizon. */
static inline bool is_in_past(const struct checker_lane *lane) {
  return lane->checker->options.lacks_beginning && lane->event_number == lane->checker->past_count;
}

/* NULL if there is no spec of the whole run. */
static inline struct scope *scope_of_run(const struct checker *checker) {
  return checker->host->component->inside;
}

/* Makes the lane speak for `spec`. */
static inline void lane_turn_to(struct checker_lane *lane, const struct spec *spec) {
  lane->spec = spec;
  lane->witness.tally = lane->tallies[spec->index];
}

/* These flags are read once all lanes are done, or as hints. */

static inline void flag_raise(atomic_bool *flag) {
  /* Relaxed: it guards no data. */
  atomic_store_explicit(flag, true, memory_order_relaxed);
}

static inline bool flag_is_raised(const atomic_bool *flag) {
  /* Relaxed: see flag_raise. */
  return atomic_load_explicit(flag, memory_order_relaxed);
}

/* audience.c: who sees an event. */

/* Looks up a name, and keeps it until the event ends. */
struct sighting vd__lane_sight(struct checker_lane *lane, vd_ref name);

/* dependence.c */

/* Between the halves of an event, while no other lane is at work. */
void vd__tell_dependence(const struct checker_lane *lane, struct onlooker *onlooker);

/* envoys.c */

/* What is known of the target of a message, given a protocol that may be NULL or say less. */
static inline const struct protocol *class_of_remote(const struct protocol *known,
                                                     const struct message *message) {
  return known && vd__protocol_is(known, message->protocol) ? known : message->protocol;
}

/* For a letter that `scope` sees with `verb`, of whose target only an interface is known. */
void vd__doubt_class(struct checker_lane *lane, const struct scope *scope, enum verb verb,
                     const struct event *letter);

/* Whether the emit is the first sign that specs of the whole run see only a part of it. */
static ALWAYS_INLINE bool shows_other_nodes(const struct checker *checker, const struct event *emit,
                                            struct ends ends) {
  return UNLIKELY(ends.actor->is_envoy || is_envoy(ends.living_target)) && !emit->is_dropped &&
         flag_is_raised(&checker->needs_whole_run);
}

/* For such an emit, with the run's scope locked: stops those that have memory. */
void vd__leave_run_to_centre(struct checker_lane *lane);

/* instances.c: the specs' instances. */

/* Whether what it makes of an event can depend on earlier ones. */
bool vd__spec_has_memory(const struct spec *spec);

void vd__witness_init(struct checker_lane *lane);

/* Fills the scopes of a member that has its seat. `creation` is NULL for the host. */
void vd__start_instances(struct checker_lane *lane, const struct member *member,
                         const struct event *creation);

/* Ends an instance with no word of its obligations. */
void vd__discard_instance(struct checker_lane *lane, struct instance **instance);

/* Frees an instance of `lane->spec` that ran out of memory. What it would have found from here on
 * is not known, but all others go on. */
void vd__lose_instance(struct checker_lane *lane, struct instance **instance);

static ALWAYS_INLINE void step_instance(struct checker_lane *lane, const struct spec *spec,
                                        struct instance **instance, enum verb verb,
                                        const struct event *event) {
  if (UNLIKELY(!*instance))
    return;
  lane_turn_to(lane, spec);
  if (UNLIKELY(!instance_step(*instance, verb, event, &lane->witness)))
    vd__lose_instance(lane, instance);
}

void vd__step_several(struct checker_lane *lane, enum verb verb, const struct event *event);

static ALWAYS_INLINE void step_scope(struct checker_lane *lane, struct scope *scope, enum verb verb,
                                     const struct event *event) {
  if (!(scope->stepped_verbs & verb_bit(verb)))
    return;
  lane->scope = scope;
  if (LIKELY(scope->only_spec))
    step_instance(lane, scope->only_spec, scope->instances, verb, event);
  else
    vd__step_several(lane, verb, event);
}

/* With the scope locked. */
void vd__step_view(struct checker_lane *lane, const struct view *view, const struct event *event);

/* Reports the open obligations of the specs about `member`, and ends their instances. */
void vd__end_instances(struct checker_lane *lane, const struct member *member);

/* records.c */

/* Once the specs are grouped. False if memory ran out. */
bool vd__list_readers(struct checker *checker);

/* restart.c */

void vd__gather_for_restart(struct checker_lane *lane);

/* With the locks held: drops the views of the boundaries that hide the actor. */
void vd__narrow_restart(struct checker_lane *lane);

/* Starts afresh the specs about the actor that do not handle its restart. */
void vd__renew_instances(struct checker_lane *lane);

/* clock.c: deadlines. */

/* Moves a scope in the agenda. NEVER takes it out. */
void vd__schedule(struct checker *checker, struct scope *scope, instant due);

/* outlook.c */

/* For an instance that is about to be freed. */
void vd__outlook_forget(struct checker_lane *lane, const struct instance *instance);

/* summary.c: tallies. */

bool vd__create_tallies(struct checker_lane *lane);

/* The two lanes have the same specs. */
void vd__add_tallies(struct checker_lane *total, const struct checker_lane *lane);

/* Once, when no lane is at work. */
void vd__sum_tallies(struct checker *checker);

/* findings.c: wording. */

/* Queues a failure of `lane->spec` in `lane->scope`. */
void vd__add_failure(struct checker_lane *lane, const struct failure *failure);

/* Queues it without words, and returns true, if enough like it have had them. */
bool vd__fold_failure(struct checker_lane *lane, enum failure_kind kind, struct span span);

/* Queues what could not be checked of `lane->spec`, in `scope` if that is not NULL. */
void vd__add_doubt(struct checker_lane *lane, const struct scope *scope, const char *kind,
                   const char *format, ...) PRINTF_LIKE(4, 5);

/* Stops all checking, and says why if nobody has. */
void vd__give_up(struct checker_lane *lane, const char *kind, const char *reason);

static inline void give_up_for_memory(struct checker_lane *lane) {
  vd__give_up(lane, "memory", "memory ran out");
}

/* locks.c */

void vd__add_further_lock(struct checker_lane *lane, struct scope *scope);
void vd__lock_all(struct checker_lane *lane, struct event *event);
void vd__unlock_all(struct checker_lane *lane, uint64_t stamp);

/* Has the event lock `scope` too. */
static ALWAYS_INLINE void lane_add_lock(struct checker_lane *lane, struct scope *scope) {
  if (!scope->is_shared)
    return;
  if (!lane->first_lock)
    lane->first_lock = scope;
  else if (lane->first_lock != scope)
    vd__add_further_lock(lane, scope);
}

static inline void lock_scope(struct scope *scope, struct event *event) {
  spin_lock(&scope->lock);
  event->stamp = MAX(event->stamp, scope->clock);
}

static inline void unlock_scope(struct scope *scope, uint64_t stamp) {
  scope->clock = stamp;
  spin_unlock(&scope->lock);
}

/* Raises the event's stamp to those of the scopes. */
static ALWAYS_INLINE void lane_lock(struct checker_lane *lane, struct event *event) {
  if (!lane->first_lock)
    return;
  if (lane->locks.count == 0)
    lock_scope(lane->first_lock, event);
  else
    vd__lock_all(lane, event);
}

static ALWAYS_INLINE void lane_unlock(struct checker_lane *lane, uint64_t stamp) {
  if (!lane->first_lock)
    return;
  if (lane->locks.count == 0)
    unlock_scope(lane->first_lock, stamp);
  else
    vd__unlock_all(lane, stamp);
  lane->first_lock = NULL;
}

#endif
