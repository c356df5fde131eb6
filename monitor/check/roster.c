/* Finds the member that a reference names. */
#include "monitor/check/roster.h"

#include <stdlib.h>

/* With the lock held. Without memory for the table, it searches the rest one by one. */
static struct member *index_line(struct roster *roster, struct burial_line *line, vd_ref ref) {
  while (line->unindexed &&
         vd__table_put(&roster->buried, line->unindexed->ref.id, line->unindexed))
    line->unindexed = line->unindexed->next_buried;
  struct member *member = line->unindexed;
  while (member && !vd_ref_equal(member->ref, ref))
    member = member->next_buried;
  return member;
}

/* With the lock held. */
static struct member *find_buried(struct roster *roster, vd_ref ref) {
  struct member *member = index_line(roster, &roster->within, ref);
  if (!member)
    member = index_line(roster, &roster->without, ref);
  return member ? member : table_get(&roster->buried, ref.id);
}

static void print_path(struct namer *namer, struct text *out, vd_ref ref) {
  struct roster *roster = CONTAINER_OF(namer, struct roster, namer);
  const struct seat *seat = roster_seat(roster, ref);
  uv_mutex_lock(&roster->lock);
  const struct member *member = seat ? seat_member(seat) : NULL;
  if (!member || !vd_ref_equal(member->ref, ref))
    member = find_buried(roster, ref);
  if (member)
    vd__member_print_path(out, member);
  else
    vd__text_printf(out, "<actor %u.%u>", ref_slot(ref), ref_generation(ref));
  uv_mutex_unlock(&roster->lock);
}

bool vd__roster_init(struct roster *roster) {
  roster->namer.print = print_path;
  return uv_mutex_init(&roster->lock) == 0;
}

static void release_line(const struct burial_line *line) {
  for (struct member *member = line->oldest, *next; member; member = next) {
    next = member->next_buried;
    member_prefetch(next);
    vd__member_release(member);
  }
}

void vd__roster_destroy(struct roster *roster) {
  release_line(&roster->within);
  release_line(&roster->without);
  for (uint32_t first = 0; first < roster_slot_limit(roster); first += SEATS_PER_ROW) {
    struct seat *row = roster_seat(roster, ref_make(first, 0));
    for (size_t i = 0; row && i < MIN(roster_slot_limit(roster) - first, SEATS_PER_ROW); i++)
      vd__member_release(seat_member(&row[i]));
    free(row);
  }
  vd__table_free(&roster->buried);
  uv_mutex_destroy(&roster->lock);
}

struct seat *vd__roster_reserve(struct roster *roster, vd_ref ref) {
  enum { SEATS_AT_ONCE = 256 };
  const uint32_t row = ref_slot(ref) / SEATS_PER_ROW;
  if ((!roster_seat(roster, ref) || ref_slot(ref) >= roster_slot_limit(roster)) &&
      row < SEAT_ROWS) {
    uv_mutex_lock(&roster->lock);
    if (!roster_seat(roster, ref)) {
      /* Release: pairs with roster_seat. */
      atomic_store_explicit(&roster->rows[row], calloc(SEATS_PER_ROW, sizeof(struct seat)),
                            memory_order_release);
      roster->row_count++;
    }
    /* The first few come singly, since a model's checker walks all its seats at every step. */
    const uint32_t limit =
        (uint32_t)align_up(ref_slot(ref) + 1, ref_slot(ref) < SEATS_AT_ONCE ? 1 : SEATS_AT_ONCE);
    /* Relaxed: see roster_slot_limit. */
    atomic_store_explicit(&roster->slot_limit, MAX(roster_slot_limit(roster), limit),
                          memory_order_relaxed);
    uv_mutex_unlock(&roster->lock);
  }
  return roster_seat(roster, ref);
}

bool vd__seat_accepts(const struct seat *seat, vd_ref ref) {
  const uint64_t state = seat_state(seat);
  return !(state & SEAT_TAKEN) && state >> 32 < ref_generation(ref);
}

static uint64_t vacant_state(vd_ref ref) {
  return (uint64_t)ref_generation(ref) << 32;
}

static uint64_t taken_state(const struct member *member) {
  return vacant_state(member->ref) | SEAT_TAKEN |
         (member->component->depth == 0 ? SEAT_OUTSIDE : 0);
}

void vd__seat_fill(struct seat *seat, struct member *member) {
  /* Release: these pair with seat_member, roster_living and seat_state. */
  atomic_store_explicit(&seat->member, member, memory_order_release);
  atomic_store_explicit(&seat->occupant, member->ref.id, memory_order_release);
  atomic_store_explicit(&seat->state, taken_state(member), memory_order_release);
}

static uint64_t seat_clock(const struct seat *seat) {
  /* Relaxed: the pins order it. */
  return atomic_load_explicit(&seat->clock, memory_order_relaxed);
}

uint64_t vd__roster_begin_stop(struct roster *roster, const struct member *member) {
  struct seat *seat = roster_seat(roster, member->ref);
  for (unsigned attempts = 0;; vd__back_off(&attempts)) {
    uint64_t unpinned = taken_state(member);
    /* Acquire: pairs with vd__roster_unsight. */
    if (atomic_compare_exchange_strong_explicit(&seat->state, &unpinned, unpinned | SEAT_STOPPING,
                                                memory_order_acquire, memory_order_relaxed))
      return seat_clock(seat);
  }
}

/* With the lock held. False if it had them all. */
static bool add_forgotten(_Atomic(uint64_t) *forgotten, uint64_t bits) {
  /* Relaxed, both: the roster's lock orders this before the search that finds a member missing. */
  const uint64_t before = atomic_load_explicit(forgotten, memory_order_relaxed);
  if ((before & bits) != bits)
    atomic_store_explicit(forgotten, before | bits, memory_order_relaxed);
  return (before & bits) != bits;
}

/* Leaves a trace of the member's kind in its components, which can then tell a name that they may
 * have held from one that they cannot have. */
static void forget(struct roster *roster, const struct member *member) {
  uint64_t bits = protocol_bit(member->protocol);
  for (size_t i = 0; i < member->protocol->interface_count; i++)
    bits |= protocol_bit(member->protocol->interfaces[i]);
  if (member->component->depth > 0)
    add_forgotten(&roster->forgotten_within, bits);
  for (struct component *component = member->component;
       component && add_forgotten(&component->forgotten, bits);)
    component = component->parent;
}

/* With the lock held. Returns a member that has to be released, or NULL. */
static struct member *remember(struct roster *roster, struct member *member) {
  struct burial_line *line = member->component->depth > 0 ? &roster->within : &roster->without;
  *(line->newest ? &line->newest->next_buried : &line->oldest) = member;
  line->newest = member;
  if (!line->unindexed)
    line->unindexed = member;
  if (++line->count <= REMEMBERED_STOPS)
    return NULL;
  struct member *forgotten = line->oldest;
  line->oldest = forgotten->next_buried;
  line->count--;
  if (line->unindexed == forgotten)
    line->unindexed = line->oldest;
  else
    vd__table_remove(&roster->buried, forgotten->ref.id);
  member_prefetch(line->oldest);
  forget(roster, forgotten);
  return forgotten;
}

void vd__roster_bury(struct roster *roster, struct member *member) {
  struct seat *seat = roster_seat(roster, member->ref);
  uv_mutex_lock(&roster->lock);
  /* Relaxed, both: whoever reads the member without a pin holds the lock. */
  atomic_store_explicit(&seat->occupant, 0, memory_order_relaxed);
  atomic_store_explicit(&seat->member, NULL, memory_order_relaxed);
  /* Release: pairs with seat_state. */
  atomic_store_explicit(&seat->state, vacant_state(member->ref), memory_order_release);
  struct member *forgotten = remember(roster, member);
  uv_mutex_unlock(&roster->lock);
  vd__member_release(forgotten);
}

static bool try_pin(struct seat *seat, vd_ref name) {
  for (unsigned attempts = 0;; vd__back_off(&attempts)) {
    uint64_t state = seat_state(seat);
    if (!seat_state_is_of(state, name))
      return false;
    /* Acquire: pairs with vd__seat_fill, and keeps every use of the member inside the pin. */
    if (!(state & SEAT_STOPPING) &&
        atomic_compare_exchange_weak_explicit(&seat->state, &state, state + SEAT_PIN,
                                              memory_order_acquire, memory_order_relaxed))
      return true;
  }
}

struct sighting vd__roster_sight(struct roster *roster, vd_ref name) {
  struct seat *seat = roster_seat(roster, name);
  if (seat && try_pin(seat, name))
    return (struct sighting){name, seat_member(seat), .is_alive = true, .is_held = true};
  uv_mutex_lock(&roster->lock);
  struct member *member = find_buried(roster, name);
  if (member)
    vd__member_hold(member);
  uv_mutex_unlock(&roster->lock);
  return (struct sighting){name, member, .is_held = member != NULL};
}

void vd__roster_unsight(struct roster *roster, struct sighting sighting, uint64_t stamp) {
  if (!sighting.is_held)
    return;
  if (!sighting.is_alive) {
    vd__member_release(sighting.member);
    return;
  }
  struct seat *seat = roster_seat(roster, sighting.name);
  /* Relaxed: see seat_clock. */
  for (uint64_t clock = seat_clock(seat);
       clock < stamp &&
       !atomic_compare_exchange_weak_explicit(&seat->clock, &clock, stamp, memory_order_relaxed,
                                              memory_order_relaxed);)
    continue;
  /* Release: pairs with vd__roster_begin_stop. */
  atomic_fetch_sub_explicit(&seat->state, SEAT_PIN, memory_order_release);
}
