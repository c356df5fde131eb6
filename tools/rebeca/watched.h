/* A model with specs that watch it, as a state space.
 *
 * The first part of a state numbers the standing of the checker, and the rest are the system's.
 * Each spec is a check. It fails in a state if it does in one of the steps from there, or has an
 * open obligation after one that leaves every queue empty. Only one thread may explore it. */
#ifndef TOOLS_REBECA_WATCHED_H
#define TOOLS_REBECA_WATCHED_H

#include "tools/rebeca/expander.h"
#include "tools/rebeca/watch.h"

enum { STANDING_PART, FIRST_SYSTEM_PART };

struct watched_system {
  struct space space;
  struct system *system;
  struct watch watch;

  struct text encoding;               /* of the standing in hand */
  struct interner pieces;             /* of those of all, each with the number of the one before */
  struct table numbers;               /* from the last piece of a standing to its number */
  ARRAY(struct standing *) standings; /* by number; the first is before the start */
  struct precedent *precedents;       /* the latest for each hash */
  part_value present; /* where the checker still stands, which spares a restore; or 0 */

  /* For each of those, which specs have open obligations; for the first, which have failed. */
  ARRAY(bool) debts;
};

/* False if memory ran out. Either way, watched_close follows. */
bool watched_open(struct watched_system *watched, struct system *system,
                  const struct model_specs *specs);
void watched_close(struct watched_system *watched);

static inline bool watched_owes(const struct watched_system *watched, part_value standing,
                                size_t spec) {
  return watched->debts.items[standing * watched->space.check_count + spec];
}

/* For a walker of its graph, and a path to where `spec` fails. Tells all but the mishap. False if
 * memory ran out. Either way, tale_free follows. */
bool watched_tell(struct tale *tale, struct walker *walker, const struct path *path, size_t spec);

#endif
