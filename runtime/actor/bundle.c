/* A run of like letters in one envelope. */
#include "runtime/actor/bundle.h"

struct bundle *vd__bundle_create(struct heap_cache *cache, vd_ref sender, const vd_message *message,
                                 uint32_t generation, size_t room) {
  const size_t size = sizeof(struct bundle) + room;
  struct bundle *bundle = heap_allocate(cache, size);
  if (bundle)
    *bundle = (struct bundle){.envelope = {.message = message,
                                           .generation = generation,
                                           .weight = 1,
                                           .grains = size_class_of(size),
                                           .kind = ENVELOPE_BUNDLE},
                              .sender = sender,
                              .stride = (uint16_t)MAX(payload_size(&message->arguments, 0), WORD)};
  return bundle;
}

struct bundle *vd__bundle_move(struct heap_cache *cache, struct bundle *bundle) {
  const uint16_t left = (uint16_t)(bundle->end - bundle->taken);
  struct bundle *copy = vd__bundle_create(cache, bundle->sender, bundle->envelope.message,
                                          bundle->envelope.generation, left);
  if (!copy)
    return NULL;
  memcpy(copy->payloads, bundle->payloads + bundle->taken, left);
  copy->end = left;
  bundle->taken = bundle->end;
  return copy;
}

struct envelope *vd__bundle_unpack_one(struct heap_cache *cache, struct bundle *bundle,
                                       bool is_postmarked) {
  const vd_message *message = bundle->envelope.message;
  const struct label label = {.message = message,
                              .generation = bundle->envelope.generation,
                              .is_postmarked = is_postmarked};
  struct envelope *letter;
  if (envelope_create(cache, label, &message->arguments, bundle->payloads + bundle->taken,
                      &letter) != 0)
    return NULL;
  bundle->taken += bundle->stride;
  letter->is_counted = true;
  if (is_postmarked)
    envelope_postmark(letter)->sender = bundle->sender;
  return letter;
}
