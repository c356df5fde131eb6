/* Finds the member that a reference names: every living actor, and those that stopped lately.
 *
 * An event may name an actor that is stopping on another thread. If a verdict could depend on which
 * came first, it pins that actor's seat. A stop waits for the pins and is stamped after them, so
 * the two have one order, live and in the trace. */
#ifndef MONITOR_CHECK_ROSTER_H
#define MONITOR_CHECK_ROSTER_H

#include <uv.h>

#include "base/ref.h"
#include "base/table.h"
#include "monitor/check/member.h"

enum {
  REMEMBERED_STOPS = 1 << 16, /* in each line */
  SEATS_PER_ROW = 1 << 12,
  SEAT_ROWS = REF_SLOT_LIMIT / SEATS_PER_ROW,
};

/* The low half of a seat's state. The high half is the generation of its latest occupant. */
enum seat_bit {
  SEAT_TAKEN = 1,
  SEAT_STOPPING = 2,
  SEAT_OUTSIDE = 4, /* the occupant is in no component but the run */
  SEAT_PIN = 8,     /* and upwards, a count */
};

struct seat {
  _Atomic(uint64_t) occupant;      /* its reference, or 0 */
  _Atomic(struct member *) member; /* emptied only under the roster's lock */
  _Atomic(uint64_t) state;
  _Atomic(uint64_t) clock; /* the latest stamp of an event that pinned it */
};

/* Stopped members, oldest first. */
struct burial_line {
  struct member *oldest;
  struct member *newest;
  struct member *unindexed; /* the oldest of those, from here on, that the roster's table lacks */
  size_t count;
};

struct roster {
  _Atomic(struct seat *) rows[SEAT_ROWS];
  struct namer namer;
  uv_mutex_t lock;     /* guards the buried, and the making of rows */
  struct table buried; /* from a reference to its member; filled only when one is sought */
  /* Verdicts depend only on those within components, so the others do not push them out. */
  struct burial_line within;
  struct burial_line without;
  _Atomic(uint64_t) forgotten_within; /* like a component's `forgotten`, for all but the run */
  uint32_t row_count;                 /* guarded by the lock */
  _Atomic(uint32_t) slot_limit;       /* no later seat has been reserved */
};

/* What an event found behind a name. It keeps `member` valid until vd__roster_unsight. */
struct sighting {
  vd_ref name;
  struct member *member; /* NULL if it is forgotten, or never was */
  bool is_alive;
  bool is_held; /* by a pin, or if it has stopped by a hold */
};

/* `roster` is zeroed. */
bool vd__roster_init(struct roster *roster);
void vd__roster_destroy(struct roster *roster);

/* The seat for a new actor, or NULL if memory ran out. */
struct seat *vd__roster_reserve(struct roster *roster, vd_ref ref);

/* Whether `ref` comes after every name that its seat has had. */
bool vd__seat_accepts(const struct seat *seat, vd_ref ref);

/* Takes over the caller's hold on `member`. */
void vd__seat_fill(struct seat *seat, struct member *member);

/* The two halves of a stop, with no scope locked. The first waits for a moment with no pins, admits
 * no more from then on, and returns the stamp that the stop must follow. Shutting pins out any
 * sooner would deadlock two events that each pin what the other waits for. */
uint64_t vd__roster_begin_stop(struct roster *roster, const struct member *member);
void vd__roster_bury(struct roster *roster, struct member *member);

/* With no scope locked, since it may wait for a stop that needs one. */
struct sighting vd__roster_sight(struct roster *roster, vd_ref name);
void vd__roster_unsight(struct roster *roster, struct sighting sighting, uint64_t stamp);

static inline uint32_t roster_slot_limit(const struct roster *roster) {
  /* Relaxed: it grows under the lock, and is relied on only once the run has ended. */
  return atomic_load_explicit(&roster->slot_limit, memory_order_relaxed);
}

/* For a roster that one thread uses. A run hands out its slots in order, so only a forged trace
 * needs many more seats than it has events, or a late one of a run that had millions of actors. */
static inline bool roster_is_scattered(const struct roster *roster, uint64_t event_count) {
  enum { FREE_SEATS = 1 << 23, SEATS_PER_EVENT = 4 };
  return (uint64_t)roster->row_count * SEATS_PER_ROW > FREE_SEATS + SEATS_PER_EVENT * event_count;
}

/* NULL if no actor has had a seat near it. */
static inline struct seat *roster_seat(const struct roster *roster, vd_ref ref) {
  if (UNLIKELY(ref_slot(ref) >= REF_SLOT_LIMIT))
    return NULL;
  /* Acquire: pairs with vd__roster_reserve. */
  struct seat *row =
      atomic_load_explicit(&roster->rows[ref_slot(ref) / SEATS_PER_ROW], memory_order_acquire);
  return row ? &row[ref_slot(ref) % SEATS_PER_ROW] : NULL;
}

static inline uint64_t seat_state(const struct seat *seat) {
  /* Acquire: pairs with vd__seat_fill and vd__roster_bury. */
  return atomic_load_explicit(&seat->state, memory_order_acquire);
}

static inline bool seat_state_is_of(uint64_t state, vd_ref ref) {
  return state >> 32 == ref_generation(ref) && (state & SEAT_TAKEN);
}

static inline struct member *seat_member(const struct seat *seat) {
  /* Acquire: pairs with vd__seat_fill. */
  return atomic_load_explicit(&seat->member, memory_order_acquire);
}

/* The member of a living actor, or NULL. It may be used only if it cannot stop meanwhile. */
static inline struct member *roster_living(const struct roster *roster, vd_ref ref) {
  const struct seat *seat = roster_seat(roster, ref);
  /* Acquire: pairs with vd__seat_fill. */
  return seat && atomic_load_explicit(&seat->occupant, memory_order_acquire) == ref.id
             ? seat_member(seat)
             : NULL;
}

/* Whether the name is of a living actor that no monitored component holds. That stays true of it
 * once it has stopped, so the answer needs no pin. */
static inline bool roster_is_outsider(const struct roster *roster, vd_ref ref) {
  const struct seat *seat = roster_seat(roster, ref);
  const uint64_t state = seat ? seat_state(seat) : 0;
  return (state & SEAT_OUTSIDE) && seat_state_is_of(state, ref);
}

#endif
