/* Opens and closes a recorder, whose writer thread moves the lanes to the file round by round. */
#include "base/thread.h"
#include "monitor/trace/recorder_state.h"

_Static_assert((int)RECORDER_LANE_LIMIT == LANE_LIMIT, "a stamp has room for any lane");

enum {
  /* An event can miss one round's watermark, and two rounds must take less than 100 ms. */
  ROUND_DELAY = VD_MILLISECONDS(40),
  LARGEST_BACKLOG = 2 << 20,
  SMALLEST_BACKLOG = 1 << 10,
  BATCHES_PER_BACKLOG = 8,
};

static void raise_demand_locked(struct recorder *recorder, enum demand demand) {
  if (demand > recorder->demand) {
    recorder->demand = demand;
    uv_cond_signal(&recorder->demand_rose);
  }
}

void vd__recorder_demand(struct recorder *recorder, enum demand demand) {
  uv_mutex_lock(&recorder->mutex);
  raise_demand_locked(recorder, demand);
  uv_mutex_unlock(&recorder->mutex);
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

void vd__recorder_keep_up(struct recorder *recorder, bool keeps_up) {
  vd__recorder_flush(recorder);
  recorder->commons.keeps_up = keeps_up;
}

static void commit_round(struct recorder *recorder, const struct round *round) {
  const struct watermark mark = {round->watermark, uv_hrtime() - recorder->start_time};
  if (recorder->saver)
    vd__recorder_keep_round(recorder, mark, round->highest);
  else
    vd__output_commit(&recorder->output, mark);
}

static void write_round(struct recorder *recorder) {
  const struct round round = vd__lanes_take(recorder->lanes, recorder->lane_count);
  if (round.size > ROUND_SIZE_LIMIT)
    vd__output_fail(&recorder->output, ENDING_OVERRUN);

  for (uint32_t i = 0; i < recorder->lane_count; i++) {
    struct records *taken = &recorder->lanes[i].taken;
    if (taken->size > 0)
      vd__output_stage_block(&recorder->output, i, taken->bytes, taken->size);
    taken->size = 0;
    if (taken->capacity > 2 * recorder->commons.backlog_size)
      records_free(taken);
  }
  if (round.size > 0 || round.watermark > recorder->watermark)
    commit_round(recorder, &round);
  recorder->watermark = round.watermark;
  if (round.failure != ENDING_COMPLETE)
    vd__output_fail(&recorder->output, round.failure);
  if (round.highest > round.watermark)
    vd__recorder_demand(recorder, DEMAND_SOON);
}

static void end_recording(struct recorder *recorder) {
  vd__lanes_close(recorder->lanes, recorder->lane_count);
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
  struct save_order save_order;
};

/* Sleeps until a round is due. */
static struct errand begin_round(struct recorder *recorder) {
  uv_mutex_lock(&recorder->mutex);
  while (recorder->demand == DEMAND_NONE)
    uv_cond_wait(&recorder->demand_rose, &recorder->mutex);
  if (recorder->demand == DEMAND_SOON)
    uv_cond_timedwait(&recorder->demand_rose, &recorder->mutex, ROUND_DELAY);
  const struct errand errand = {recorder->demand == DEMAND_LAST, recorder->save_order};
  recorder->demand = DEMAND_NONE;
  recorder->save_order.causes = 0;
  recorder->rounds_begun++;
  uv_mutex_unlock(&recorder->mutex);
  return errand;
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
    if (errand.save_order.causes)
      vd__recorder_queue_save(recorder, errand.save_order);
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
      .commons.has_fences = vd__fences_enable(),
      .commons.keeps_census = options->window_size > 0,
      .commons.hides_addresses = options->hides_addresses,
      .lane_count = options->lane_count,
      .ended = options->ended,
      .data = options->data,
      .start_time = uv_hrtime(),
      .window.size_limit = options->window_size,
  };
  static const _Atomic(enum ticker_phase) always_open = PHASE_OPEN;
  const _Atomic(enum ticker_phase) *phase =
      options->ticker ? vd__ticker_phase(options->ticker) : &always_open;
  for (uint32_t i = 0; i < options->lane_count; i++)
    recorder->lanes[i] = (struct recorder_lane){
        .index = i, .commons = &recorder->commons, .phase = phase, .recorder = recorder};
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

void vd__recorder_protect(struct text *pattern, const char *path) {
  for (const char *at = path; *at; at++)
    vd__text_append(pattern, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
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
    recorder->commons.backlog_size = choose_backlog_size(
        recorder->saver ? options->window_size : output->size_limit, recorder->lane_count);
    recorder->commons.batch_size = recorder->commons.backlog_size / BATCHES_PER_BACKLOG;
    output->marker = options->is_excerpt ? ENDING_EXCERPT : ENDING_COMPLETE;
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
  vd__recorder_demand(recorder, DEMAND_LAST);
  uv_thread_join(&recorder->writer);
  vd__saver_close(recorder->saver);
  vd__window_free(&recorder->window);
  uv_cond_destroy(&recorder->round_finished);
  uv_cond_destroy(&recorder->demand_rose);
  uv_mutex_destroy(&recorder->mutex);
  vd__output_free(&recorder->output);
  free(recorder);
}
