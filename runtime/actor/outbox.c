/* Posting what an outbox has gathered. */
#include "runtime/actor/outbox.h"

bool vd__outbox_begin_run(struct outbox *outbox, struct heap_cache *cache, vd_ref sender,
                          const vd_message *message) {
  struct bundle *bundle =
      outbox_count(outbox) + 1 < OUTBOX_LETTERS
          ? vd__bundle_create(cache, sender, message, ref_generation(outbox->to), BUNDLE_ROOM)
          : NULL;
  if (!bundle)
    return false;
  struct run *run = &outbox->run;
  run->message = message;
  run->stride = bundle->stride;
  run->last_place = bundle->payloads + BUNDLE_ROOM - MAX(run->stride, sizeof(struct words));
  spin_lock(&outbox->lock);
  run->bundle = bundle;
  run_set_end(run, bundle->payloads);
  (void)outbox_add(outbox, &bundle->envelope);
  spin_unlock(&outbox->lock);
  return true;
}

/* With the lock held: brings the run's bundle up to date, and says whether it has payloads. */
static bool run_has_news(const struct run *run) {
  run->bundle->end = (uint16_t)(run_end(run) - run->bundle->payloads);
  return run->bundle->taken < run->bundle->end;
}

static void set_count(struct outbox *outbox, size_t count) {
  /* Relaxed: the lock, which is held, orders this before any other worker's next post. */
  atomic_store_explicit(&outbox->count, count, memory_order_relaxed);
}

/* With the lock held. A bundle that is mostly empty gives way to a smaller one, if memory allows.
 */
static void end_run(struct outbox *outbox, struct heap_cache *cache) {
  struct bundle *bundle = outbox->run.bundle;
  const size_t last = outbox_count(outbox) - 1;
  if (!run_has_news(&outbox->run)) {
    set_count(outbox, last);
  } else if (bundle->end - bundle->taken < BUNDLE_ROOM / 2) {
    struct bundle *smaller = vd__bundle_move(cache, bundle);
    outbox->envelopes[last] = smaller ? &smaller->envelope : &bundle->envelope;
  }
  if (bundle->taken == bundle->end)
    envelope_free(cache, &bundle->envelope);
  outbox->run.message = NULL;
  outbox->run.bundle = NULL;
}

void vd__outbox_end_run(struct outbox *outbox, struct heap_cache *cache) {
  spin_lock(&outbox->lock);
  end_run(outbox, cache);
  spin_unlock(&outbox->lock);
}

/* Envelopes on their way from an outbox to its target. */
struct consignment {
  struct mail_queue chain;
  uint64_t load;
};

static void consignment_add(struct consignment *consignment, struct envelope *envelope) {
  const size_t count = envelope->kind == ENVELOPE_BUNDLE ? bundle_count(bundle_of(envelope)) : 1;
  envelope->is_counted = true;
  consignment->load += count * letter_load(envelope);
  mail_queue_append(&consignment->chain, envelope);
}

/* With the lock held: takes the envelopes that have yet to be posted, but for the run's. */
static struct consignment take_envelopes(struct outbox *outbox) {
  struct consignment consignment = {.load = 0};
  const size_t count = outbox_count(outbox) - (outbox->run.bundle != NULL);
  for (; outbox->posted < count; outbox->posted++)
    consignment_add(&consignment, outbox->envelopes[outbox->posted]);
  return consignment;
}

static struct actor *post(const struct outbox *outbox, const struct consignment *consignment) {
  if (!consignment->chain.last)
    return NULL;
  struct actor *target = outbox->target;
  actor_load_up(target, consignment->load, outbox->mark);
  const bool woke =
      mailbox_push(&target->mailbox, link_get(&consignment->chain.first), consignment->chain.last);
  return woke ? target : NULL;
}

struct actor *vd__outbox_flush(struct outbox *outbox, struct heap_cache *cache) {
  spin_lock(&outbox->lock);
  if (outbox->run.bundle)
    end_run(outbox, cache);
  const struct consignment consignment = take_envelopes(outbox);
  struct actor *woken = post(outbox, &consignment);
  outbox->posted = 0;
  outbox->last_message = NULL;
  set_count(outbox, 0);
  spin_unlock(&outbox->lock);
  return woken;
}

struct actor *vd__outbox_relieve(struct outbox *outbox, struct heap_cache *cache) {
  if (outbox_count(outbox) == 0 || !spin_try_lock(&outbox->lock))
    return NULL;
  struct consignment consignment = take_envelopes(outbox);
  /* The run's own bundle is still being filled. If memory has run out, its payloads stay. */
  struct bundle *so_far = outbox->run.bundle && run_has_news(&outbox->run)
                              ? vd__bundle_move(cache, outbox->run.bundle)
                              : NULL;
  if (so_far)
    consignment_add(&consignment, &so_far->envelope);
  struct actor *woken = post(outbox, &consignment);
  spin_unlock(&outbox->lock);
  return woken;
}
