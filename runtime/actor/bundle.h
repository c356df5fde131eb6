/* A run of like letters packed into one envelope, so that a long backlog takes little more memory
 * than its payloads. Only plain letters with flat payloads are packed, and
 * they always count in their target's load. */
#ifndef RUNTIME_ACTOR_BUNDLE_H
#define RUNTIME_ACTOR_BUNDLE_H

#include "runtime/actor/envelope.h"

struct bundle {
  struct envelope envelope;
  uint32_t count;
  uint32_t taken;
  char payloads[];
};

/* Packs and frees the first `*count` of `letters`, or as many as it can, and sets `*count` to that
 * number. Returns the bundle, or the first letter as it is if packing is not worthwhile. */
struct envelope *vd__bundle_pack(struct heap_cache *cache, struct envelope *const *letters,
                                 size_t *count);

/* Makes the next payload a letter of its own again. NULL if memory ran out. */
struct envelope *vd__bundle_unpack_one(struct heap_cache *cache, struct bundle *bundle);

static inline const void *bundle_take(struct bundle *bundle) {
  return bundle->payloads + bundle->taken++ * bundle->envelope.message->arguments.size;
}

#endif
