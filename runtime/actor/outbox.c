/* Posting what an outbox has gathered. */
#include "runtime/actor/outbox.h"

#include "runtime/actor/bundle.h"

/* With the lock held. */
static struct actor *post(struct outbox *outbox, struct heap_cache *cache) {
  const size_t count = outbox_count(outbox);
  if (outbox->posted == count)
    return NULL;
  struct mail_queue chain = {.last = NULL};
  uint64_t load = 0;
  while (outbox->posted < count) {
    size_t run = count - outbox->posted;
    struct envelope *envelope = vd__bundle_pack(cache, &outbox->letters[outbox->posted], &run);
    envelope->is_counted = true;
    load += run * letter_load(envelope);
    mail_queue_append(&chain, envelope);
    outbox->posted += run;
  }
  actor_load_up(outbox->target, load, outbox->mark);
  const bool woke = mailbox_push(&outbox->target->mailbox, link_get(&chain.first), chain.last);
  return woke ? outbox->target : NULL;
}

struct actor *vd__outbox_flush(struct outbox *outbox, struct heap_cache *cache) {
  spin_lock(&outbox->lock);
  struct actor *woken = post(outbox, cache);
  outbox->posted = 0;
  /* Relaxed: the lock orders this before any other worker's next post. */
  atomic_store_explicit(&outbox->count, 0, memory_order_relaxed);
  spin_unlock(&outbox->lock);
  return woken;
}

struct actor *vd__outbox_relieve(struct outbox *outbox, struct heap_cache *cache) {
  if (outbox_count(outbox) == 0 || !spin_try_lock(&outbox->lock))
    return NULL;
  struct actor *woken = post(outbox, cache);
  spin_unlock(&outbox->lock);
  return woken;
}
