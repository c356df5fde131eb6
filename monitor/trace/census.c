/* The actors that a flight recorder's trace may name. */
#include "monitor/trace/census.h"

#include <stdlib.h>

#include "base/compare.h"
#include "base/ref.h"
#include "monitor/trace/cursor.h"
#include "monitor/trace/encode.h"

enum {
  PAST_LIMIT = 1024,
  ROLL_ROUND_SIZE = 1 << 20,
  ENTRY_OVERHEAD = 16, /* what the allocator adds, roughly */
};

struct entry {
  struct link in_all;
  struct link in_line;   /* of the recent or the past */
  struct entry *creator; /* NULL for the host */
  size_t holds;          /* by the table or a line, by what it created, and by rolls */
  vd_ref ref;
  uint64_t created; /* a stamp */
  uint64_t stopped; /* the same, or 0 */
  const struct protocol *protocol;
  uint64_t ordinal; /* 0 if it has a name */
  bool is_stub;
  size_t bound; /* on the size of the record of its create */
  size_t size;
  uint8_t stored[]; /* its name, which may be empty, and its arguments */
};

struct milestone {
  struct entry *entry;
  uint64_t stamp;
};

static size_t weigh(const struct entry *entry) {
  return sizeof *entry + entry->size + ENTRY_OVERHEAD;
}

/* With the lock held. */
static void release(struct census *census, struct entry *entry) {
  while (entry && --entry->holds == 0) {
    struct entry *creator = entry->creator;
    list_remove(&census->all, &entry->in_all);
    free(entry);
    entry = creator;
  }
}

static struct entry *make_entry(const struct event *create) {
  const size_t bound = record_size_bound(create);
  struct entry *entry = malloc(sizeof *entry + bound);
  if (!entry)
    return NULL;
  *entry = (struct entry){.holds = 1,
                          .ref = create->to,
                          .created = create->stamp,
                          .protocol = create->protocol,
                          .ordinal = create->name ? 0 : create->ordinal,
                          .is_stub = create->is_stub,
                          .bound = bound};
  uint8_t *end = put_string(entry->stored, create->name);
  end = vd__put_fields(end, &create->protocol->parameters, create->arguments, 0);
  entry->size = (size_t)(end - entry->stored);
  struct entry *trimmed = realloc(entry, sizeof *entry + entry->size);
  return trimmed ? trimmed : entry;
}

static bool note_create(struct census *census, const struct event *create) {
  struct entry *entry = make_entry(create);
  if (!entry)
    return false;
  spin_lock(&census->lock);
  const bool is_kept = vd__table_put(&census->living, entry->ref.id, entry);
  if (is_kept) {
    entry->creator = table_get(&census->living, create->from.id);
    if (entry->creator)
      entry->creator->holds++;
    list_append(&census->all, &entry->in_all);
  }
  spin_unlock(&census->lock);
  if (!is_kept)
    free(entry);
  return is_kept;
}

bool vd__census_note(struct census *census, const struct event *event) {
  if (event->verb == VERB_CREATE)
    return note_create(census, event);
  spin_lock(&census->lock);
  struct entry *entry = vd__table_remove(&census->living, event->to.id);
  if (entry) {
    entry->stopped = event->stamp;
    list_append(&census->recent, &entry->in_line);
    census->recent_size += weigh(entry);
  }
  spin_unlock(&census->lock);
  return true;
}

static struct entry *first_in(const struct list *line) {
  return line->first ? CONTAINER_OF(line->first, struct entry, in_line) : NULL;
}

size_t vd__census_advance(struct census *census, uint64_t horizon) {
  spin_lock(&census->lock);
  struct entry *entry;
  while ((entry = first_in(&census->recent)) && stamp_clock(entry->stopped) <= horizon) {
    list_remove(&census->recent, &entry->in_line);
    census->recent_size -= weigh(entry);
    list_append(&census->past, &entry->in_line);
    census->past_count++;
  }
  for (; census->past_count > PAST_LIMIT; census->past_count--) {
    entry = first_in(&census->past);
    list_remove(&census->past, &entry->in_line);
    release(census, entry);
  }
  const size_t size = census->recent_size;
  spin_unlock(&census->lock);
  return size;
}

static bool call_if_before(roll *called, struct entry *entry, uint64_t stamp, uint64_t horizon) {
  if (stamp == 0 || stamp_clock(stamp) > horizon)
    return true;
  if (!ARRAY_PUSH(called, ((struct milestone){entry, stamp})))
    return false;
  entry->holds++;
  return true;
}

bool vd__census_call(struct census *census, uint64_t horizon, roll *called) {
  bool is_whole = true;
  spin_lock(&census->lock);
  for (struct link *link = census->all.first; link && is_whole; link = link->next) {
    struct entry *entry = CONTAINER_OF(link, struct entry, in_all);
    is_whole = call_if_before(called, entry, entry->created, horizon) &&
               call_if_before(called, entry, entry->stopped, horizon);
  }
  spin_unlock(&census->lock);
  return is_whole;
}

static int compare_stamps(const void *left, const void *right) {
  const uint64_t a = ((const struct milestone *)left)->stamp;
  const uint64_t b = ((const struct milestone *)right)->stamp;
  return COMPARE(a, b);
}

static int compare_lanes(const void *left, const void *right) {
  const uint32_t a = stamp_lane(((const struct milestone *)left)->stamp);
  const uint32_t b = stamp_lane(((const struct milestone *)right)->stamp);
  return COMPARE(a, b) ?: compare_stamps(left, right);
}

/* NULL if memory ran out. */
static uint8_t *put_creation(uint8_t *at, struct baseline *baseline, const struct entry *entry,
                             struct scratch *scratch) {
  const struct fields *parameters = &entry->protocol->parameters;
  struct cursor stored = {.at = entry->stored, .end = entry->stored + entry->size};
  const char *name = vd__cursor_string(&stored);
  const struct event create = {
      .verb = VERB_CREATE,
      .from = entry->creator ? entry->creator->ref : REF_HOST,
      .to = entry->ref,
      .protocol = entry->protocol,
      .arguments =
          parameters->count > 0 ? vd__cursor_payload(&stored, parameters, 0, scratch) : NULL,
      .name = entry->ordinal == 0 ? name : NULL,
      .ordinal = entry->ordinal,
      .is_stub = entry->is_stub,
      .stamp = entry->created,
  };
  at = stored.problem ? NULL : vd__record_encode(at, baseline, &create);
  scratch_empty(scratch);
  return at;
}

/* The same. */
static uint8_t *put_milestone(uint8_t *at, struct baseline *baseline, struct milestone milestone,
                              struct scratch *scratch) {
  if (milestone.stamp == milestone.entry->created)
    return put_creation(at, baseline, milestone.entry, scratch);
  return vd__record_encode(
      at, baseline,
      &(struct event){.verb = VERB_STOP, .to = milestone.entry->ref, .stamp = milestone.stamp});
}

/* `size` bounds the records of them all. */
static void stage_round(struct milestone *first, size_t count, size_t size, struct output *output) {
  uint8_t *records = malloc(size);
  struct scratch *scratch = calloc(1, sizeof *scratch);
  bool has_memory = records && scratch;
  qsort(first, count, sizeof *first, compare_lanes);
  for (size_t i = 0; has_memory && i < count;) {
    const uint32_t lane = stamp_lane(first[i].stamp);
    struct baseline baseline = {0};
    uint8_t *at = records;
    for (; at && i < count && stamp_lane(first[i].stamp) == lane; i++)
      at = put_milestone(at, &baseline, first[i], scratch);
    has_memory = at != NULL;
    if (has_memory)
      vd__output_stage_block(output, lane, records, (size_t)(at - records));
  }
  if (!has_memory)
    vd__output_fail(output, ENDING_NO_MEMORY);
  free(scratch);
  free(records);
}

void vd__roll_write(roll *called, uint64_t horizon, struct output *output) {
  struct milestone *items = called->items;
  if (called->count > 0)
    qsort(items, called->count, sizeof *items, compare_stamps);
  for (size_t first = 0, end = 0; first < called->count; first = end) {
    size_t size = 0;
    uint64_t clock;
    do {
      clock = stamp_clock(items[end].stamp);
      size += items[end++].entry->bound;
    } while (end < called->count &&
             (size < ROLL_ROUND_SIZE || stamp_clock(items[end].stamp) == clock));
    stage_round(items + first, end - first, size, output);
    vd__output_commit(output, (struct watermark){.clock = clock});
  }
  vd__output_commit(output, (struct watermark){.clock = horizon});
}

void vd__roll_free(struct census *census, roll *called) {
  for (size_t i = 0; i < called->count; i++) {
    spin_lock(&census->lock);
    release(census, called->items[i].entry);
    spin_unlock(&census->lock);
  }
  free(called->items);
}

void vd__census_free(struct census *census) {
  LIST_FOR_EACH_REMOVING (struct entry, entry, &census->all, in_all)
    free(entry);
  vd__table_free(&census->living);
}
