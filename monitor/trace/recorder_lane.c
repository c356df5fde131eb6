/* Stamps events into lanes, and hands their records to the writer.
 *
 * The writer works in rounds. It reads W, the highest clock of any lane. It then takes each lane's
 * records and, under the same lock, raises that lane's clock to W. So it now has every event whose
 * clock is at most W, which it says in a watermark. A cause has a lower clock than its effect, and
 * so the events up to any watermark are causally closed, wherever the file is cut. */
#include "monitor/trace/recorder_lane.h"

#include "monitor/trace/recorder_state.h"

/* How far above its own clock a lane puts the ceiling. */
enum { LEAST_HEADROOM = 16, MOST_HEADROOM = 4096 };

static void set_behind(struct recorder_lane *lane, bool is_behind) {
  /* Relaxed: only a hint for vd__recorder_pace, which synchronises through the mutex. */
  atomic_store_explicit(&lane->is_behind, is_behind, memory_order_relaxed);
}

static void set_limit(struct recorder_lane *lane, size_t limit) {
  /* Relaxed: see lane_try_record. */
  atomic_store_explicit(&lane->limit, limit, memory_order_relaxed);
}

static void set_checkpoint(struct recorder_lane *lane, size_t checkpoint) {
  lane->checkpoint = checkpoint;
  const bool needs_lock = lane->is_wanted || lane_is_behind(lane) || !lane->commons->has_fences;
  set_limit(lane, needs_lock ? 0 : checkpoint);
}

static enum demand lose_event(struct recorder_lane *lane, enum ending failure) {
  lane->is_closed = true;
  set_checkpoint(lane, 0);
  lane->failure = failure;
  lane->lost_clock = clock_read(&lane->clock);
  return DEMAND_NOW;
}

/* Makes room for `needed` bytes in all, or closes the lane. Returns what to ask of the writer. */
static enum demand pass_checkpoint(struct recorder_lane *lane, size_t needed) {
  const struct lane_commons *commons = lane->commons;
  if (lane->is_closed)
    return DEMAND_NONE;
  if (needed > ROUND_SIZE_LIMIT)
    return lose_event(lane, ENDING_OVERRUN);
  if (needed > lane->capacity && !vd__array_grow(&lane->bytes, &lane->capacity, needed, 1))
    return lose_event(lane, ENDING_NO_MEMORY);

  const size_t next = needed < commons->batch_size     ? commons->batch_size
                      : needed < commons->backlog_size ? commons->backlog_size
                                                       : ROUND_SIZE_LIMIT;
  set_behind(lane, needed >= commons->backlog_size || commons->keeps_up);
  set_checkpoint(lane, MIN(next, lane->capacity));
  return needed < commons->batch_size ? DEMAND_SOON : DEMAND_NOW;
}

/* Returns what `clock` then is. */
static uint64_t clock_raise(_Atomic(uint64_t) *clock, uint64_t least) {
  uint64_t seen = clock_read(clock);
  /* Relaxed: see struct lane_commons. */
  while (seen < least && !atomic_compare_exchange_weak_explicit(
                             clock, &seen, least, memory_order_relaxed, memory_order_relaxed))
    continue;
  return MAX(seen, least);
}

/* Each catching up uses up the headroom, so it is small while those are frequent. */
static void renew_ceiling(struct recorder_lane *lane, uint64_t clock) {
  struct lane_commons *commons = lane->commons;
  lane->ceiling = clock_read(&commons->ceiling);
  if (clock <= lane->ceiling)
    return;
  const uint64_t caught = clock_read(&commons->caught);
  const uint64_t run = clock - MIN(caught, clock);
  lane->ceiling =
      clock_raise(&commons->ceiling, clock + MIN(MAX(run, LEAST_HEADROOM), MOST_HEADROOM));
}

static void append(struct recorder_lane *lane, const struct event *event) {
  const uint8_t *end = vd__record_encode(lane->bytes + lane_size(lane), &lane->baseline, event);
  lane_set_size(lane, (size_t)(end - lane->bytes));
}

static NOINLINE void record_under_lock(struct recorder_lane *lane, struct event *event) {
  const size_t size_bound = record_size_bound(event) * (event->is_dropped ? 2 : 1);
  enum demand demand = DEMAND_NONE;

  spin_lock(&lane->lock);
  const uint64_t clock = lane_next_clock(lane, event);
  if (clock > lane->ceiling)
    renew_ceiling(lane, clock);
  lane_stamp(lane, event, clock);
  if (lane_size(lane) + size_bound > lane->checkpoint)
    demand = pass_checkpoint(lane, lane_size(lane) + size_bound);
  if (!lane->is_closed)
    append(lane, event);
  if (event->is_dropped && !lane->is_closed) {
    /* It shares the emit's stamp, so no other lane's event can be merged between the two. */
    const struct event drop = event_as_drop(event);
    append(lane, &drop);
  }
  spin_unlock(&lane->lock);

  if (demand != DEMAND_NONE)
    vd__recorder_demand(lane->recorder, demand);
}

void vd__record(struct recorder_lane *lane, struct event *event) {
  if (UNLIKELY(!lane_try_record(lane, event)))
    record_under_lock(lane, event);
}

static uint64_t highest_clock(const struct recorder_lane *lanes, size_t count) {
  uint64_t highest = 0;
  for (size_t i = 0; i < count; i++) {
    const uint64_t clock = clock_read(&lanes[i].clock);
    highest = MAX(highest, clock);
  }
  return highest;
}

void vd__recorder_barrier(struct recorder_lane *lane) {
  (void)clock_raise(&lane->commons->floor, clock_read(&lane->clock));
}

void vd__recorder_barrier_after(struct recorder_lane *lane, uint64_t stamp) {
  (void)clock_raise(&lane->commons->floor, stamp_clock(stamp));
}

uint64_t vd__recorder_catch_up(struct recorder_lane *lane) {
  struct lane_commons *commons = lane->commons;
  const uint64_t ceiling = clock_read(&commons->ceiling);
  if (clock_read(&commons->caught) != ceiling)
    clock_set(&commons->caught, ceiling);
  lane->ceiling = UINT64_MAX;
  return stamp_make(ceiling, 0);
}

/* It does not wait for an append that is under way, whose thread may have lost its core. That event
 * overlaps the tick, so either order is true. */
void vd__record_tick(struct recorder_lane *lane, instant time) {
  const struct recorder *recorder = lane->recorder;
  struct event tick = {.verb = VERB_TICK, .time = time};
  tick.stamp = stamp_make(highest_clock(recorder->lanes, recorder->lane_count), 0);
  vd__record(lane, &tick);
  vd__recorder_barrier(lane);
}

void vd__recorder_give_up(struct recorder_lane *lane) {
  spin_lock(&lane->lock);
  const bool was_closed = lane->is_closed;
  if (!was_closed) {
    clock_set(&lane->clock, clock_read(&lane->clock) + 1);
    (void)lose_event(lane, ENDING_NO_MEMORY);
  }
  spin_unlock(&lane->lock);
  if (!was_closed)
    vd__recorder_demand(lane->recorder, DEMAND_NOW);
}

void vd__recorder_pace(struct recorder_lane *lane) {
  if (UNLIKELY(lane_is_behind(lane)))
    vd__recorder_flush(lane->recorder);
}

/* True if its thread may be appending without the lock. */
static bool want(struct recorder_lane *lane) {
  spin_lock(&lane->lock);
  const bool has_room = lane->checkpoint > 0;
  lane->is_wanted = true;
  set_limit(lane, 0);
  spin_unlock(&lane->lock);
  return has_room;
}

/* From here on their threads append only under the lock, or are seen to be appending. */
static void want_all(struct recorder_lane *lanes, size_t count) {
  bool needs_fence = false;
  for (size_t i = 0; i < count; i++)
    needs_fence |= want(&lanes[i]);
  if (needs_fence && lanes->commons->has_fences)
    vd__fence_heavily();
}

/* Takes the lock of a lane that is wanted. */
static void seize(struct recorder_lane *lane) {
  /* Acquire: pairs with lane_try_record. */
  for (unsigned attempts = 0; atomic_load_explicit(&lane->is_appending, memory_order_acquire);)
    vd__back_off(&attempts);
  spin_lock(&lane->lock);
}

/* Exchanges the lane's records for `taken`, which are none. */
static void start_block(struct recorder_lane *lane) {
  const struct records full = {lane->bytes, lane_size(lane), lane->capacity};
  lane->bytes = lane->taken.bytes;
  lane->capacity = lane->taken.capacity;
  lane->taken = full;
  lane_set_size(lane, 0);
  lane->baseline = (struct baseline){.start = clock_read(&lane->clock)};
  lane->checkpoint = 0; /* so that the next event asks for a round */
  lane->is_wanted = false;
  set_behind(lane, false);
}

static void take_records(struct recorder_lane *lane, struct round *round) {
  seize(lane);
  start_block(lane);
  const uint64_t clock = clock_read(&lane->clock);
  round->size += lane->taken.size;
  round->highest = MAX(round->highest, clock);
  clock_set(&lane->clock, MAX(clock, round->watermark));
  if (lane->failure != ENDING_COMPLETE) {
    round->failure = lane->failure;
    round->watermark = MIN(round->watermark, lane->lost_clock - 1);
  }
  spin_unlock(&lane->lock);
}

struct round vd__lanes_take(struct recorder_lane *lanes, size_t count) {
  want_all(lanes, count);
  struct round round = {.watermark = highest_clock(lanes, count)};
  for (size_t i = 0; i < count; i++)
    take_records(&lanes[i], &round);
  return round;
}

void vd__lanes_close(struct recorder_lane *lanes, size_t count) {
  want_all(lanes, count);
  for (struct recorder_lane *lane = lanes; lane < lanes + count; lane++) {
    records_free(&lane->taken);
    seize(lane);
    start_block(lane);
    lane->is_closed = true;
    spin_unlock(&lane->lock);
    records_free(&lane->taken);
  }
}
