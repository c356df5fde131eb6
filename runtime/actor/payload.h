/* Deep copies of payloads, by the layouts in generated code. */
#ifndef RUNTIME_ACTOR_PAYLOAD_H
#define RUNTIME_ACTOR_PAYLOAD_H

#include <string.h>

#include "base/macros.h"
#include "vedette/generated.h"

enum buffer_handling { BUFFERS_MOVE, BUFFERS_COPY };

/* Checks `value` and adds the bytes that it points to onto `*extra`. Fails with VD_ERANGE, with
 * VD_EINVAL for a NULL that has a length, or with VD_ENOMEM for an impossible size. */
int vd__payload_measure(const vd_layout *layout, const void *value, enum buffer_handling buffers,
                        size_t *extra);

/* Makes the shallow copy `value` deep, with the measured room at `*extra`, which advances. */
void vd__payload_deepen(const vd_layout *layout, void *value, enum buffer_handling buffers,
                        char **extra);

/* Frees the buffers of a payload that no handler will get. */
void vd__payload_free_buffers(const vd_layout *layout, const void *value);

bool vd__payload_has_buffers(const vd_layout *layout);

/* Most payloads are a few words, for which a call to memcpy costs more than the copying. */
static inline void payload_copy_shallow(void *to, const void *from, size_t size) {
  enum { WORD = sizeof(uint64_t) };
  if (size >= WORD && size <= 2 * (size_t)WORD) {
    memcpy(to, from, WORD);
    memcpy((char *)to + size - WORD, (const char *)from + size - WORD, WORD);
  } else if (size > 0) {
    memcpy(to, from, size);
  }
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
