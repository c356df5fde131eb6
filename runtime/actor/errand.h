/* Something of the runtime's own that an actor does in its place among the mail. An errand is no
 * part of the actor's load, and is never refused. */
#ifndef RUNTIME_ACTOR_ERRAND_H
#define RUNTIME_ACTOR_ERRAND_H

#include "runtime/runtime.h"

enum errand_fate { ERRAND_TAKEN, ERRAND_DISCARDED };

struct errand;

/* Runs once for each posting, in the context of whoever owns the slot that it was sent to. */
typedef void errand_function(vd_ctx *cx, struct errand *errand, enum errand_fate fate);

/* Heads a block that envelope_free takes. With the mode SEND_CALL, a suspended handle takes it. */
struct errand {
  struct envelope envelope;
  errand_function *run;
};

/* A zeroed block of `size` bytes that starts with an errand, or NULL. */
static inline void *errand_create(vd_ctx *cx, size_t size, errand_function *run) {
  struct errand *errand = heap_allocate(&cx->heap, size);
  if (errand) {
    memset(errand, 0, size);
    *errand = (struct errand){{.grains = size_class_of(size), .kind = ENVELOPE_ERRAND}, run};
  }
  return errand;
}

static inline void errand_free(vd_ctx *cx, struct errand *errand) {
  heap_free(&cx->heap, errand, errand->envelope.grains);
}

static inline void errand_post(vd_ctx *cx, vd_ref to, struct errand *errand) {
  struct actor *target = directory_slot(&cx->runtime->directory, ref_slot(to));
  errand->envelope.generation = ref_generation(to);
  context_flush(cx);
  if (context_post(cx, target, &errand->envelope))
    context_schedule(cx, target);
}

static inline void errand_run(vd_ctx *cx, struct envelope *envelope, enum errand_fate fate) {
  struct errand *errand = CONTAINER_OF(envelope, struct errand, envelope);
  errand->run(cx, errand, fate);
}

#endif
