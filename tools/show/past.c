/* Works out the causal past of events. */
#include "tools/show/past.h"

#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/array.h"
#include "base/table.h"
#include "tools/out_of_memory.h"
#include "tools/show/cast.h"
#include "tools/view/spool.h"

enum { CHAPTER_LENGTH = 1 << 13 };

/* What the sweep needs of an event. */
struct link {
  uint64_t verb;
  uint64_t actor; /* or 0 for a drop, which no later event of its target depends on */
  uint64_t other; /* a child, or an actor whose events so far are causes; or 0 */
  uint64_t key;   /* the stamp of an emit, or the digest of a published name; or 0 */
};

struct past {
  uint64_t count;
  struct spool spool;   /* the full chapters, each compressed */
  ARRAY(uint64_t) ends; /* of each in the spool */
  ZSTD_CCtx *compressor;
  struct link open[CHAPTER_LENGTH];
  struct link reread[CHAPTER_LENGTH];
  char packed[ZSTD_COMPRESSBOUND(sizeof(struct link[CHAPTER_LENGTH]))];
};

/* What the events found so far have as causes, further back. */
struct sweep {
  struct table actors;
  struct table emits;
  struct table answers;
  struct table publications;
  bool has_failed;
};

struct past *past_create(void) {
  struct past *past = calloc(1, sizeof *past);
  if (past && (past->compressor = ZSTD_createCCtx()))
    return past;
  free(past);
  return NULL;
}

void past_free(struct past *past) {
  if (!past)
    return;
  ZSTD_freeCCtx(past->compressor);
  spool_free(&past->spool);
  free(past->ends.items);
  free(past);
}

static struct link link_of(const struct event *event) {
  struct link link = {.verb = event->verb, .actor = event_actor(event).id};
  if (event->passage)
    link.key = event->passage->stamp;
  if (event->verb == VERB_CREATE) {
    link.other = event->to.id;
  } else if (event->verb == VERB_DROP) {
    link.actor = 0;
    link.other = event->reason == DROP_DEAD ? event->to.id : 0;
  } else if (event->verb == VERB_RESUME) {
    link.key = event->origin;
    link.other = event->origin == 0 ? event->to.id : 0; /* an early format names no call */
  } else if (event->verb == VERB_NOTICE) {
    link.other = event->from.id;
  } else if (is_directory_verb(event->verb) && !vd_ref_is_null(event->to)) {
    link.key = XXH3_64bits_withSeed(event->name, strlen(event->name), event->to.id) | 1;
  }
  return link;
}

static bool fail_for_spool(const struct past *past, struct text *error) {
  vd__text_printf(error, "vedette: cannot keep the causes of events in a temporary file: %s",
                  strerror(past->spool.error));
  return false;
}

static bool close_chapter(struct past *past, struct text *error) {
  const size_t size = ZSTD_compressCCtx(past->compressor, past->packed, sizeof past->packed,
                                        past->open, sizeof past->open, 1);
  const uint64_t start = past->ends.count > 0 ? past->ends.items[past->ends.count - 1] : 0;
  if (ZSTD_isError(size) || !ARRAY_PUSH(&past->ends, start + size))
    return fail_for_memory(error);
  spool_append(&past->spool, past->packed, size);
  return past->spool.error == 0 || fail_for_spool(past, error);
}

bool past_note(struct past *past, const struct event *event, struct text *error) {
  if (event->number == 0)
    return true;
  past->open[past->count++ % CHAPTER_LENGTH] = link_of(event);
  return past->count % CHAPTER_LENGTH != 0 || close_chapter(past, error);
}

/* NULL on failure. */
static const struct link *read_chapter(struct past *past, size_t index, struct text *error) {
  if (index == past->ends.count)
    return past->open;
  const uint64_t start = index > 0 ? past->ends.items[index - 1] : 0;
  const size_t size = past->ends.items[index] - start;
  spool_read(&past->spool, start, past->packed, size);
  if (past->spool.error != 0)
    fail_for_spool(past, error);
  else if (ZSTD_isError(ZSTD_decompress(past->reread, sizeof past->reread, past->packed, size)))
    fail_for_memory(error);
  else
    return past->reread;
  return NULL;
}

static void want(struct sweep *sweep, struct table *wanted, uint64_t key) {
  if (key != 0 && !table_find(wanted, key) && !vd__table_put(wanted, key, sweep))
    sweep->has_failed = true;
}

static bool settle(struct table *wanted, uint64_t key) {
  return table_find(wanted, key) && vd__table_remove(wanted, key);
}

/* Whether an event is what a later one was found to depend on. */
static bool settles_want(struct sweep *sweep, const struct link *link) {
  switch (link->verb) {
  case VERB_CREATE:
    return settle(&sweep->actors, link->other);
  case VERB_EMIT:
    settle(&sweep->answers, link->key); /* a call that timed out had none */
    return settle(&sweep->emits, link->key);
  case VERB_REPLY:
  case VERB_BREAK:
  case VERB_DROP:
    return settle(&sweep->answers, link->key);
  case VERB_PUBLISH:
    return settle(&sweep->publications, link->key);
  default:
    return false;
  }
}

static void want_causes(struct sweep *sweep, const struct link *link) {
  want(sweep, &sweep->actors, link->actor);
  if (link->verb != VERB_CREATE)
    want(sweep, &sweep->actors, link->other);
  if (link->verb == VERB_REACT || link->verb == VERB_DROP)
    want(sweep, &sweep->emits, link->key);
  else if (link->verb == VERB_RESUME)
    want(sweep, &sweep->answers, link->key);
  else if (link->verb == VERB_LOOKUP)
    want(sweep, &sweep->publications, link->key);
}

static void add(struct event_set *set, uint64_t number) {
  set->words[number / 64] |= UINT64_C(1) << number % 64;
}

static bool sweep_back(struct past *past, struct sweep *sweep, struct event_set *set,
                       struct text *error) {
  const struct link *chapter = NULL;
  for (uint64_t number = set->last; number > 0; number--) {
    if (!chapter || number % CHAPTER_LENGTH == 0)
      chapter = read_chapter(past, (number - 1) / CHAPTER_LENGTH, error);
    if (!chapter)
      return false;
    const struct link *link = &chapter[(number - 1) % CHAPTER_LENGTH];
    if (settles_want(sweep, link) || table_find(&sweep->actors, link->actor) ||
        event_set_has(set, number)) {
      add(set, number);
      want_causes(sweep, link);
    }
  }
  return !sweep->has_failed || fail_for_memory(error);
}

bool past_find(struct past *past, const uint64_t *numbers, size_t count, struct event_set *set,
               struct text *error) {
  *set = (struct event_set){0};
  for (size_t i = 0; i < count; i++)
    if (numbers[i] <= past->count)
      set->last = MAX(set->last, numbers[i]);
  set->words = calloc(set->last / 64 + 1, sizeof *set->words);
  if (!set->words)
    return fail_for_memory(error);
  for (size_t i = 0; i < count; i++)
    if (numbers[i] > 0 && numbers[i] <= set->last)
      add(set, numbers[i]);

  struct sweep sweep = {0};
  const bool is_found = sweep_back(past, &sweep, set, error);
  vd__table_free(&sweep.actors);
  vd__table_free(&sweep.emits);
  vd__table_free(&sweep.answers);
  vd__table_free(&sweep.publications);
  return is_found;
}
