/* Posting what an outbox has gathered. */
#include "runtime/actor/outbox.h"

/* With the lock held. */
static struct actor *post(struct outbox *outbox) {
  const size_t first = outbox->posted;
  const size_t count = outbox_count(outbox);
  if (first == count)
    return NULL;
  for (size_t i = first + 1; i < count; i++)
    link_set(&outbox->letters[i - 1]->link, outbox->letters[i]);
  outbox->posted = count;
  struct actor *target = outbox->target;
  return mailbox_push(&target->mailbox, outbox->letters[first], outbox->letters[count - 1]) ? target
                                                                                            : NULL;
}

struct actor *vd__outbox_flush(struct outbox *outbox) {
  spin_lock(&outbox->lock);
  struct actor *woken = post(outbox);
  outbox->posted = 0;
  /* Relaxed: the lock orders this before any other worker's next post. */
  atomic_store_explicit(&outbox->count, 0, memory_order_relaxed);
  spin_unlock(&outbox->lock);
  return woken;
}

struct actor *vd__outbox_relieve(struct outbox *outbox) {
  if (outbox_count(outbox) == 0 || !spin_try_lock(&outbox->lock))
    return NULL;
  struct actor *woken = post(outbox);
  spin_unlock(&outbox->lock);
  return woken;
}
