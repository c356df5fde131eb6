/* Comparing and joining causal pasts. */
#include "runtime/control/internal.h"

static int compare_senders(const void *left, const void *right) {
  const uint32_t a = ((const struct mark *)left)->sender->index;
  const uint32_t b = ((const struct mark *)right)->sender->index;
  return (a > b) - (a < b);
}

bool vd__past_covers(const struct past *past, struct mark mark) {
  if (mark.sender == past->own.sender)
    return mark.count <= past->own.count;
  const struct marks *others = past->others;
  const struct mark *found =
      others ? bsearch(&mark, others->items, others->count, sizeof mark, compare_senders) : NULL;
  return found && mark.count <= found->count;
}

static bool matters(const struct driver *driver, struct mark mark) {
  struct link *oldest = mark.sender->undelivered.first;
  return plan_of(driver)->detail >= DETAIL_RACES ||
         (oldest && CONTAINER_OF(oldest, struct parcel, in_sender)->past.own.count <= mark.count);
}

void vd__past_absorb(struct driver *driver, struct past *past, const struct past *other) {
  past->time = MAX(past->time, other->time);
  driver->scratch.count = 0;
  for (size_t i = 0; i < past_size(other); i++) {
    const struct mark mark = past_mark(other, i);
    if (matters(driver, mark) && !vd__past_covers(past, mark))
      need_memory(driver, ARRAY_PUSH(&driver->scratch, mark));
  }
  if (driver->scratch.count == 0)
    return;
  for (size_t i = 0; past->others && i < past->others->count; i++) {
    const struct mark mark = past->others->items[i];
    const bool is_replaced = vd__past_covers(other, (struct mark){mark.sender, mark.count + 1});
    if (matters(driver, mark) && !is_replaced)
      need_memory(driver, ARRAY_PUSH(&driver->scratch, mark));
  }
  const size_t size = driver->scratch.count * sizeof(struct mark);
  struct marks *joined = driver_allocate(driver, sizeof *joined + size);
  joined->count = driver->scratch.count;
  qsort(memcpy(joined->items, driver->scratch.items, size), joined->count, sizeof(struct mark),
        compare_senders);
  past->others = joined;
}
