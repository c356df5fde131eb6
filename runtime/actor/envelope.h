/* What travels through mailboxes. An envelope is one block: an optional postmark, the header, and
 * then the payload. */
#ifndef RUNTIME_ACTOR_ENVELOPE_H
#define RUNTIME_ACTOR_ENVELOPE_H

#include "monitor/event.h"
#include "runtime/actor/payload.h"
#include "runtime/memory/heap.h"

enum envelope_kind {
  ENVELOPE_LETTER,  /* a message for a handler */
  ENVELOPE_OUTCOME, /* the end of a call, for its continuation; heads a struct call */
  ENVELOPE_BUNDLE,  /* several letters; heads a struct bundle */
  ENVELOPE_BIRTH,   /* the parameters of init */
  ENVELOPE_ERRAND,  /* something of the runtime's own that keeps its place among the mail */
};

/* A letter weighs one unit, and one more for each that its payload fills. */
enum { WEIGHT_UNIT = 64, MOST_WEIGHT = UINT16_MAX };

/* The link in a mailbox or a queue. */
struct mail_link {
  _Atomic(struct envelope *) next;
};

struct envelope {
  struct mail_link link;
  const vd_message *message; /* NULL for a birth or an errand */

  /* A letter that waits disabled is known to be its actor's, and weighs nothing. These then hold
   * its place in line. */
  union {
    uint32_t generation; /* of the actor that it is for */
    uint32_t place_low;
  };
  union {
    uint16_t weight; /* of each letter, in a bundle */
    uint16_t place_high;
  };
  size_class grains;
  enum envelope_kind kind : 3;
  enum send_mode mode : 2;
  bool is_postmarked : 1;
  bool is_counted : 1; /* in its target's load */
  bool has_place : 1;
};

/* In place of the timer of a letter, once that has been cancelled. */
#define TIMER_REVOKED UINT64_MAX

/* Precedes a letter that expects a reply or can be withdrawn, and every letter that is observed. */
struct postmark {
  union {
    struct call *call;
    uint64_t timer; /* with SEND_PLAIN: the id of the target's own timer that sent it, or 0 */
  };

  /* For the monitor. */
  union {
    vd_ref sender;
    struct snapshot_of_request *snapshot; /* from malloc, if the passage says that it has one */
  };
  struct passage passage;
};

static inline void *envelope_payload(struct envelope *envelope) {
  return envelope + 1;
}

static inline struct postmark *envelope_postmark(struct envelope *envelope) {
  return (struct postmark *)(void *)envelope - 1;
}

/* Starts to fetch its header, and the postmark that it may have. */
static inline void envelope_prefetch(const struct envelope *envelope) {
  __builtin_prefetch((const char *)envelope - sizeof(struct postmark));
  __builtin_prefetch(envelope + 1);
}

/* The call that a letter belongs to, or NULL. */
static inline struct call *envelope_call(struct envelope *letter) {
  return letter->mode == SEND_PLAIN ? NULL : envelope_postmark(letter)->call;
}

static inline uint64_t envelope_timer(struct envelope *letter) {
  return letter->is_postmarked && letter->mode == SEND_PLAIN ? envelope_postmark(letter)->timer : 0;
}

/* Who an envelope is for, and what it is. */
struct label {
  const vd_message *message;
  uint32_t generation;
  enum envelope_kind kind;
  enum send_mode mode;
  bool is_postmarked;
};

/* For a copy of a payload that is only kept. */
#define NO_LABEL ((struct label){0})

/* Member by member, which compiles to fewer stores than an initialiser does. */
static ALWAYS_INLINE void envelope_init(struct envelope *envelope, struct label label,
                                        size_t weight, size_class grains) {
  atomic_init(&envelope->link.next, NULL);
  envelope->message = label.message;
  envelope->generation = label.generation;
  envelope->weight = (uint16_t)MIN(weight, MOST_WEIGHT);
  envelope->grains = grains;
  envelope->kind = label.kind & 7U;
  envelope->mode = label.mode & 3U;
  envelope->is_postmarked = label.is_postmarked;
  envelope->is_counted = false;
  envelope->has_place = false;
}

/* The size of the block for an envelope whose payload takes `room` bytes. */
static inline size_t envelope_size(bool is_postmarked, size_t room) {
  return (is_postmarked ? sizeof(struct postmark) : 0) + sizeof(struct envelope) + room;
}

/* Lays out an envelope, and a zeroed postmark if it is to have one, in a block of `size` bytes. */
static ALWAYS_INLINE struct envelope *envelope_place(void *block, size_t size, struct label label,
                                                     size_t weight) {
  struct envelope *envelope = block;
  if (label.is_postmarked)
    envelope = (void *)((struct postmark *)memset(block, 0, sizeof(struct postmark)) + 1);
  envelope_init(envelope, label, weight, size_class_of(size));
  return envelope;
}

/* With room for fields of `fields` bytes and for what they point to. NULL if memory ran out. */
static ALWAYS_INLINE struct envelope *envelope_allocate(struct heap_cache *cache,
                                                        struct label label, size_t fields,
                                                        struct payload_extent extent) {
  const size_t size = envelope_size(label.is_postmarked, align_up(fields, WORD) + extent.pieces);
  const size_t weight = 1 + (fields + extent.pieces + extent.buffers) / WEIGHT_UNIT;
  void *block = heap_allocate(cache, size);
  return LIKELY(block) ? envelope_place(block, size, label, weight) : NULL;
}

/* Makes an envelope with a copy of `payload`. */
static ALWAYS_INLINE int envelope_create(struct heap_cache *cache, struct label label,
                                         const vd_layout *layout, const void *payload,
                                         struct envelope **created) {
  const size_t size = layout->size;
  if (layout_is_few_words(layout)) {
    *created = envelope_allocate(cache, label, size, (struct payload_extent){0});
    if (LIKELY(*created))
      payload_copy_words(envelope_payload(*created), payload, size);
  } else {
    struct payload_extent extent = {0};
    const int error = layout->part_count > 0 ? vd__payload_measure(layout, payload, &extent) : 0;
    *created = error ? NULL : envelope_allocate(cache, label, size, extent);
    if (UNLIKELY(error))
      return error;
    if (LIKELY(*created))
      payload_copy(layout, envelope_payload(*created), payload, BUFFERS_MOVE);
  }
  return LIKELY(*created) ? 0 : VD_ENOMEM;
}

/* For any but an outcome. Its buffers are left alone. */
static inline void envelope_free(struct heap_cache *cache, struct envelope *envelope) {
  void *block = envelope;
  if (envelope->is_postmarked) {
    struct postmark *postmark = envelope_postmark(envelope);
    if (UNLIKELY(postmark->passage.has_snapshot))
      free(postmark->snapshot);
    block = postmark;
  }
  heap_free(cache, block, envelope->grains);
}

/* For a letter or a birth whose payload no handler will get. */
static inline void envelope_destroy(struct heap_cache *cache, const vd_layout *layout,
                                    struct envelope *envelope) {
  vd__payload_free_buffers(layout, envelope_payload(envelope));
  envelope_free(cache, envelope);
}

/* As envelope_create, but with buffers of its own, so that `payload` keeps those that it has. */
static inline int envelope_duplicate(struct heap_cache *cache, struct label label,
                                     const vd_layout *layout, const void *payload,
                                     struct envelope **created) {
  struct envelope *envelope;
  const int error = envelope_create(cache, label, layout, payload, &envelope);
  if (error)
    return error;
  if (layout->part_count > 0 &&
      !vd__payload_duplicate_buffers(layout, envelope_payload(envelope))) {
    envelope_destroy(cache, layout, envelope);
    return VD_ENOMEM;
  }
  *created = envelope;
  return 0;
}

/* Links for envelopes that one thread owns. */

static inline struct envelope *link_get(const struct mail_link *link) {
  /* Relaxed: no other thread is involved. */
  return atomic_load_explicit(&link->next, memory_order_relaxed);
}

static inline void link_set(struct mail_link *link, struct envelope *next) {
  /* Relaxed: no other thread is involved until a mailbox publishes the envelope. */
  atomic_store_explicit(&link->next, next, memory_order_relaxed);
}

/* All zeroes is an empty queue. */
struct mail_queue {
  struct mail_link first;
  struct envelope *last;
};

static inline void mail_queue_append(struct mail_queue *queue, struct envelope *envelope) {
  link_set(&envelope->link, NULL);
  link_set(queue->last ? &queue->last->link : &queue->first, envelope);
  queue->last = envelope;
}

/* The envelope after `previous`, the first after NULL, and NULL at the end. */
static inline struct envelope *mail_queue_after(const struct mail_queue *queue,
                                                const struct envelope *previous) {
  return link_get(previous ? &previous->link : &queue->first);
}

/* Removes and returns the envelope after `previous`, or the first after NULL. It must exist. */
static inline struct envelope *mail_queue_remove(struct mail_queue *queue,
                                                 struct envelope *previous) {
  struct mail_link *link = previous ? &previous->link : &queue->first;
  struct envelope *envelope = link_get(link);
  link_set(link, link_get(&envelope->link));
  if (queue->last == envelope)
    queue->last = previous;
  return envelope;
}

#endif
