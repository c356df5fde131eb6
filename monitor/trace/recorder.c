/* Stamps events into lanes, and runs the thread that moves the lanes to the file.
 *
 * The writer works in rounds. It reads W, the highest clock of any lane. It then takes each lane's
 * records and, under the same lock, raises that lane's clock to W. So it now has every event whose
 * clock is at most W, which it says in a watermark. A cause has a lower clock than its effect, and
 * so the events up to any watermark are causally closed, wherever the file is cut. */
#include "monitor/trace/recorder.h"

#include <stdalign.h>
#include <stdlib.h>
#include <uv.h>

#include "base/spinlock.h"
#include "base/thread.h"
#include "monitor/trace/encode.h"
#include "monitor/trace/saver.h"

_Static_assert((int)RECORDER_LANE_LIMIT == LANE_LIMIT, "a stamp has room for any lane");

enum {
  /* An event can miss one round's watermark, and two rounds must take less than 100 ms. */
  ROUND_DELAY = VD_MILLISECONDS(40),
  LARGEST_BACKLOG = 2 << 20,
  SMALLEST_BACKLOG = 1 << 10,
  BATCHES_PER_BACKLOG = 8,
};

/* When the next round should begin. A higher demand overrides a lower one. */
enum demand { DEMAND_NONE, DEMAND_SOON, DEMAND_NOW, DEMAND_LAST };

struct records {
  uint8_t *bytes;
  size_t size;
  size_t capacity;
};

struct recorder_lane {
  alignas(CACHE_LINE) struct spinlock lock;
  atomic_bool is_behind; /* holds a full backlog; changes under the lock, and is read without */
  uint32_t index;
  struct recorder *recorder;

  /* Under the lock. */
  uint64_t clock;
  struct baseline baseline;
  struct records filling;
  size_t checkpoint;   /* `filling` may grow this far with nothing else to do */
  bool is_closed;      /* only stamps */
  enum ending failure; /* why the lane closed itself, if it did */
  uint64_t lost_clock; /* of the event that it then could not keep */

  struct records taken; /* the writer's */
};

struct recorder {
  /* Read by every event, and rarely or never written. */
  alignas(CACHE_LINE) _Atomic(uint64_t) barrier_clock;
  _Atomic(uint64_t) aged_clock; /* a flight recorder's last watermark */
  struct saver *saver;          /* NULL unless it is one */
  size_t batch_size;            /* a lane with this many bytes starts a round */
  size_t backlog_size;          /* and with this many, its thread waits for one */
  size_t lane_count;
  void (*ended)(const char *reason, void *data);
  void *data;

  /* Never held across a write, since a thread that holds spinlocks may need it. */
  alignas(CACHE_LINE) uv_mutex_t mutex;
  uv_cond_t demand_rose;
  uv_cond_t round_finished;
  enum demand demand;
  uint64_t rounds_begun;
  uint64_t rounds_finished;
  unsigned save_causes; /* a bit for each that the next round is to be saved for */
  bool has_run_ended;

  /* The writer's. */
  uv_thread_t writer;
  struct output output;
  uint64_t start_time;
  uint64_t watermark;
  struct window window; /* but any thread uses its census */

  struct recorder_lane lanes[];
};

static void raise_demand_locked(struct recorder *recorder, enum demand demand) {
  if (demand > recorder->demand) {
    recorder->demand = demand;
    uv_cond_signal(&recorder->demand_rose);
  }
}

static void raise_demand(struct recorder *recorder, enum demand demand) {
  uv_mutex_lock(&recorder->mutex);
  raise_demand_locked(recorder, demand);
  uv_mutex_unlock(&recorder->mutex);
}

static void set_behind(struct recorder_lane *lane, bool is_behind) {
  /* Relaxed: only a hint for vd__recorder_pace, which synchronises through the mutex. */
  atomic_store_explicit(&lane->is_behind, is_behind, memory_order_relaxed);
}

static enum demand lose_event(struct recorder_lane *lane, enum ending failure) {
  lane->is_closed = true;
  lane->checkpoint = 0;
  lane->failure = failure;
  lane->lost_clock = lane->clock;
  return DEMAND_NOW;
}

/* Makes room for `needed` bytes in all, or closes the lane. Returns what to ask of the writer. */
NOINLINE static enum demand pass_checkpoint(struct recorder_lane *lane, size_t needed) {
  const struct recorder *recorder = lane->recorder;
  struct records *filling = &lane->filling;
  if (lane->is_closed)
    return DEMAND_NONE;
  if (needed > ROUND_SIZE_LIMIT)
    return lose_event(lane, ENDING_OVERRUN);
  if (needed > filling->capacity && !vd__array_grow(&filling->bytes, &filling->capacity, needed, 1))
    return lose_event(lane, ENDING_NO_MEMORY);

  const size_t next = needed < recorder->batch_size     ? recorder->batch_size
                      : needed < recorder->backlog_size ? recorder->backlog_size
                                                        : ROUND_SIZE_LIMIT;
  lane->checkpoint = MIN(next, filling->capacity);
  set_behind(lane, needed >= recorder->backlog_size);
  return needed < recorder->batch_size ? DEMAND_SOON : DEMAND_NOW;
}

static inline void append(struct recorder_lane *lane, const struct event *event) {
  struct records *filling = &lane->filling;
  const uint8_t *end = vd__record_encode(filling->bytes + filling->size, &lane->baseline, event);
  filling->size = (size_t)(end - filling->bytes);
}

/* It shares the emit's stamp, so no other lane's event can be merged between the two. */
NOINLINE static void append_drop(struct recorder_lane *lane, const struct event *emit) {
  const struct event drop = event_as_drop(emit);
  append(lane, &drop);
}

void vd__record(struct recorder_lane *lane, struct event *event) {
  const size_t size_bound = vd__record_size_bound(event) * (event->is_dropped ? 2 : 1);
  /* Relaxed: pairs with vd__recorder_barrier, and whatever ordered the two calls orders this. */
  const uint64_t barrier =
      atomic_load_explicit(&lane->recorder->barrier_clock, memory_order_relaxed);
  const uint64_t cause = event->passage ? MAX(event->stamp, event->passage->stamp) : event->stamp;
  const uint64_t earlier = MAX(barrier, stamp_clock(cause));
  struct records *filling = &lane->filling;
  enum demand demand = DEMAND_NONE;

  spin_lock(&lane->lock);
  lane->clock = MAX(lane->clock, earlier) + 1;
  event->stamp = stamp_make(lane->clock, lane->index);
  if (UNLIKELY(filling->size + size_bound > lane->checkpoint))
    demand = pass_checkpoint(lane, filling->size + size_bound);
  if (event->passage && event->verb == VERB_EMIT)
    event->passage->stamp = event->stamp;
  if (LIKELY(!lane->is_closed))
    append(lane, event);
  if (UNLIKELY(event->is_dropped && !lane->is_closed))
    append_drop(lane, event);
  spin_unlock(&lane->lock);

  if (UNLIKELY(demand != DEMAND_NONE))
    raise_demand(lane->recorder, demand);
}

static uint64_t read_clock(struct recorder_lane *lane) {
  spin_lock(&lane->lock);
  const uint64_t clock = lane->clock;
  spin_unlock(&lane->lock);
  return clock;
}

static uint64_t highest_clock(struct recorder *recorder) {
  uint64_t highest = 0;
  for (size_t i = 0; i < recorder->lane_count; i++) {
    const uint64_t clock = read_clock(&recorder->lanes[i]);
    highest = MAX(highest, clock);
  }
  return highest;
}

void vd__recorder_barrier(struct recorder_lane *lane) {
  _Atomic(uint64_t) *barrier = &lane->recorder->barrier_clock;
  const uint64_t clock = read_clock(lane);
  /* Relaxed, both: the clock is all that vd__record takes from here. */
  uint64_t seen = atomic_load_explicit(barrier, memory_order_relaxed);
  while (seen < clock && !atomic_compare_exchange_weak_explicit(
                             barrier, &seen, clock, memory_order_relaxed, memory_order_relaxed))
    ;
}

void vd__recorder_catch_up(struct recorder_lane *lane) {
  const uint64_t highest = highest_clock(lane->recorder);
  spin_lock(&lane->lock);
  lane->clock = MAX(lane->clock, highest);
  spin_unlock(&lane->lock);
}

void vd__record_tick(struct recorder_lane *lane, instant time) {
  struct event tick = {.verb = VERB_TICK, .time = time};
  tick.stamp = stamp_make(highest_clock(lane->recorder), 0);
  vd__record(lane, &tick);
  vd__recorder_barrier(lane);
}

void vd__recorder_give_up(struct recorder_lane *lane) {
  spin_lock(&lane->lock);
  const bool was_closed = lane->is_closed;
  if (!was_closed) {
    lane->clock++;
    (void)lose_event(lane, ENDING_NO_MEMORY);
  }
  spin_unlock(&lane->lock);
  if (!was_closed)
    raise_demand(lane->recorder, DEMAND_NOW);
}

/* An emit from this round is lost only with all but the first round or two of what follows it. */
void vd__recorder_remind(struct recorder_lane *lane, const struct event *event) {
  /* Relaxed: pairs with keep_round. A stale clock only leaves out a reminder. */
  const uint64_t aged = atomic_load_explicit(&lane->recorder->aged_clock, memory_order_relaxed);
  if (!event->passage || event->verb == VERB_EMIT || stamp_clock(event->passage->stamp) > aged)
    return;
  vd__record(lane, &(struct event){.verb = VERB_CUE,
                                   .cue = CUE_REMINDER,
                                   .from = event->from,
                                   .to = event->to,
                                   .message = event->message,
                                   .arguments = event->arguments,
                                   .argument = event->passage->stamp,
                                   .value = event->mode,
                                   .stamp = MAX(event->stamp, event->passage->stamp)});
}

void vd__recorder_enrol(struct recorder_lane *lane, const struct event *event) {
  if ((event->verb == VERB_CREATE || event->verb == VERB_STOP) &&
      !vd__census_note(&lane->recorder->window.census, event))
    vd__recorder_give_up(lane);
}

static void ask_for_save(struct recorder *recorder, enum save_cause cause) {
  uv_mutex_lock(&recorder->mutex);
  recorder->save_causes |= 1U << cause;
  raise_demand_locked(recorder, DEMAND_NOW);
  uv_mutex_unlock(&recorder->mutex);
}

bool vd__recorder_save_soon(struct recorder *recorder, enum save_cause cause) {
  const bool is_admitted = vd__saver_admit(recorder->saver, cause);
  if (is_admitted)
    ask_for_save(recorder, cause);
  return is_admitted;
}

bool vd__recorder_save(struct recorder *recorder, enum save_cause cause) {
  ask_for_save(recorder, cause);
  vd__recorder_flush(recorder);
  return vd__saver_drain(recorder->saver);
}

void vd__recorder_end_run(struct recorder *recorder) {
  uv_mutex_lock(&recorder->mutex);
  recorder->has_run_ended = true;
  uv_mutex_unlock(&recorder->mutex);
}

void vd__recorder_pace(struct recorder_lane *lane) {
  /* Relaxed: see set_behind. */
  if (UNLIKELY(atomic_load_explicit(&lane->is_behind, memory_order_relaxed)))
    vd__recorder_flush(lane->recorder);
}

/* The writer does the work, since only there is a write safe from signals. */
void vd__recorder_flush(struct recorder *recorder) {
  uv_mutex_lock(&recorder->mutex);
  const uint64_t awaited = recorder->rounds_begun + 1;
  raise_demand_locked(recorder, DEMAND_NOW);
  while (recorder->rounds_finished < awaited)
    uv_cond_wait(&recorder->round_finished, &recorder->mutex);
  uv_mutex_unlock(&recorder->mutex);
}

/* What the lanes handed over in one round. */
struct round {
  uint64_t watermark;
  size_t size;
  uint64_t highest; /* of the lanes' clocks; events above the watermark need another round */
  enum ending failure;
};

static void take_records(struct recorder_lane *lane, struct round *round) {
  spin_lock(&lane->lock);
  const struct records full = lane->filling;
  lane->filling = lane->taken;
  lane->taken = full;
  lane->baseline = (struct baseline){0};
  lane->checkpoint = 0; /* so that the next event asks for a round */
  set_behind(lane, false);
  round->size += full.size;
  round->highest = MAX(round->highest, lane->clock);
  lane->clock = MAX(lane->clock, round->watermark);
  if (lane->failure != ENDING_COMPLETE) {
    round->failure = lane->failure;
    round->watermark = MIN(round->watermark, lane->lost_clock - 1);
  }
  spin_unlock(&lane->lock);
}

static void free_records(struct records *records) {
  free(records->bytes);
  *records = (struct records){0};
}

static void keep_round(struct recorder *recorder, const struct round *round,
                       struct watermark mark) {
  vd__output_stage_watermark(&recorder->output, mark);
  vd__window_keep(&recorder->window, &recorder->output, round->highest);
  /* Relaxed: see vd__recorder_remind. */
  atomic_store_explicit(&recorder->aged_clock, round->watermark, memory_order_relaxed);
}

static void commit_round(struct recorder *recorder, const struct round *round) {
  const struct watermark mark = {round->watermark, uv_hrtime() - recorder->start_time};
  if (recorder->saver)
    keep_round(recorder, round, mark);
  else
    vd__output_commit(&recorder->output, mark);
}

static void write_round(struct recorder *recorder) {
  struct round round = {.watermark = highest_clock(recorder)};
  for (size_t i = 0; i < recorder->lane_count; i++)
    take_records(&recorder->lanes[i], &round);
  if (round.size > ROUND_SIZE_LIMIT)
    vd__output_fail(&recorder->output, ENDING_OVERRUN);

  for (uint32_t i = 0; i < recorder->lane_count; i++) {
    struct records *taken = &recorder->lanes[i].taken;
    if (taken->size > 0)
      vd__output_stage_block(&recorder->output, i, taken->bytes, taken->size);
    taken->size = 0;
    if (taken->capacity > 2 * recorder->backlog_size)
      free_records(taken);
  }
  if (round.size > 0 || round.watermark > recorder->watermark)
    commit_round(recorder, &round);
  recorder->watermark = round.watermark;
  if (round.failure != ENDING_COMPLETE)
    vd__output_fail(&recorder->output, round.failure);
  if (round.highest > round.watermark)
    raise_demand(recorder, DEMAND_SOON);
}

static void end_recording(struct recorder *recorder) {
  for (size_t i = 0; i < recorder->lane_count; i++) {
    struct recorder_lane *lane = &recorder->lanes[i];
    spin_lock(&lane->lock);
    lane->is_closed = true;
    set_behind(lane, false);
    free_records(&lane->filling);
    spin_unlock(&lane->lock);
    free_records(&lane->taken);
  }
  if (!recorder->saver)
    vd__output_end(&recorder->output);
  if (recorder->output.ending != ENDING_COMPLETE && recorder->ended) {
    struct text reason = {0};
    vd__output_explain(&recorder->output, "stopped recording the trace ", &reason);
    recorder->ended(vd__text_string(&reason), recorder->data);
    vd__text_free(&reason);
  }
}

/* What one round is to do. */
struct errand {
  bool is_last;
  unsigned save_causes;
  bool has_run_ended;
};

/* Sleeps until a round is due. */
static struct errand begin_round(struct recorder *recorder) {
  uv_mutex_lock(&recorder->mutex);
  while (recorder->demand == DEMAND_NONE)
    uv_cond_wait(&recorder->demand_rose, &recorder->mutex);
  if (recorder->demand == DEMAND_SOON)
    uv_cond_timedwait(&recorder->demand_rose, &recorder->mutex, ROUND_DELAY);
  const struct errand errand = {recorder->demand == DEMAND_LAST, recorder->save_causes,
                                recorder->has_run_ended};
  recorder->demand = DEMAND_NONE;
  recorder->save_causes = 0;
  recorder->rounds_begun++;
  uv_mutex_unlock(&recorder->mutex);
  return errand;
}

static void queue_save(struct recorder *recorder, struct errand errand) {
  const enum ending failure = recorder->output.ending;
  const enum ending usual = errand.has_run_ended ? ENDING_COMPLETE : ENDING_SAVED;
  vd__saver_queue(recorder->saver, vd__window_snapshot(&recorder->window), errand.save_causes,
                  failure == ENDING_COMPLETE ? usual : failure);
}

static void finish_round(struct recorder *recorder) {
  uv_mutex_lock(&recorder->mutex);
  recorder->rounds_finished++;
  uv_cond_broadcast(&recorder->round_finished);
  uv_mutex_unlock(&recorder->mutex);
}

/* After an early end the rounds go on empty, so that a flush still returns. */
static void run_writer(void *data) {
  struct recorder *recorder = data;
  for (struct errand errand = {0}; !errand.is_last; finish_round(recorder)) {
    errand = begin_round(recorder);
    if (recorder->output.ending == ENDING_COMPLETE) {
      write_round(recorder);
      if (errand.is_last || recorder->output.ending != ENDING_COMPLETE)
        end_recording(recorder);
    }
    if (errand.save_causes)
      queue_save(recorder, errand);
  }
}

/* Returns 0 or a libuv error. */
static int start_writer(struct recorder *recorder) {
  int status = uv_mutex_init(&recorder->mutex);
  if (status != 0)
    return status;
  status = uv_cond_init(&recorder->demand_rose);
  if (status != 0)
    goto destroy_mutex;
  status = uv_cond_init(&recorder->round_finished);
  if (status != 0)
    goto destroy_demand_rose;
  status = thread_start_masked(&recorder->writer, run_writer, recorder);
  if (status == 0)
    return 0;

  uv_cond_destroy(&recorder->round_finished);
destroy_demand_rose:
  uv_cond_destroy(&recorder->demand_rose);
destroy_mutex:
  uv_mutex_destroy(&recorder->mutex);
  return status;
}

/* A round is written whole or not at all, so under a small limit the rounds must be small too. */
static size_t choose_backlog_size(uint64_t size_limit, size_t lane_count) {
  const size_t share = (size_t)MIN(size_limit, ROUND_SIZE_LIMIT) / 4 / lane_count;
  return MIN(MAX(share, SMALLEST_BACKLOG), LARGEST_BACKLOG);
}

static struct recorder *allocate(const struct recorder_options *options) {
  const size_t size = sizeof(struct recorder) + options->lane_count * sizeof(struct recorder_lane);
  struct recorder *recorder = aligned_alloc(alignof(struct recorder), size);
  if (!recorder)
    return NULL;
  *recorder = (struct recorder){
      .lane_count = options->lane_count,
      .ended = options->ended,
      .data = options->data,
      .start_time = uv_hrtime(),
      .window.size_limit = options->window_size,
  };
  for (uint32_t i = 0; i < options->lane_count; i++)
    recorder->lanes[i] = (struct recorder_lane){.index = i, .recorder = recorder};
  return recorder;
}

static bool open_output(struct recorder *recorder, const struct recorder_options *options,
                        struct text *error) {
  struct output *output = &recorder->output;
  if (options->window_size == 0)
    return vd__output_open(output, options->path, options->size_limit, options->schema, error);
  if (vd__output_open_in_memory(output, options->path))
    recorder->saver = vd__saver_open(options, error);
  else
    vd__output_explain(output, "cannot create the trace ", error);
  if (!recorder->saver)
    vd__output_free(output);
  return recorder->saver != NULL;
}

struct recorder *vd__recorder_open(const struct recorder_options *options, struct text *error) {
  if (options->lane_count == 0 || options->lane_count > LANE_LIMIT) {
    vd__text_printf(error, "cannot record a trace: it takes from 1 to %d threads", LANE_LIMIT);
    return NULL;
  }
  struct recorder *recorder = allocate(options);
  if (!recorder) {
    vd__text_add(error, "cannot record a trace: out of memory");
    return NULL;
  }
  struct output *output = &recorder->output;
  if (open_output(recorder, options, error)) {
    recorder->backlog_size = choose_backlog_size(
        recorder->saver ? options->window_size : output->size_limit, recorder->lane_count);
    recorder->batch_size = recorder->backlog_size / BATCHES_PER_BACKLOG;
    const int status = start_writer(recorder);
    if (status == 0)
      return recorder;
    vd__text_printf(error, "cannot start the thread that writes the trace: %s",
                    uv_strerror(status));
    if (recorder->saver)
      vd__saver_close(recorder->saver);
    else
      vd__output_discard(output);
    vd__output_free(output);
  }
  free(recorder);
  return NULL;
}

struct recorder_lane *vd__recorder_lane(struct recorder *recorder, size_t index) {
  return &recorder->lanes[index];
}

void vd__recorder_close(struct recorder *recorder) {
  raise_demand(recorder, DEMAND_LAST);
  uv_thread_join(&recorder->writer);
  vd__saver_close(recorder->saver);
  vd__window_free(&recorder->window);
  uv_cond_destroy(&recorder->round_finished);
  uv_cond_destroy(&recorder->demand_rose);
  uv_mutex_destroy(&recorder->mutex);
  vd__output_free(&recorder->output);
  free(recorder);
}
