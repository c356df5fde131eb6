/* What an instance holds, for the files that implement instance.h.
 *
 *   instance.c    creates, copies, encodes and frees it
 *   step.c        runs the handler for an event, in one slice
 *   keyed.c       routes an event to the slices of its keys
 *   slices.c      indexes those slices
 *   history.c     keeps the events that each has seen
 *   obligation.c  opens and closes obligations, and watches their deadlines
 *   audit.c       reports those that are left open
 *   print.c       shows its state in reports */
#ifndef MONITOR_LANG_INSTANCE_STATE_H
#define MONITOR_LANG_INSTANCE_STATE_H

#include "monitor/lang/instance/instance.h"
#include "monitor/lang/machine/machine.h"

/* One copy of the automaton. */
struct slice {
  const struct state *state;
  struct opening *pending; /* a ring of the event that led to a pending state, or NULL */
  union word words[];      /* AREA_SLICE */
};

/* With `each`, this comes just before a slice. */
struct keyed_part {
  struct kept_note *history[HISTORY_LENGTH]; /* see history_at */
  struct slice *next_reached;                /* by the event in hand */
  uint32_t routes;                           /* by which that event reached it; otherwise 0 */
  uint32_t position;                         /* in the first index, when it was last found there */
  uint64_t noted;                            /* events so far; 0 until it is in use */
};

/* And one of these comes before that, for each index after the first. They list the slices that
 * share an entry of that index. */
struct neighbours {
  struct slice *newer;
  struct slice *older;
};

/* It and the arrays that it points to are one allocation. */
struct instance {
  const struct automaton *automaton;
  struct slice *slice; /* NULL with `each` */
  union word *indexes; /* with `each`: a map for each, from parts of a key to the newest slice */
  struct list *timers; /* for each obligation, the openings with a deadline to come, oldest first */
  instant next_due;    /* no later than any of those deadlines */
  uint64_t opening_count;
  struct epitaph *epitaphs; /* with `each`: a ring of the last slices to end, or NULL */
  uint64_t retired;         /* how many have been put there */
  vd_ref self;
  struct value_heap heap;
  union word creation[]; /* AREA_CREATION */
};

/* A note that obligations and histories share. Only the part in use is allocated. */
struct kept_note {
  size_t references;
  struct note note;
};

/* One open obligation. Without a deadline it ends before `link`. */
struct opening {
  struct opening *next;   /* in a ring of those for the same entry */
  struct kept_note *note; /* NULL for what a whole-run spec starts with */
  uint64_t sequence;      /* orders the openings of one instance */
  bool is_overdue;        /* and so reported */
  bool is_in_timer;       /* it has a deadline, and is not overdue */

  struct link link;
  instant due; /* the first time at which it is overdue, or UNTIMED */
  const struct slice *slice;
  struct kept_note *dated_by; /* what its time runs from, if that is not `note` */
  union word member[];        /* the entry, for a variable's */
};

static inline struct instance *running_instance(const struct machine *machine) {
  return CONTAINER_OF(machine->heap, struct instance, heap);
}

static inline struct slice *running_slice(const struct machine *machine) {
  return CONTAINER_OF(machine->areas[AREA_SLICE], struct slice, words);
}

static inline struct keyed_part *keyed_part(struct slice *slice) {
  return (struct keyed_part *)slice - 1;
}

/* The first event, and then a ring of the latest. They lie backwards, so that the short history of
 * most keys shares a cache line with their slice. */
static inline size_t history_at(size_t place) {
  return HISTORY_LENGTH - 1 - place;
}

static inline struct neighbours *neighbours_in(const struct index *index, struct slice *slice) {
  return (struct neighbours *)keyed_part(slice) - index->number;
}

static inline union word *key_of(const struct automaton *automaton, struct slice *slice) {
  return slice->words + automaton->key_offset;
}

/* Apart from its key. */
static inline bool has_variables(const struct automaton *automaton) {
  return automaton->start.body != NULL;
}

static inline uint32_t slice_count(const struct instance *instance) {
  return instance->slice ? 1 : entry_count(instance->indexes[0].collection);
}

static inline struct slice *slice_at(const struct instance *instance, uint32_t position) {
  return instance->slice ? instance->slice
                         : value_at(instance->indexes[0].collection, position)->slice;
}

/* Those that return NULL or false ran out of memory. */

/* slices.c */

/* Sets what the automaton says of them for running. */
void vd__lay_out_slices(struct automaton *automaton);

/* The slice with this whole key. A new one is yet to be initialised, and only the first index has
 * it. */
struct slice *vd__slice_for(struct instance *instance, const union word *key);

/* Puts a new slice in the other indexes. */
bool vd__slice_enlist(struct instance *instance, struct slice *slice);

/* Takes it out of the indexes, closes its obligations unreported, and releases its values. */
void vd__slice_end(struct instance *instance, struct slice *slice);

/* Frees one that has ended, and has no history. */
static inline void slice_free(struct instance *instance, struct slice *slice) {
  const struct automaton *automaton = instance->automaton;
  value_release(&instance->heap, automaton->key_type, key_of(automaton, slice));
  heap_give(&instance->heap, (char *)slice - automaton->lead_size, automaton->slice_size);
}

/* history.c */

struct kept_note *vd__keep_note(struct value_heap *heap, const struct note *note);
struct kept_note *vd__keep_event(struct value_heap *heap, const struct event *event);

static inline size_t kept_note_size(size_t note_size) {
  return offsetof(struct kept_note, note) + note_size;
}

/* Takes NULL too. */
static inline void release_note(struct value_heap *heap, struct kept_note *kept) {
  if (kept && --kept->references == 0)
    heap_give(heap, kept, kept_note_size(note_size(&kept->note)));
}

/* Adds the machine's event to the history of its slice. */
bool vd__slice_note(struct machine *machine, struct keyed_part *part);

/* Takes over a slice that the event `end` has ended. */
void vd__slice_retire(struct instance *instance, struct slice *slice, const struct event *end);

/* keyed.c */

/* Its `trigger` is NULL for an event that only brings probes. */
stepper vd__step_keyed;

/* `is_simple` is as in step.h. */
stepper *vd__choose_keyed_stepper(const struct trigger *trigger, bool is_simple);

/* obligation.c. A ring of openings is known by its newest, and NULL is the empty ring. */

/* Opens an obligation of the machine's slice. `member` is the entry, or NULL for a state's. */
void vd__open(struct machine *machine, const struct obligation *obligation, struct opening **ring,
              const union word *member);

/* Takes the machine's slice from one pending state to the next. The deadline starts anew, but what
 * is owed is still owed since the first of them. */
void vd__pass_on(struct machine *machine, const struct obligation *from,
                 const struct obligation *to);

size_t vd__opening_size(const struct obligation *obligation);

/* Undoes what only an opening with a deadline has. */
void vd__stop_timer(struct instance *instance, const struct obligation *obligation,
                    struct opening *opening);

void vd__close_all(struct instance *instance, struct slice *slice);

/* Gives a slice that was copied into `instance` openings of its own, in no timer yet. */
bool vd__detach_openings(struct instance *instance, struct slice *slice);

/* The opening after `previous`, the oldest after NULL, and NULL after the newest. */
static inline struct opening *ring_next(const struct opening *ring,
                                        const struct opening *previous) {
  if (previous == ring)
    return NULL;
  return previous ? previous->next : ring->next;
}

/* Where one ring of a slice is. */
struct ring_place {
  const struct obligation *obligation;
  struct opening **ring;
  const union word *member; /* NULL for the state's */
  size_t next_obligation;   /* these two say where to go on from */
  uint32_t next_entry;
};

/* Visits each of a slice's rings, from a `place` of all zeroes. False at the end. */
bool vd__next_ring(const struct automaton *automaton, struct slice *slice,
                   struct ring_place *place);

/* audit.c */

/* One open obligation, and where it is. */
struct debt {
  struct opening *opening;
  const struct obligation *obligation;
  const struct slice *slice;
  const union word *member; /* NULL for a state's */
};

void vd__report_debt(const struct instance *instance, struct debt debt, struct witness *witness);

/* Reports the open obligations of one slice. */
void vd__audit_slice(const struct instance *instance, struct slice *slice, struct witness *witness);

/* Puts the openings of a copy in its timers. */
bool vd__restart_timers(struct instance *instance);

/* print.c */

/* Appends `name = value, …` for the parameters of its state. */
void vd__print_state_parameters(struct text *out, const struct slice *slice, struct namer *namer);

#endif
