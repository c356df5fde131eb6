/* Reads and decodes a log's batches on up to two threads, and hands them over in order. */
#include "tools/logs/pipeline.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>

#include "base/cpus.h"

enum {
  SLOT_COUNT = 8,
  SIZE_WORTH_A_THREAD = 100 * 1024,
};

struct slot {
  alignas(CACHE_LINE) struct batch batch;
  bool is_decoded;
};

struct pipeline {
  struct slot slots[SLOT_COUNT]; /* batch n is in slot n % SLOT_COUNT */
  struct decoder *decoder;
  struct lines *lines; /* for whoever has the turn */

  /* For the caller's thread. */
  size_t size_handed_over;
  bool has_second_thread;
  pthread_t second_thread;

  pthread_mutex_t lock; /* of what follows, and of each `is_decoded` */
  pthread_cond_t changed;
  uint64_t begun;
  uint64_t handed_over;
  uint64_t released; /* by the caller, so that their slots are free */
  bool is_turn_taken;
  bool has_ended; /* nothing more is to be read */
};

static bool can_begin(const struct pipeline *pipeline) {
  return !pipeline->has_ended && !pipeline->is_turn_taken &&
         pipeline->begun - pipeline->released < SLOT_COUNT;
}

static void pass_turn(struct pipeline *pipeline, const struct batch *batch) {
  pipeline->is_turn_taken = false;
  pipeline->has_ended |= batch->is_last || batch_has_failed(batch);
}

/* The lock is held on entry and on return, but not in between. */
static void produce(struct pipeline *pipeline) {
  struct slot *slot = &pipeline->slots[pipeline->begun++ % SLOT_COUNT];
  struct decoder *decoder = pipeline->decoder;
  slot->is_decoded = false;
  pipeline->is_turn_taken = true;
  pthread_mutex_unlock(&pipeline->lock);

  slot->batch.has_secrets = decoder->has_secrets;
  const bool is_read = lines_read(pipeline->lines, &slot->batch);
  const bool is_independent = is_read && decoder->is_independent(decoder, &slot->batch);
  if (is_independent) {
    pthread_mutex_lock(&pipeline->lock);
    pass_turn(pipeline, &slot->batch);
    pthread_mutex_unlock(&pipeline->lock);
    pthread_cond_signal(&pipeline->changed);
  }
  if (is_read)
    decoder->decode(decoder, &slot->batch);
  if (!is_independent)
    lines_take_back(pipeline->lines, &slot->batch);

  pthread_mutex_lock(&pipeline->lock);
  if (!is_independent)
    pass_turn(pipeline, &slot->batch);
  slot->is_decoded = true;
  pthread_cond_signal(&pipeline->changed);
}

static void *work_ahead(void *argument) {
  struct pipeline *pipeline = argument;
  pthread_mutex_lock(&pipeline->lock);
  while (!pipeline->has_ended) {
    if (can_begin(pipeline) && lines_are_ready(pipeline->lines))
      produce(pipeline);
    else
      pthread_cond_wait(&pipeline->changed, &pipeline->lock);
  }
  pthread_mutex_unlock(&pipeline->lock);
  return NULL;
}

/* It is tried once. Without a second thread, the caller's does everything. */
static void consider_second_thread(struct pipeline *pipeline, const struct batch *batch) {
  const bool was_small = pipeline->size_handed_over < SIZE_WORTH_A_THREAD;
  pipeline->size_handed_over += batch->text.count;
  if (was_small && pipeline->size_handed_over >= SIZE_WORTH_A_THREAD && vd__usable_cpus() > 1)
    pipeline->has_second_thread =
        pthread_create(&pipeline->second_thread, NULL, work_ahead, pipeline) == 0;
}

struct pipeline *pipeline_open(struct lines *lines, struct decoder *decoder) {
  struct pipeline *pipeline = aligned_alloc(alignof(struct pipeline), sizeof *pipeline);
  if (pipeline)
    *pipeline = (struct pipeline){
        .decoder = decoder,
        .lines = lines,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
  return pipeline;
}

const struct batch *pipeline_next(struct pipeline *pipeline) {
  pthread_mutex_lock(&pipeline->lock);
  const uint64_t wanted = pipeline->handed_over++;
  const struct slot *slot = &pipeline->slots[wanted % SLOT_COUNT];
  pipeline->released = wanted;
  pthread_cond_signal(&pipeline->changed);
  while (pipeline->begun == wanted || !slot->is_decoded) {
    if (can_begin(pipeline) && (pipeline->begun == wanted || lines_are_ready(pipeline->lines)))
      produce(pipeline);
    else
      pthread_cond_wait(&pipeline->changed, &pipeline->lock);
  }
  pthread_mutex_unlock(&pipeline->lock);
  consider_second_thread(pipeline, &slot->batch);
  return &slot->batch;
}

void pipeline_close(struct pipeline *pipeline) {
  if (!pipeline)
    return;
  if (pipeline->has_second_thread) {
    pthread_mutex_lock(&pipeline->lock);
    pipeline->has_ended = true;
    pthread_mutex_unlock(&pipeline->lock);
    pthread_cond_signal(&pipeline->changed);
    pthread_join(pipeline->second_thread, NULL);
  }
  for (size_t i = 0; i < SLOT_COUNT; i++)
    batch_free(&pipeline->slots[i].batch);
  pthread_cond_destroy(&pipeline->changed);
  pthread_mutex_destroy(&pipeline->lock);
  free(pipeline);
}
