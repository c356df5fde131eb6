/* Takes numbers and values from untrusted bytes.
 *
 * The first problem is remembered, and from then on everything reads as zero or empty. So a caller
 * checks once, before it acts on what it took. */
#ifndef MONITOR_TRACE_CURSOR_H
#define MONITOR_TRACE_CURSOR_H

#include "base/arena.h"
#include "base/ref.h"
#include "monitor/trace/format.h"

struct cursor {
  const uint8_t *at;
  const uint8_t *end;
  const char *problem; /* NULL, or the rest of a sentence about the event: "is incomplete" */
};

enum { SCRATCH_SIZE = 64 << 10 };

/* The memory of decoded payloads. */
struct scratch {
  size_t used;    /* of `bytes` */
  size_t spilled; /* into the arena, by what did not fit */
  struct arena arena;
  _Alignas(uint64_t) char bytes[SCRATCH_SIZE];
};

/* The problem that is no fault of the trace. */
#define CURSOR_NO_MEMORY "needs more memory than there is"

#define CURSOR_INCOMPLETE "is incomplete"

struct varint {
  uint64_t number;
  size_t size; /* 0 if the bytes end first, and above VARINT_SIZE_LIMIT if it is too large */
};

/* It takes no cursor, so that its caller's can stay in registers. */
struct varint vd__varint_read(const uint8_t *at, const uint8_t *end);

/* The string stays where it is. Never NULL. */
const char *vd__cursor_string(struct cursor *cursor);

/* A payload that has fields, in its C layout. It points into both the cursor's bytes
 * and `scratch`. Its references are relative to `base_slot`. */
const void *vd__cursor_payload(struct cursor *cursor, const struct fields *fields,
                               uint32_t base_slot, struct scratch *scratch);

/* The same for probes, whose enums may be out of range, since nothing checks what they return. */
const void *vd__cursor_probes(struct cursor *cursor, const struct fields *fields,
                              uint32_t base_slot, struct scratch *scratch);

/* The same for a flat payload whose integers and references have precedents. */
const void *vd__cursor_flat_payload(struct cursor *cursor, const struct fields *fields,
                                    const struct baseline *baseline, struct places places,
                                    bool are_probes, struct scratch *scratch);

static inline void cursor_fail(struct cursor *cursor, const char *problem) {
  if (!cursor->problem)
    cursor->problem = problem;
  cursor->at = cursor->end;
}

static ALWAYS_INLINE uint64_t cursor_at_most(struct cursor *cursor, uint64_t most,
                                             const char *problem) {
  if (LIKELY(cursor->at < cursor->end && *cursor->at <= MIN(most, 0x7F)))
    return *cursor->at++;
  const struct varint varint = vd__varint_read(cursor->at, cursor->end);
  if (UNLIKELY(varint.size == 0 || varint.size > VARINT_SIZE_LIMIT)) {
    cursor_fail(cursor, varint.size ? "has a number of more than 64 bits" : CURSOR_INCOMPLETE);
    return 0;
  }
  if (UNLIKELY(varint.number > most)) {
    cursor_fail(cursor, problem);
    return 0;
  }
  cursor->at += varint.size;
  return varint.number;
}

static ALWAYS_INLINE uint64_t cursor_varint(struct cursor *cursor) {
  return cursor_at_most(cursor, UINT64_MAX, NULL);
}

static ALWAYS_INLINE vd_ref cursor_reference(struct cursor *cursor, uint32_t base_slot) {
  const char *problem = "has a reference that is out of range";
  const uint32_t distance = (uint32_t)unzigzag(cursor_at_most(cursor, UINT32_MAX, problem));
  return ref_make(base_slot + distance, (uint32_t)cursor_at_most(cursor, UINT32_MAX, problem));
}

static ALWAYS_INLINE uint64_t cursor_integer(struct cursor *cursor, uint64_t *precedent) {
  return *precedent += (uint64_t)unzigzag(cursor_varint(cursor));
}

static ALWAYS_INLINE vd_ref cursor_mention(struct cursor *cursor, const struct baseline *baseline,
                                           uint64_t *precedent) {
  const char *problem = "has a reference that is out of range";
  const uint64_t mention = cursor_at_most(cursor, (uint64_t)UINT32_MAX + MENTION_OTHER, problem);
  vd_ref reference = {*precedent};
  if (mention == MENTION_ACTOR)
    reference = baseline->actor;
  else if (mention == MENTION_FORMER)
    reference = baseline->former;
  else if (mention != MENTION_PRECEDENT)
    reference = ref_make(ref_slot(reference) + (uint32_t)unzigzag(mention - MENTION_OTHER),
                         (uint32_t)cursor_at_most(cursor, UINT32_MAX, problem));
  *precedent = reference.id;
  return reference;
}

/* Memory that suits any payload, in whole words, or NULL. */
static inline void *scratch_allocate(struct scratch *scratch, size_t size) {
  if (UNLIKELY(size > SCRATCH_SIZE - scratch->used)) {
    scratch->spilled += size;
    return vd__arena_allocate(&scratch->arena, size);
  }
  char *memory = scratch->bytes + scratch->used;
  scratch->used += align_up(size, _Alignof(uint64_t));
  return memory;
}

/* Ends the life of every payload so far. */
static inline void scratch_empty(struct scratch *scratch) {
  vd__arena_free(&scratch->arena);
  scratch->used = 0;
  scratch->spilled = 0;
}

#endif
