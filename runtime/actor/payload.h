/* Deep copies of payloads, by the layouts in generated code. */
#ifndef RUNTIME_ACTOR_PAYLOAD_H
#define RUNTIME_ACTOR_PAYLOAD_H

#include <string.h>

#include "base/macros.h"
#include "vedette/generated.h"

enum buffer_handling { BUFFERS_MOVE, BUFFERS_COPY };

/* The bytes that a payload points to. */
struct payload_extent {
  size_t pieces; /* strings, bytes and lists */
  size_t buffers;
};

/* Checks `value` and adds what it points to onto `extent`. Fails with VD_ERANGE, with
 * VD_EINVAL for a NULL that has a length, or with VD_ENOMEM for an impossible size. */
int vd__payload_measure(const vd_layout *layout, const void *value, struct payload_extent *extent);

/* Makes the shallow copy `value` deep, with the measured room at `*extra`, which advances. */
void vd__payload_deepen(const vd_layout *layout, void *value, enum buffer_handling buffers,
                        char **extra);

/* Frees the buffers of a payload that no handler will get. */
void vd__payload_free_buffers(const vd_layout *layout, const void *value);

/* Replaces each buffer of a deep copy with a copy from malloc. If memory runs out, some are left
 * empty, and the result is false. */
bool vd__payload_duplicate_buffers(const vd_layout *layout, void *value);

enum { WORD = sizeof(uint64_t), FEW_WORDS = 4 * WORD };

/* The arguments of vd_send_words. */
struct words {
  uint64_t first, second, third;
};

/* Word by word, since they are in registers. */
static inline void words_store(void *to, uint64_t first, uint64_t second, uint64_t third) {
  memcpy((char *)to + offsetof(struct words, first), &first, WORD);
  memcpy((char *)to + offsetof(struct words, second), &second, WORD);
  memcpy((char *)to + offsetof(struct words, third), &third, WORD);
}

/* Most payloads are a few words, for which a call to memcpy costs more than the copying. */
static inline bool payload_is_few_words(size_t size) {
  return LIKELY(size <= FEW_WORDS && size % WORD == 0);
}

static inline bool layout_is_few_words(const vd_layout *layout) {
  return LIKELY(layout->part_count == 0) && payload_is_few_words(layout->size);
}

/* Word by word, as they were stored a moment ago: a wider load would have to wait for the cache. */
static inline void payload_copy_words(char *to, const char *from, size_t size) {
  if (LIKELY(size > 0)) {
    memcpy(to, from, WORD);
    memcpy(to + size - WORD, from + size - WORD, WORD);
  }
  if (UNLIKELY(size > 2 * (size_t)WORD)) {
    memcpy(to + WORD, from + WORD, WORD);
    memcpy(to + size - 2 * (size_t)WORD, from + size - 2 * (size_t)WORD, WORD);
  }
}

static inline void payload_copy_shallow(void *to, const void *from, size_t size) {
  if (LIKELY(payload_is_few_words(size)))
    payload_copy_words(to, from, size);
  else
    memcpy(to, from, size);
}

/* The room for a deep copy that keeps its `extra` bytes straight after its fields. */
static inline size_t payload_size(const vd_layout *layout, size_t extra) {
  return align_up(layout->size, sizeof(uint64_t)) + extra;
}

static inline void payload_copy(const vd_layout *layout, void *to, const void *from,
                                enum buffer_handling buffers) {
  payload_copy_shallow(to, from, layout->size);
  if (layout->part_count > 0) {
    char *extra = (char *)to + payload_size(layout, 0);
    vd__payload_deepen(layout, to, buffers, &extra);
  }
}

#endif
