/* A run of like letters in one envelope, so that a long backlog takes little more memory than its
 * payloads. They are plain letters of a few words, and always count in their target's load. */
#ifndef RUNTIME_ACTOR_BUNDLE_H
#define RUNTIME_ACTOR_BUNDLE_H

#include "runtime/actor/envelope.h"

/* The payloads that are left lie from `taken` up to `end`. */
struct bundle {
  struct envelope envelope;
  vd_ref sender;
  uint16_t stride;
  uint16_t taken;
  uint16_t end;
  alignas(WORD) char payloads[];
};

enum { BUNDLE_ROOM = 512 - sizeof(struct bundle), LARGEST_BUNDLED = WEIGHT_UNIT - WORD };

/* An empty bundle for letters of `message` to an actor of that generation, or NULL. */
struct bundle *vd__bundle_create(struct heap_cache *cache, vd_ref sender, const vd_message *message,
                                 uint32_t generation, size_t room);

/* Moves the payloads that are left to a bundle of just their size. NULL if memory ran out. */
struct bundle *vd__bundle_move(struct heap_cache *cache, struct bundle *bundle);

/* Makes the next payload a letter of its own. NULL if memory ran out. */
struct envelope *vd__bundle_unpack_one(struct heap_cache *cache, struct bundle *bundle,
                                       bool is_postmarked);

static inline struct bundle *bundle_of(struct envelope *envelope) {
  return CONTAINER_OF(envelope, struct bundle, envelope);
}

/* How many letters are left. */
static inline uint32_t bundle_count(const struct bundle *bundle) {
  return (uint32_t)(bundle->end - bundle->taken) / bundle->stride;
}

#endif
