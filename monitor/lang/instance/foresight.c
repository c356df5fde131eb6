/* Fetches into the cache what events that are still to come will need. */
#include "monitor/lang/instance/foresight.h"

#include "monitor/lang/instance/step.h"

enum { LARGE_HEAP = 2 << 20, LARGE_TABLE = 2 << 10 };

_Static_assert(FORESIGHT_DISTANCE <= FORESIGHT_SLOTS, "a glimpse lasts until its last link");

bool vd__instance_is_large(const struct instance *instance) {
  return instance->heap.held > LARGE_HEAP;
}

/* GCC drops a call to a function that only prefetches, so all such must be inlined. */
static ALWAYS_INLINE void fetch_range(const void *start, size_t size) {
  __builtin_prefetch(start);
  __builtin_prefetch((const char *)start + size - 1);
}

/* `links` is how many of the chain, from `ring` on, are in the cache already. */
static ALWAYS_INLINE void follow_opening(const struct opening *ring, unsigned links) {
  if (ring && links == 0)
    fetch_range(ring, sizeof *ring);
  if (!ring || links != 1)
    return;
  __builtin_prefetch(ring->note);
  if (ring->is_in_timer) {
    __builtin_prefetch(ring->link.previous);
    __builtin_prefetch(ring->link.next);
  }
}

static ALWAYS_INLINE void follow_slice(struct slice *slice, unsigned links) {
  const struct keyed_part *part = keyed_part(slice);
  if (links == 0) {
    __builtin_prefetch(&part->history[history_at(0)]);
    __builtin_prefetch(slice->words + 1);
    return;
  }
  follow_opening(slice->pending, links - 1);
  if (links == 1 && slice->state->parameters && (slice->state->parameters->string_words & 1))
    __builtin_prefetch(slice->words[0].string);
  for (size_t i = 0; links == 1 && i < MIN(part->noted, HISTORY_LENGTH); i++)
    __builtin_prefetch(part->history[history_at(i)]);
}

/* Goes through `*links` of a table's links towards the entry with a hash, and fetches the next. If
 * it gets there first, it returns the entry, and leaves in `*links` how many are to spare. */
static ALWAYS_INLINE const union word *approach(struct collection *table, uint32_t hash,
                                                unsigned *links) {
  const uint32_t *next = bucket_for(table, hash);
  if (*links == 0) {
    __builtin_prefetch(next);
    return NULL;
  }
  for (--*links; *next != ABSENT; next = &link_at(table, *next)->next) {
    if ((*links)-- == 0) {
      fetch_range(slot_at(table, *next), table->stride * sizeof(union word));
      return NULL;
    }
    if (link_at(table, *next)->hash == hash)
      return slot_at(table, *next);
  }
  return NULL;
}

static ALWAYS_INLINE void follow(const struct chain *chain, unsigned links) {
  struct collection *table = chain->table->collection;
  const union word *entry = table && table->buckets ? approach(table, chain->hash, &links) : NULL;
  if (!entry)
    return;
  if (links == 0 && table->form == MEMBER_STRING)
    fetch_range(entry->string, CACHE_LINE);
  if (chain->leads_to_slice)
    follow_slice(entry[table->member_width].slice, links);
  else if (table->ring_offset)
    follow_opening(entry[table->ring_offset].ring, links);
}

static inline void advance(struct foresight *foresight) {
  foresight->glimpses[++foresight->newest % FORESIGHT_SLOTS].count = 0;
#pragma GCC unroll 4
  for (unsigned links = 1; links < FORESIGHT_LINKS; links++) {
    const struct glimpse *glimpse =
        &foresight->glimpses[(foresight->newest - links * FORESIGHT_PACE) % FORESIGHT_SLOTS];
    for (uint32_t i = 0; i < glimpse->count; i++)
      follow(&glimpse->chains[i], links);
  }
}

static bool is_worth_a_chain(const struct glimpse *glimpse, const union word *table) {
  return glimpse->count < FORESIGHT_WIDTH && entry_count(table->collection) > LARGE_TABLE &&
         table->collection->buckets;
}

/* Takes over the key. */
static ALWAYS_INLINE void add_chain(struct glimpse *glimpse, struct machine *machine,
                                    struct chain chain, const union word *key) {
  struct collection *table = chain.table->collection;
  if (machine->fault)
    return;
  chain.hash = vd__collection_hash_member(table, key);
  if (table->form == MEMBER_STRING && key->string) /* which another core may have written */
    __builtin_prefetch(key->string->bytes + key->string->length - 1);
  value_release(machine->heap, member_type(table->type), key);
  glimpse->chains[glimpse->count++] = chain;
  follow(&chain, 0);
}

static void foresee_routes(struct glimpse *glimpse, struct machine *machine,
                           const struct trigger *trigger) {
  union word *key = machine->areas[AREA_FRAME];
  for (size_t i = 0; i < trigger->routes.count; i++) {
    const struct route *route = &trigger->routes.items[i];
    const union word *table =
        route->index ? &running_instance(machine)->indexes[route->index->number] : NULL;
    if (!table || !is_worth_a_chain(glimpse, table))
      continue;
    load_parts(machine, route, key);
    add_chain(glimpse, machine, (struct chain){.table = table, .leads_to_slice = true}, key);
  }
}

/* Whether the event alone says which entry of the variable the topic is about. */
static bool is_foreseeable(const struct topic *topic) {
  const uint32_t width = member_type(topic->variable->type)->width;
  for (uint32_t i = 0; i < width; i++)
    if (i == TOPIC_PARTS || !topic->parts[i])
      return false;
  return true;
}

static void foresee_topics(struct glimpse *glimpse, struct machine *machine,
                           const struct handler *handler) {
  const struct variable *previous = NULL;
  for (size_t i = 0; handler && i < handler->topics.count; i++) {
    const struct topic *topic = &handler->topics.items[i];
    const union word *table = words_at(machine, topic->variable->address);
    if (topic->variable == previous || !is_worth_a_chain(glimpse, table) || !is_foreseeable(topic))
      continue;
    union word key[TOPIC_PARTS] = {0};
    for (uint32_t j = 0; j < table->collection->member_width; j++)
      load_part(machine, topic->parts[j], &key[j]);
    add_chain(glimpse, machine, (struct chain){.table = table}, key);
    previous = topic->variable;
  }
}

static NOINLINE void foresee_in(struct glimpse *glimpse, struct instance *instance,
                                const struct trigger *trigger, const struct event *event) {
  struct slice *slice = instance->slice;
  struct machine machine = MACHINE_FOR(instance, slice, event, NULL);
  if (slice)
    foresee_topics(glimpse, &machine, trigger->first[slice->state->index]);
  else
    foresee_routes(glimpse, &machine, trigger);
}

void vd__foresee(struct foresight *foresight, struct instance *const *instances, size_t count,
                 const struct event *event) {
  bool has_advanced = false;
  for (size_t i = 0; i < count; i++) {
    const struct trigger *trigger =
        find_trigger(instances[i]->automaton, event->verb, event->message);
    if (!trigger)
      continue;
    if (!has_advanced)
      advance(foresight);
    has_advanced = true;
    foresee_in(&foresight->glimpses[foresight->newest % FORESIGHT_SLOTS], instances[i], trigger,
               event);
  }
}
