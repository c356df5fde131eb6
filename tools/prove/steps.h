/* What the makers of a configuration's successors share.
 *
 *   exploration.c  the state space, and its counterexamples
 *   steps.c        the effects of one event: definition 5
 *   inputs.c       the environment's steps
 *   turns.c        those of code
 *   standins.c     those of specs that stand for code
 *   images.c       possibility maps: definition 8
 *   menu.c         the arguments that an event may have */
#ifndef TOOLS_PROVE_STEPS_H
#define TOOLS_PROVE_STEPS_H

#include "tools/prove/exploration.h"

/* What has become of the step in hand. Anything but the first ends it. */
enum fate {
  FATE_GOING,
  FATE_REFUSED, /* by the specs that stand for its actor */
  FATE_ASSUMED_AWAY,
  FATE_OUT_OF_BOUNDS,
  FATE_NULL, /* it gives one to specs that stand for code */
  FATE_FAILED,
  FATE_BROKEN_PART, /* which an assumption that fails at the same event excuses */
};

struct maker {
  struct world *world;
  const struct plan *plan;
  struct exploration *exploration;
  struct alphabet configurations;
  struct successors *out; /* each label is a successor's place among those of its source */
  size_t first_successor;
  uint64_t transition_count;
  struct configuration source;

  struct configuration target; /* of the step in hand */
  enum fate fate;
  rebec_slot speaker; /* whose specs choose its events, or 0 */
  bool takes_input;   /* from the environment */
  bool is_unwanted;   /* a spec of the whole component assumes that its input does not come */

  /* Only while a counterexample is told: the successor or the failure to put in words. */
  struct claim *claim;
  label_id wanted_label;
  check_id wanted_check;
  struct text words; /* of the step in hand, as is the next */
  struct mishap mishap;
};

/* steps.c */

/* Starts from the source. */
void step_begin(struct maker *maker, rebec_slot speaker);

/* Adds the successor, or the failure. False if its actor's own specs refused it. */
bool step_end(struct maker *maker);

/* Fails a check in the source, with `mishap` in words if it is being told. */
void step_fail(struct maker *maker, enum result check);

static inline struct mishap *step_mishap(struct maker *maker) {
  return maker->claim && !maker->mishap.kind ? &maker->mishap : NULL;
}

/* Begins a line about the step, and returns where it goes on; or NULL if none is being told. */
struct text *step_line(struct maker *maker, rebec_slot actor, const char *verb);

/* Each of these does nothing once the step has met its fate. */
void step_create(struct maker *maker, rebec_slot slot, uint32_t birth, part_value variables);
void step_send(struct maker *maker, label_id letter);
void step_react(struct maker *maker, size_t place);
void step_finish_turn(struct maker *maker, rebec_slot slot);

/* Whether a spec is among those that stand for an actor, and among those that must hold. */
bool stands_for(const struct spec *spec, enum guise guise);
bool is_judged(const struct maker *maker, struct watcher watcher);

static inline bool has_passed(const struct maker *maker, size_t spec) {
  return maker->plan->has_passed && maker->plan->has_passed[spec];
}

static inline const struct spec *spec_of_watcher(const struct maker *maker,
                                                 struct watcher watcher) {
  return &maker->world->specs->unit->specs[watcher.spec];
}

enum guise guise_of(const struct maker *maker, rebec_slot slot);

/* inputs.c */

void make_starts(struct maker *maker);
void make_inputs(struct maker *maker);

/* turns.c */

/* A successor for each way in which an actor with no code for a creator can be born. False if its
 * creator's specs refuse it. */
bool make_births(struct maker *maker, rebec_slot slot, uint32_t birth, rebec_slot sender);

/* False if no message can be taken. */
bool make_reactions(struct maker *maker);

/* standins.c */

/* False if all of them are at rest. */
bool make_standins_steps(struct maker *maker);

/* images.c */

void check_images(struct maker *maker);

/* menu.c */

/* Where the values for the words of some arguments come from. */
struct pantry {
  actor_set actors;
  bool has_outsiders;
  bool has_harvest;
  size_t most; /* combinations */
};

/* Each combination in turn, or if there are too many, a spread of them. */
struct menu {
  uint32_t width;
  number_array *choices; /* for each word */
  size_t count;
  bool is_whole;
  size_t next;
  union word *words;
};

/* The environment's actors that are of a class, or with NULL of any. Unless the bounds are wide,
 * only `few` of them. */
actor_set choose_outsiders(struct maker *maker, const struct rebeca_class *class, actor_set few);

/* After a failure, which the world notes, it is empty. */
struct menu menu_make(struct maker *maker, struct signature signature, struct pantry pantry);

/* False at the end, when it has been freed. */
bool menu_next(struct menu *menu);

#define FOR_EACH_ACTOR(slot, set) \
  for (rebec_slot slot = next_actor(set, 0); (slot) != 0; (slot) = next_actor(set, slot))

/* 0 if there is none after it. */
static inline rebec_slot next_actor(actor_set set, rebec_slot previous) {
  set = previous < MOST_SLOTS ? set >> (previous + 1) : 0;
  if (set == 0)
    return 0;
  return previous + 1 +
         (rebec_slot)((uint64_t)set ? __builtin_ctzll((uint64_t)set)
                                    : 64 + __builtin_ctzll((uint64_t)(set >> 64)));
}

#endif
