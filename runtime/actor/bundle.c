/* A run of like letters packed into one envelope. */
#include "runtime/actor/bundle.h"

enum {
  FEWEST_LETTERS = 8,
  PAYLOAD_ROOM = (SIZE_CLASS_COUNT - 1) * (size_t)BLOCK_GRAIN - sizeof(struct bundle),
};

/* The letters of one outbox share a target, and their message decides all else about them. */
static size_t packable(struct envelope *const *letters, size_t count) {
  const vd_message *message = letters[0]->message;
  const vd_layout *layout = &message->arguments;
  if (letters[0]->is_postmarked || layout->part_count > 0)
    return 0;
  const size_t most = MIN(count, PAYLOAD_ROOM / MAX(layout->size, 1));
  size_t run = 0;
  while (run < most && letters[run]->message == message)
    run++;
  return run;
}

struct envelope *vd__bundle_pack(struct heap_cache *cache, struct envelope *const *letters,
                                 size_t *count) {
  const size_t run = *count >= FEWEST_LETTERS ? packable(letters, *count) : 0;
  const size_t each = letters[0]->message->arguments.size;
  const size_t size = sizeof(struct bundle) + run * each;
  struct bundle *bundle = run >= FEWEST_LETTERS ? heap_allocate(cache, size) : NULL;
  *count = bundle ? run : 1;
  if (!bundle)
    return letters[0];
  *bundle = (struct bundle){.envelope = {.message = letters[0]->message,
                                         .generation = letters[0]->generation,
                                         .weight = letters[0]->weight,
                                         .grains = size_class_of(size),
                                         .kind = ENVELOPE_BUNDLE},
                            .count = (uint32_t)run};
  const size_class grains = letters[0]->grains;
  char *payload = bundle->payloads;
  for (struct envelope *const *letter = letters; letter < letters + run; letter++) {
    if (each == WORD)
      memcpy(payload, envelope_payload(*letter), WORD);
    else
      payload_copy_shallow(payload, envelope_payload(*letter), each);
    payload += each;
    heap_free(cache, *letter, grains);
  }
  return &bundle->envelope;
}

struct envelope *vd__bundle_unpack_one(struct heap_cache *cache, struct bundle *bundle) {
  const vd_message *message = bundle->envelope.message;
  struct envelope *letter;
  if (envelope_create(cache, &message->arguments, bundle_take(bundle), false, &letter) != 0) {
    bundle->taken--;
    return NULL;
  }
  letter->message = message;
  letter->generation = bundle->envelope.generation;
  letter->is_counted = true;
  return letter;
}
