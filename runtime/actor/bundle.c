/* A run of like letters in one envelope. */
#include "runtime/actor/bundle.h"

struct bundle *vd__bundle_create(struct heap_cache *cache, const vd_message *message,
                                 uint32_t generation) {
  struct bundle *bundle = heap_allocate(cache, BUNDLE_BYTES);
  if (bundle)
    *bundle = (struct bundle){.envelope = {.message = message,
                                           .generation = generation,
                                           .weight = 1,
                                           .grains = size_class_of(BUNDLE_BYTES),
                                           .kind = ENVELOPE_BUNDLE},
                              .stride = (uint16_t)MAX(payload_size(&message->arguments, 0), WORD)};
  return bundle;
}

struct envelope *vd__bundle_unpack_one(struct heap_cache *cache, struct bundle *bundle) {
  const vd_message *message = bundle->envelope.message;
  const struct label label = {.message = message, .generation = bundle->envelope.generation};
  struct envelope *letter;
  if (envelope_create(cache, label, &message->arguments, bundle->payloads + bundle->taken,
                      &letter) != 0)
    return NULL;
  bundle->taken += bundle->stride;
  letter->is_counted = true;
  return letter;
}
