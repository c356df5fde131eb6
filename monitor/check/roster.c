/* Finds the member that a reference names. */
#include "monitor/check/roster.h"

#include <stdlib.h>

static void print_path(struct namer *namer, struct text *out, vd_ref ref) {
  struct roster *roster = CONTAINER_OF(namer, struct roster, namer);
  const struct seat *seat = roster_seat(roster, ref);
  uv_mutex_lock(&roster->lock);
  const struct member *member = seat ? seat_member(seat) : NULL;
  if (!member || !vd_ref_equal(member->ref, ref))
    member = table_get(&roster->buried, ref.id);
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

void vd__roster_destroy(struct roster *roster) {
  TABLE_FOR_EACH (entry, &roster->buried)
    vd__member_release(entry->value);
  for (uint32_t i = 0; i < roster->row_count; i++) {
    struct seat *row = roster_seat(roster, ref_make(i * SEATS_PER_ROW, 0));
    for (size_t j = 0; row && j < SEATS_PER_ROW; j++)
      vd__member_release(seat_member(&row[j]));
    free(row);
  }
  vd__table_free(&roster->buried);
  uv_mutex_destroy(&roster->lock);
}

struct seat *vd__roster_reserve(struct roster *roster, vd_ref ref) {
  const uint32_t row = ref_slot(ref) / SEATS_PER_ROW;
  if (!roster_seat(roster, ref) && row < SEAT_ROWS) {
    uv_mutex_lock(&roster->lock);
    if (!roster_seat(roster, ref)) /* Release: pairs with roster_seat. */
      atomic_store_explicit(&roster->rows[row], calloc(SEATS_PER_ROW, sizeof(struct seat)),
                            memory_order_release);
    roster->row_count = MAX(roster->row_count, row + 1);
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

/* Leaves a trace of the member's kind in its components, which can then tell a name that they may
 * have held from one that they cannot have. */
static void forget(struct roster *roster, const struct member *member) {
  uint64_t bits = protocol_bit(member->protocol);
  for (size_t i = 0; i < member->protocol->interface_count; i++)
    bits |= protocol_bit(member->protocol->interfaces[i]);
  /* Relaxed: the roster's lock orders this before the search that finds the member missing. */
  if (member->component->depth > 0)
    atomic_fetch_or_explicit(&roster->forgotten_within, bits, memory_order_relaxed);
  for (struct component *component = member->component; component; component = component->parent)
    if ((atomic_fetch_or_explicit(&component->forgotten, bits, memory_order_relaxed) & bits) ==
        bits)
      break;
}

/* With the lock held. Returns a member that has to be released, or NULL. */
static struct member *remember(struct roster *roster, struct member *member) {
  struct burial_line *line = member->component->depth > 0 ? &roster->within : &roster->without;
  struct member *forgotten = member;
  if (vd__table_put(&roster->buried, member->ref.id, member)) {
    *(line->newest ? &line->newest->next_buried : &line->oldest) = member;
    line->newest = member;
    if (++line->count <= REMEMBERED_STOPS)
      return NULL;
    forgotten = vd__table_remove(&roster->buried, line->oldest->ref.id);
    line->oldest = forgotten->next_buried;
    line->count--;
  }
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
  struct member *member = table_get(&roster->buried, name.id);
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
