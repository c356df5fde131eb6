/* Hierarchical names. An actor stores only its own step of the path, so depth costs nothing until
 * a path is asked for. */
#ifndef RUNTIME_ACTOR_NAMES_H
#define RUNTIME_ACTOR_NAMES_H

#include "runtime/runtime.h"

enum { LONGEST_NAME = 255 };

struct actor_name {
  struct actor_name *previous;
  struct actor_name *next; /* an older one with the same hash, in the same family */
  const struct actor *owner;
  uint64_t hash;
  char text[];
};

/* Checks `text` and makes a name of it, which free() takes. */
int vd__name_create(const char *text, struct actor_name **created);

/* With the parent's gate held. A child that has been asked to stop no longer holds its name. */
int vd__name_claim(struct family *family, struct actor_name *name, const struct actor *owner);
void vd__name_release(struct family *family, const struct actor_name *name);

/* Appends the path of a spawned actor, ready for a terminal. Of a deep one it gives the end. */
void vd__path_print(vd_ctx *cx, struct text *out, vd_ref ref);

#endif
