/* Posting what an outbox has gathered. */
#include "runtime/actor/outbox.h"

bool vd__outbox_begin_run(struct outbox *outbox, struct heap_cache *cache,
                          const vd_message *message) {
  struct bundle *bundle = vd__bundle_create(cache, message, ref_generation(outbox->to));
  if (!bundle)
    return false;
  outbox->run.message = message;
  outbox->run.last_place = bundle->payloads + BUNDLE_ROOM - sizeof(struct words);
  outbox->run.stride = bundle->stride;
  run_set_end(&outbox->run, bundle->payloads);
  (void)outbox_add(outbox, &bundle->envelope);
  return true;
}

/* Envelopes on their way from an outbox to its target. */
struct parcel {
  struct mail_queue chain;
  uint64_t load;
};

static void parcel_add(struct parcel *parcel, struct envelope *envelope, size_t letter_count) {
  envelope->is_counted = true;
  parcel->load += letter_count * letter_load(envelope);
  mail_queue_append(&parcel->chain, envelope);
}

/* With the lock held: takes the letters that have yet to be posted, and gives the run's bundle with
 * its payloads so far, or NULL. */
static struct bundle *take_letters(struct outbox *outbox, struct parcel *parcel) {
  for (const size_t count = outbox_count(outbox); outbox->posted < count; outbox->posted++) {
    struct envelope *envelope = outbox->envelopes[outbox->posted];
    if (envelope->kind == ENVELOPE_BUNDLE) {
      struct bundle *bundle = bundle_of(envelope);
      bundle->end = (uint16_t)(run_end(&outbox->run) - bundle->payloads);
      return bundle;
    }
    parcel_add(parcel, envelope, 1);
  }
  return NULL;
}

static struct actor *post(const struct outbox *outbox, const struct parcel *parcel) {
  if (!parcel->chain.last)
    return NULL;
  struct actor *target = outbox->target;
  actor_load_up(target, parcel->load, outbox->mark);
  const bool woke =
      mailbox_push(&target->mailbox, link_get(&parcel->chain.first), parcel->chain.last);
  return woke ? target : NULL;
}

struct actor *vd__outbox_flush(struct outbox *outbox, struct heap_cache *cache) {
  struct parcel parcel = {.load = 0};
  spin_lock(&outbox->lock);
  struct bundle *bundle = take_letters(outbox, &parcel);
  if (bundle && bundle->taken < bundle->end)
    parcel_add(&parcel, &bundle->envelope, bundle_count(bundle));
  else if (bundle)
    envelope_free(cache, &bundle->envelope);
  struct actor *woken = post(outbox, &parcel);
  outbox->posted = 0;
  outbox->run.message = outbox->last_message = NULL;
  /* Relaxed: the lock orders this before any other worker's next post. */
  atomic_store_explicit(&outbox->count, 0, memory_order_relaxed);
  spin_unlock(&outbox->lock);
  return woken;
}

/* The run's own bundle is still being filled, so its payloads move to another. If memory has run
 * out they stay. */
static void take_run(struct bundle *run, struct heap_cache *cache, struct parcel *parcel) {
  struct bundle *copy = vd__bundle_create(cache, run->envelope.message, run->envelope.generation);
  if (!copy)
    return;
  copy->end = (uint16_t)(run->end - run->taken);
  memcpy(copy->payloads, run->payloads + run->taken, copy->end);
  run->taken = run->end;
  parcel_add(parcel, &copy->envelope, bundle_count(copy));
}

struct actor *vd__outbox_relieve(struct outbox *outbox, struct heap_cache *cache) {
  if (outbox_count(outbox) == 0 || !spin_try_lock(&outbox->lock))
    return NULL;
  struct parcel parcel = {.load = 0};
  struct bundle *run = take_letters(outbox, &parcel);
  if (run && run->taken < run->end)
    take_run(run, cache, &parcel);
  struct actor *woken = post(outbox, &parcel);
  spin_unlock(&outbox->lock);
  return woken;
}
