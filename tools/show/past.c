/* Works out the causal past of events. */
#include "tools/show/past.h"

#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/array.h"
#include "base/table.h"
#include "tools/interruption.h"
#include "tools/out_of_memory.h"
#include "tools/show/cast.h"
#include "tools/spool.h"

enum { CHAPTER_LENGTH = 1 << 13 };

/* What the sweep needs of an event. */
struct link {
  uint64_t verb;
  uint64_t actor; /* or 0 for an arrive or a drop, which are no steps of their target's */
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
  size_t chain_length; /* or 0 to follow every cause; with it, the tables say how much is left */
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
  } else if (befalls_mail(event->verb)) {
    link.actor = 0;
    link.other = event->verb == VERB_DROP && event->reason == DROP_DEAD ? event->to.id : 0;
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
  case VERB_ARRIVE: /* which then wants the emit in its turn */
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

static bool follows_emit(const struct link *link) {
  return link->verb == VERB_REACT || befalls_mail((enum verb)link->verb);
}

static void want_causes(struct sweep *sweep, const struct link *link) {
  want(sweep, &sweep->actors, link->actor);
  if (link->verb != VERB_CREATE)
    want(sweep, &sweep->actors, link->other);
  if (follows_emit(link))
    want(sweep, &sweep->emits, link->key);
  else if (link->verb == VERB_RESUME)
    want(sweep, &sweep->answers, link->key);
  else if (link->verb == VERB_LOOKUP)
    want(sweep, &sweep->publications, link->key);
}

static bool follow_causes(struct sweep *sweep, const struct link *link, bool is_given) {
  if (!settles_want(sweep, link) && !table_find(&sweep->actors, link->actor) && !is_given)
    return false;
  want_causes(sweep, link);
  return true;
}

static size_t take_length(struct table *wanted, uint64_t key) {
  const struct table_entry *entry = table_find(wanted, key);
  const size_t length = entry ? entry->number : 0;
  if (entry)
    vd__table_remove(wanted, key);
  return length;
}

/* How many links are left of the longest chain that has come to this event. */
static size_t reach_link(struct sweep *sweep, const struct link *link) {
  if (opens_turn((enum verb)link->verb))
    return take_length(&sweep->actors, link->actor);
  switch (link->verb) {
  case VERB_CREATE:
    return take_length(&sweep->actors, link->other);
  case VERB_DONE: /* so what followed it was in no turn */
    take_length(&sweep->actors, link->actor);
    return 0;
  case VERB_EMIT:
    return take_length(&sweep->emits, link->key);
  case VERB_REPLY:
  case VERB_BREAK:
  case VERB_DROP:
    return take_length(&sweep->answers, link->key);
  default:
    return 0;
  }
}

static bool follow_chain(struct sweep *sweep, const struct link *link, bool is_given) {
  const size_t reached = reach_link(sweep, link);
  const size_t left = is_given ? sweep->chain_length + 1 : reached;
  if (left <= 1 || link->verb == VERB_NOTICE || link->verb == VERB_RESTART)
    return left > 0;
  struct table *wanted = follows_emit(link)          ? &sweep->emits
                         : link->verb == VERB_RESUME ? &sweep->answers
                                                     : &sweep->actors;
  const uint64_t key = wanted == &sweep->actors ? link->actor : link->key;
  const size_t other = take_length(wanted, key);
  sweep->has_failed |= key != 0 && !vd__table_put_number(wanted, key, MAX(left - 1, other));
  return true;
}

static bool sweep_back(struct past *past, struct sweep *sweep, struct event_set *set,
                       struct text *error) {
  const struct link *chapter = NULL;
  for (uint64_t number = set->last; number > 0; number--) {
    if (!chapter || number % CHAPTER_LENGTH == 0) {
      if (number > EVENTS_OF_GRACE && was_interrupted())
        break;
      chapter = read_chapter(past, (number - 1) / CHAPTER_LENGTH, error);
    }
    if (!chapter)
      return false;
    const struct link *link = &chapter[(number - 1) % CHAPTER_LENGTH];
    const bool is_given = event_set_has(set, number);
    if (sweep->chain_length > 0 ? follow_chain(sweep, link, is_given)
                                : follow_causes(sweep, link, is_given))
      event_set_add(set, number);
  }
  return !sweep->has_failed || fail_for_memory(error);
}

static bool find(struct past *past, const uint64_t *numbers, size_t count, size_t chain_length,
                 struct event_set *set, struct text *error) {
  *set = (struct event_set){0};
  for (size_t i = 0; i < count; i++)
    if (numbers[i] <= past->count)
      set->last = MAX(set->last, numbers[i]);
  set->words = calloc(set->last / 64 + 1, sizeof *set->words);
  if (!set->words)
    return fail_for_memory(error);
  for (size_t i = 0; i < count; i++)
    if (numbers[i] > 0 && numbers[i] <= set->last)
      event_set_add(set, numbers[i]);

  struct sweep sweep = {.chain_length = chain_length};
  const bool is_found = sweep_back(past, &sweep, set, error);
  vd__table_free(&sweep.actors);
  vd__table_free(&sweep.emits);
  vd__table_free(&sweep.answers);
  vd__table_free(&sweep.publications);
  return is_found;
}

bool past_find(struct past *past, const uint64_t *numbers, size_t count, struct event_set *set,
               struct text *error) {
  return find(past, numbers, count, 0, set, error);
}

bool past_find_chains(struct past *past, const uint64_t *numbers, size_t count, size_t length,
                      struct event_set *set, struct text *error) {
  return find(past, numbers, count, length, set, error);
}
