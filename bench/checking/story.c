/* Makes up the events. Each live key has a slot. A story opens every slot, steps them in shuffled
 * rounds, and closes them all. */
#include "story.h"

#include <stdlib.h>
#include <string.h>

enum {
  PLANTED = 7,
  THREADS = 64,
  USES_OF_A_KEY = 8, /* on average, where a key is used between its opening and its close */
  MICROSECONDS_A_ROUND = 1000000,
  NEVER_OPENED = 0,
};

struct slot {
  int64_t key;
  int64_t value; /* the holder, the best bid or the query */
};

struct teller {
  struct story *story;
  struct slot *slots;
  uint64_t seed;
  int64_t last_key;
  uint64_t visits; /* to slots, which is what time passes by */
};

struct plot {
  const char *name;
  void (*open)(struct teller *teller, struct slot *slot);
  void (*use)(struct teller *teller, struct slot *slot); /* NULL if keys only open and close */
  void (*close)(struct teller *teller, struct slot *slot);
  void (*violate)(struct teller *teller, struct slot *slot); /* exactly once */
};

static int64_t random_below(struct teller *teller, uint64_t bound) {
  teller->seed = teller->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (int64_t)((teller->seed >> 32) * bound >> 32);
}

static void put(struct teller *teller, enum event_kind kind, int64_t first, int64_t second) {
  teller->story->put(&(struct event){kind, {first, second}});
  teller->story->events++;
}

static void open_slot(struct teller *teller, struct slot *slot) {
  *slot = (struct slot){.key = ++teller->last_key};
  teller->story->plot->open(teller, slot);
}

static void open_file(struct teller *teller, struct slot *slot) {
  put(teller, OPEN, slot->key, 0);
}

static void write_file(struct teller *teller, struct slot *slot) {
  put(teller, WRITE, slot->key, 1 + random_below(teller, 4096));
}

static void close_file(struct teller *teller, struct slot *slot) {
  put(teller, CLOSE, slot->key, 0);
}

static void write_unopened(struct teller *teller, struct slot *slot) {
  write_file(teller, &(struct slot){.key = NEVER_OPENED});
}

/* A slot's key names both a user and a file. */
static void log_in(struct teller *teller, struct slot *slot) {
  put(teller, LOGIN, slot->key, 0);
  open_file(teller, slot);
}

static void access_any_file(struct teller *teller, struct slot *slot) {
  put(teller, ACCESS, slot->key, teller->slots[random_below(teller, teller->story->keys)].key);
}

static void log_out(struct teller *teller, struct slot *slot) {
  close_file(teller, slot);
  put(teller, LOGOUT, slot->key, 0);
}

static void trespass(struct teller *teller, struct slot *slot) {
  if (teller->story->violations % 2)
    put(teller, ACCESS, NEVER_OPENED, slot->key);
  else
    put(teller, ACCESS, slot->key, NEVER_OPENED);
}

static void acquire(struct teller *teller, struct slot *slot) {
  slot->value = random_below(teller, THREADS);
  put(teller, ACQUIRE, slot->value, slot->key);
}

static void release(struct teller *teller, struct slot *slot) {
  put(teller, RELEASE, slot->value, slot->key);
}

static void release_for_another(struct teller *teller, struct slot *slot) {
  put(teller, RELEASE, (slot->value + 1) % THREADS, slot->key);
}

static void repeat_bid(struct teller *teller, struct slot *slot) {
  put(teller, BID, slot->key, slot->value);
}

static void raise_bid(struct teller *teller, struct slot *slot) {
  slot->value += 1 + random_below(teller, 500);
  repeat_bid(teller, slot);
}

static void sell(struct teller *teller, struct slot *slot) {
  put(teller, SELL, slot->key, 0);
}

static void request(struct teller *teller, struct slot *slot) {
  slot->value = random_below(teller, 100000);
  put(teller, REQUEST, slot->key, slot->value);
}

static void respond(struct teller *teller, struct slot *slot) {
  put(teller, RESPONSE, slot->key, slot->value);
}

static void respond_wrongly(struct teller *teller, struct slot *slot) {
  slot->value++;
  respond(teller, slot);
  open_slot(teller, slot);
}

/* A slot is visited once a round and at the close, so any job takes less than three rounds. */
static int64_t now(const struct teller *teller) {
  return (int64_t)(teller->visits * MICROSECONDS_A_ROUND / teller->story->keys);
}

static void start_job(struct teller *teller, struct slot *slot) {
  put(teller, START, slot->key, now(teller));
}

static void finish_job(struct teller *teller, struct slot *slot) {
  put(teller, FINISH, slot->key, now(teller));
}

const struct plot *plot_named(const char *name) {
  static const struct plot plots[] = {
      {"files", open_file, write_file, close_file, write_unopened},
      {"access", log_in, access_any_file, log_out, trespass},
      {"locks", acquire, NULL, release, release_for_another},
      {"bids", raise_bid, raise_bid, sell, repeat_bid},
      {"requests", request, NULL, respond, respond_wrongly},
      {"jobs", start_job, NULL, finish_job, open_slot}, /* which abandons the slot's job */
      {0},
  };
  for (const struct plot *plot = plots; plot->name; plot++)
    if (strcmp(plot->name, name) == 0)
      return plot;
  return NULL;
}

/* The next slot of a round, which is any that the round has not had yet. */
static struct slot *visit(struct teller *teller) {
  const size_t keys = teller->story->keys;
  const size_t place = teller->visits++ % keys;
  struct slot *chosen = &teller->slots[place + (size_t)random_below(teller, keys - place)];
  const struct slot slot = *chosen;
  *chosen = teller->slots[place];
  teller->slots[place] = slot;
  return &teller->slots[place];
}

static void step(struct teller *teller, struct slot *slot) {
  const struct plot *plot = teller->story->plot;
  if (plot->use && random_below(teller, USES_OF_A_KEY + 1) > 0) {
    plot->use(teller, slot);
  } else {
    plot->close(teller, slot);
    open_slot(teller, slot);
  }
}

bool tell(struct story *story) {
  struct teller teller = {.story = story, .slots = calloc(story->keys, sizeof(struct slot))};
  if (!teller.slots)
    return false;
  for (; teller.visits < story->keys; teller.visits++)
    open_slot(&teller, &teller.slots[teller.visits]);

  /* Closing takes as many events as opening did. */
  const uint64_t opening = story->events;
  const uint64_t middle = story->length > 2 * opening ? story->length - 2 * opening : 0;
  while (story->events - opening < middle) {
    struct slot *slot = visit(&teller);
    if ((story->events - opening) * (PLANTED + 1) / middle > story->violations) {
      story->plot->violate(&teller, slot);
      story->violations++;
    } else {
      step(&teller, slot);
    }
  }

  for (size_t i = 0; i < story->keys; i++, teller.visits++)
    story->plot->close(&teller, &teller.slots[i]);
  free(teller.slots);
  return true;
}
