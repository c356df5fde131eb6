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

/* The memory of decoded payloads. All zeroes is empty. */
struct scratch {
  struct arena arena;
  size_t used;
};

/* The problem that is no fault of the trace. */
#define CURSOR_NO_MEMORY "needs more memory than there is"

void vd__cursor_fail(struct cursor *cursor, const char *problem);
uint64_t vd__cursor_long_varint(struct cursor *cursor);

/* The string stays where it is. Never NULL. */
const char *vd__cursor_string(struct cursor *cursor);

/* A payload that has fields, in its C layout. It points into both the cursor's bytes
 * and `scratch`. Its references are relative to `base_slot`. */
const void *vd__cursor_payload(struct cursor *cursor, const struct fields *fields,
                               uint32_t base_slot, struct scratch *scratch);

/* The same for probes, whose enums may be out of range, since nothing checks what they return. */
const void *vd__cursor_probes(struct cursor *cursor, const struct fields *fields,
                              uint32_t base_slot, struct scratch *scratch);

/* A payload, into memory of its size. A flat one takes nothing from `scratch`. */
void vd__cursor_payload_into(struct cursor *cursor, const struct fields *fields, uint32_t base_slot,
                             struct scratch *scratch, void *payload);

static inline uint64_t cursor_varint(struct cursor *cursor) {
  if (LIKELY(cursor->at < cursor->end && *cursor->at < 0x80))
    return *cursor->at++;
  return vd__cursor_long_varint(cursor);
}

static inline uint64_t cursor_at_most(struct cursor *cursor, uint64_t most, const char *problem) {
  const uint64_t number = cursor_varint(cursor);
  if (LIKELY(number <= most))
    return number;
  vd__cursor_fail(cursor, problem);
  return 0;
}

static inline vd_ref cursor_reference(struct cursor *cursor, uint32_t base_slot) {
  const char *problem = "has a reference that is out of range";
  const uint32_t distance = (uint32_t)unzigzag(cursor_at_most(cursor, UINT32_MAX, problem));
  return ref_make(base_slot + distance, (uint32_t)cursor_at_most(cursor, UINT32_MAX, problem));
}

/* Ends the life of every payload so far. Their memory is freed in batches. */
static inline void scratch_recycle(struct scratch *scratch) {
  enum { BATCH_SIZE = 32 << 10 };
  if (UNLIKELY(scratch->used > BATCH_SIZE)) {
    vd__arena_free(&scratch->arena);
    scratch->used = 0;
  }
}

#endif
