/* What the scenes share. */
#ifndef TESTS_EXPLORE_SCENES_H
#define TESTS_EXPLORE_SCENES_H

#include "scenes.vd.h"
#include "tests/stress/stress.h"

#define MUST(status) CHECK((status) == 0)

#define SCENE(name) \
  { #name, name }

struct scene {
  const char *name;
  int64_t (*play)(vd_ctx *cx);
};

/* Each ends with one that has no name. */
extern const struct scene outcomes[];
extern const struct scene mishaps[];

extern int64_t number; /* the program's second argument */

static const Sink_ref nobody;

struct Tally {
  int64_t digits;
};

Sink_ref new_tally(vd_ctx *cx);
Sender_ref new_sender(vd_ctx *cx);

/* Gives a new sender, which sends the digit to each sink that is not nobody, and stops. */
vd_ref pass(vd_ctx *cx, int64_t value, Sink_ref first, Sink_ref second);

int64_t total_of(vd_ctx *cx, Sink_ref sink);

#endif
