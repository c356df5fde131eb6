/* A quicksort that goes only as far as it must to know the first appointment.
 *
 * The latest appointments are at the start of the array. A fence is the place of one that has all
 * later ones before it and all earlier ones after it. Past the last fence the array is sorted, and
 * that part is empty only if the whole is. Unlike a heap, this reads memory in order.
 *
 * All that is true of the first `ordered` appointments. Those after them were added since the last
 * was taken, and may well be removed again before the next is. */
#include "base/timetable.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/macros.h"

enum { MOST_SORTED = 16 };

static bool precedes(struct appointment a, struct appointment b) {
  /* With no branch, since none could be predicted. */
  return (a.due < b.due) | ((a.due == b.due) & (a.id < b.id));
}

/* Where the part starts that lies before the fence of that number, or after all the fences. */
static size_t start_before(const struct timetable *timetable, size_t fence) {
  return fence > 0 ? timetable->fences[fence - 1] + 1 : 0;
}

/* Joins the two smallest neighbouring parts, which costs the least to part again. */
static void drop_a_fence(struct timetable *timetable) {
  uint32_t *fences = timetable->fences;
  size_t chosen = 0;
  for (size_t i = 1; i + 1 < timetable->fence_count; i++)
    if (fences[i + 1] - start_before(timetable, i) <
        fences[chosen + 1] - start_before(timetable, chosen))
      chosen = i;
  timetable->fence_count--;
  memmove(&fences[chosen], &fences[chosen + 1], (timetable->fence_count - chosen) * sizeof *fences);
}

static void add_fence(struct timetable *timetable, size_t place) {
  if (timetable->fence_count == TIMETABLE_FENCES)
    drop_a_fence(timetable);
  timetable->fences[timetable->fence_count++] = (uint32_t)place;
}

/* `items` is sorted from `start` up to `hole`, which is free. */
static void insert(struct appointment *items, size_t start, size_t hole,
                   struct appointment appointment) {
  for (; hole > start && precedes(items[hole - 1], appointment); hole--)
    items[hole] = items[hole - 1];
  items[hole] = appointment;
}

/* The median of three places that no regular pattern of times falls in with. */
static size_t choose_pivot(const struct appointment *items, size_t start, size_t end) {
  const uint64_t bits = (items[start].id ^ end) * UINT64_C(0x9E3779B97F4A7C15);
  const size_t a = start + (bits >> 32) % (end - start);
  const size_t b = start + (end - start) / 2;
  const size_t c = end - 1 - (a - start);
  if (precedes(items[a], items[b]) == precedes(items[b], items[c]))
    return b;
  return precedes(items[a], items[c]) == precedes(items[c], items[b]) ? c : a;
}

/* Returns the place of the fence that it makes. */
static size_t partition(struct appointment *items, size_t start, size_t end) {
  const size_t chosen = choose_pivot(items, start, end);
  const struct appointment pivot = items[chosen];
  items[chosen] = items[end - 1];
  size_t fence = start;
  for (size_t i = start; i < end - 1; i++) {
    const struct appointment item = items[i];
    items[i] = items[fence];
    items[fence] = item;
    fence += precedes(pivot, item);
  }
  items[end - 1] = items[fence];
  items[fence] = pivot;
  return fence;
}

/* Sorts the part past the last fence, or as much as it leaves there. */
static void sort_last_part(struct timetable *timetable) {
  struct appointment *items = timetable->items;
  const size_t end = timetable->ordered;
  size_t start = start_before(timetable, timetable->fence_count);
  while (end - start > MOST_SORTED) {
    const size_t fence = partition(items, start, end);
    if (fence + 1 < end) {
      add_fence(timetable, fence);
      start = fence + 1;
    }
  }
  for (size_t i = start + 1; i < end; i++)
    insert(items, start, i, items[i]);
}

bool vd__timetable_reserve(struct timetable *timetable) {
  return timetable->count < UINT32_MAX && ARRAY_RESERVE(timetable, 1);
}

void vd__timetable_add(struct timetable *timetable, struct appointment appointment) {
  const instant next = timetable_next(timetable);
  timetable->next = MIN(next, appointment.due);
  timetable->items[timetable->count++] = appointment;
}

static void order_one_more(struct timetable *timetable) {
  struct appointment *items = timetable->items;
  const struct appointment appointment = items[timetable->ordered];
  size_t fence = timetable->fence_count;
  const size_t start = start_before(timetable, fence);
  size_t hole = timetable->ordered++;
  if (fence == 0 || precedes(appointment, items[start - 1])) {
    insert(items, start, hole, appointment);
    if (timetable->ordered - start > MOST_SORTED)
      add_fence(timetable, start + MOST_SORTED / 2);
    return;
  }
  /* The sorted part moves up, and each of the others turns over its first, to open a hole. */
  memmove(&items[start + 1], &items[start], (hole - start) * sizeof *items);
  for (hole = start;; hole = start_before(timetable, fence)) {
    items[hole] = items[hole - 1];
    timetable->fences[--fence]++;
    if (fence == 0 || precedes(appointment, items[timetable->fences[fence - 1]]))
      break;
    items[hole - 1] = items[start_before(timetable, fence)];
  }
  items[hole - 1] = appointment;
}

static void order_all(struct timetable *timetable) {
  if (timetable->count - timetable->ordered > timetable->ordered / 4 + MOST_SORTED) {
    timetable->ordered = timetable->count;
    timetable->fence_count = 0;
    sort_last_part(timetable);
  }
  while (timetable->ordered < timetable->count)
    order_one_more(timetable);
}

struct appointment vd__timetable_take(struct timetable *timetable) {
  order_all(timetable);
  timetable->ordered = --timetable->count;
  const struct appointment first = timetable->items[timetable->count];
  if (timetable->fence_count > 0 &&
      start_before(timetable, timetable->fence_count) == timetable->count) {
    timetable->fence_count--;
    sort_last_part(timetable);
  }
  if (timetable->count > 0)
    timetable->next = timetable->items[timetable->count - 1].due;
  return first;
}

void vd__timetable_keep(struct timetable *timetable,
                        bool (*is_wanted)(uint64_t id, const void *data), const void *data) {
  const size_t count = timetable->count;
  timetable->count = timetable->ordered = timetable->fence_count = 0;
  for (size_t i = 0; i < count; i++)
    if (is_wanted(timetable->items[i].id, data))
      vd__timetable_add(timetable, timetable->items[i]);
}

void vd__timetable_free(struct timetable *timetable) {
  free(timetable->items);
  *timetable = (struct timetable){0};
}
