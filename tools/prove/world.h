/* A component and its environment: all that the explorations of one have in common. Not
 * thread-safe.
 *
 *   world.c       the actors' names, inside and out
 *   happenings.c  events, as specs see them
 *   watchers.c    the states of specs, and their steps */
#ifndef TOOLS_PROVE_WORLD_H
#define TOOLS_PROVE_WORLD_H

#include "monitor/lang/instance/instance.h"
#include "tools/prove/configuration.h"
#include "tools/prove/survey.h"
#include "tools/rebeca/narrator.h"

/* The component's activator. */
enum { ROOT = 1 };

/* How many actors of each class the environment has. */
enum { OUTSIDERS = 2 };

/* An event, with what it says of names. */
struct happening {
  struct event event; /* an arrive is as its emit; it has no `to` if no spec can see it */
  uint32_t number;
  rebec_slot from; /* 0 for the host, and in a done */
  rebec_slot to;
  actor_set names; /* among its arguments */
  bool has_null;
};

struct spec_state {
  struct instance *instance;
  bool owes; /* an obligation is open */
};

/* It must not move. */
struct world {
  const struct model_specs *specs;
  const struct survey *survey;
  struct model model; /* without the rebecs of `main` */
  struct system system;
  struct runner runner;
  struct narrator narrator;
  bool lacks_memory;
  bool lacks_room; /* so a step was left out that needs more than MOST_SLOTS or MOST_WATCHERS */

  rebec_slot stranger;             /* who sends where the code cannot tell who does */
  actor_set heads[MOST_SLOTS + 1]; /* for each slot, those whose components hold it, once known */
  rebec_slot (*outsiders)[OUTSIDERS]; /* by a class's number less 1, each 0 until it is needed */
  size_t outsider_count;

  struct table happenings; /* from what one is made of to the happening */
  struct happening *told;  /* while the narrator tells one */
  struct table turns;      /* from an actor's variables and a letter to the first upshot */

  struct alphabet encodings; /* of the states of specs */
  ARRAY(struct spec_state) states;
  struct table spec_steps;
  struct tally *tally;
  struct text encoding;

  /* The data that have been sent, and created with: a list for each word of each
   * selector, and then of each birth. */
  number_array **harvest;
  struct arena arena;
};

/* False if memory ran out. Either way, world_close follows. */
bool world_open(struct world *world, const struct model_specs *specs, const struct survey *survey,
                const struct rebeca_class *activator, struct allowance allowance);
void world_close(struct world *world);

static inline bool world_got(struct world *world, bool has_memory) {
  world->lacks_memory |= !has_memory;
  return has_memory;
}

static inline bool world_fits(struct world *world, bool has_room) {
  world->lacks_room |= !has_room;
  return has_room;
}

static inline const struct resident *resident_at(const struct world *world, rebec_slot slot) {
  return world->system.residents[slot];
}

/* Whether `member` is in the component that `head` heads. 0 is in none. */
bool world_holds(struct world *world, rebec_slot head, rebec_slot member);

/* One of the environment's actors of a class or an interface. 0 if there is no room for it. */
rebec_slot world_outsider(struct world *world, const struct rebeca_class *class, size_t which);

/* The parameters of a message or of a birth. */
struct signature {
  const struct procedure *procedure;
  size_t count;
  uint32_t width;
  number_array *harvest; /* for each word */
};

struct signature signature_of_message(struct world *world, const struct rebeca_class *class,
                                      uint32_t selector);
struct signature signature_of_birth(struct world *world, const struct rebeca_class *class);

/* The type of one word of its arguments. */
const struct type *signature_type(const struct signature *signature, uint32_t word);

/* happenings.c. Each is NULL if memory ran out. The end of a turn of specs has 0 as its variables.
 */

const struct happening *happening_of_letter(struct world *world, enum verb verb, label_id label);
const struct happening *happening_of_birth(struct world *world, rebec_slot slot, uint32_t birth);
const struct happening *happening_of_end(struct world *world, rebec_slot slot,
                                         part_value variables);

void hear_happening(struct narrator *narrator, struct event *event, label_id letter);

/* watchers.c */

/* What one event does to an instance. */
struct reaction {
  uint32_t state;
  bool has_failed;
  bool is_assumed_away;
};

/* What `fresh` needs to know of an event's names. */
struct novelty {
  actor_set members;
  actor_set exposed;
};

/* Here and below, the first failure is put in words if `mishap` is not NULL. */
struct reaction watcher_start(struct world *world, const struct spec *spec,
                              const struct happening *birth, struct mishap *mishap);
struct reaction watcher_step(struct world *world, const struct spec *spec, uint32_t state,
                             enum verb verb, const struct happening *happening,
                             struct novelty novelty, struct mishap *mishap);

/* Words the oldest obligation that is open. */
void watcher_word_debt(struct world *world, const struct spec *spec, uint32_t state,
                       struct mishap *mishap);

/* Hears the failures of one spec. */
struct hearer {
  struct witness witness;
  const struct spec *spec;
  const struct event *event;
  struct novelty novelty;
  struct reaction reaction;
  struct mishap *mishap;
};

struct hearer hearer_make(struct world *world, const struct spec *spec, struct mishap *mishap);

/* The number of an instance's state, if a watcher has had it; otherwise NO_LABEL. */
uint32_t watcher_find(struct world *world, const struct spec *spec,
                      const struct instance *instance);

#endif
