/* What running code needs from its surroundings, and tells them. */
#ifndef MONITOR_LANG_MACHINE_WITNESS_H
#define MONITOR_LANG_MACHINE_WITNESS_H

#include "monitor/event.h"
#include "monitor/failure.h"

/* What the instances of one spec have done, so that one which checked nothing stands out. */
struct tally {
  uint64_t instances; /* with `each`, one for each time that a handler ran for a key not in use */
  uint64_t events;    /* that some pattern of the spec is about */
  uint64_t violations;
  uint64_t doubts;   /* findings that are inconclusive */
  bool had_deadline; /* an obligation with `within` was opened */
  uint64_t runs[];   /* of each of automaton->handlers */
};

/* For one call on an instance. Its owner embeds it. */
struct witness {
  struct namer *namer;
  void (*fail)(struct witness *witness, const struct failure *failure);

  /* Takes a failure that has no words yet, if it needs none. Otherwise `fail` follows. */
  bool (*fold)(struct witness *witness, enum failure_kind kind, struct span span);

  /* Decides `fresh` for a name in the current event: NULL if it is, or else the reason why not, to
   * follow the name in a sentence, such as "was exposed before". */
  const char *(*why_stale)(struct witness *witness, vd_ref name);

  /* Says that the instance must be advanced by `due`, which is sooner than it was. */
  void (*expect_advance)(struct witness *witness, instant due);

  struct tally *tally;       /* of the instance's spec */
  instant now;               /* of the event; UNTIMED if only the next advance will tell */
  const struct slice *slice; /* for `fail`: that of the key at fault, if the spec has `each` */
};

#endif
