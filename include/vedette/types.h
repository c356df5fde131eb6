/* The values that programs and generated code exchange with the runtime. */
#ifndef VEDETTE_TYPES_H
#define VEDETTE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VD_API __attribute__((visibility("default")))

/* For functions so quick that a jump through the procedure linkage table would show. */
#if __has_attribute(noplt)
#define VD_QUICK_API VD_API __attribute__((noplt))
#else
#define VD_QUICK_API VD_API
#endif

#ifdef __cplusplus
#define VD_BEGIN_DECLARATIONS extern "C" {
#define VD_END_DECLARATIONS }
#else
#define VD_BEGIN_DECLARATIONS
#define VD_END_DECLARATIONS
#endif

/* Who is acting: a host thread, or an actor during one turn. A handler's context is valid until the
 * handler returns. One thread at a time may use a context. */
typedef struct vd_ctx vd_ctx;

/* Names an actor within one runtime. Copy it freely: it stays safe after the actor stops, and never
 * names another. All zeroes is the null reference. */
typedef struct vd_ref {
  uint64_t id;
} vd_ref;

/* The right to answer one call, once. Only the actor that took the call can use it. */
typedef struct vd_promise {
  uint64_t id;
} vd_promise;

/* Names a delayed or periodic send. All zeroes names none. */
typedef struct vd_timer {
  vd_ref owner;
  uint64_t id;
} vd_timer;

/* A `bytes` field. Sending copies the data. */
typedef struct vd_bytes {
  const void *data;
  size_t size;
} vd_bytes;

/* A `buffer` field: memory from malloc that moves with the message. It belongs to the receiver, who
 * frees it, or to the sender if the send fails. The runtime frees one that reaches no handler. */
typedef struct vd_buffer {
  void *data;
  size_t size;
} vd_buffer;

/* Nanoseconds. */
typedef int64_t vd_duration;

#define VD_MICROSECONDS(n) ((vd_duration)((n)*INT64_C(1000)))
#define VD_MILLISECONDS(n) ((vd_duration)((n)*INT64_C(1000000)))
#define VD_SECONDS(n) ((vd_duration)((n)*INT64_C(1000000000)))
#define VD_FOREVER INT64_MAX

static inline bool vd_ref_equal(vd_ref a, vd_ref b) {
  return a.id == b.id;
}

static inline bool vd_ref_is_null(vd_ref ref) {
  return ref.id == 0;
}

#endif
