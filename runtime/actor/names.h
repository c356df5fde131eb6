/* Hierarchical names. An actor stores only its own step of the path, so depth costs nothing until
 * a path is asked for. */
#ifndef RUNTIME_ACTOR_NAMES_H
#define RUNTIME_ACTOR_NAMES_H

#include "base/text.h"
#include "runtime/runtime.h"

enum { LONGEST_NAME = 255 };

struct actor_name {
  struct actor_name *previous;
  struct actor_name *next; /* an older one with the same hash, in the same table */
  struct link published;   /* among its owner's, if the table is the registry */
  struct actor *owner;
  uint64_t hash;
  char text[];
};

/* Whether a child may be given that name. */
bool vd__name_is_valid(const char *text);

/* A name that free() takes, or NULL. */
struct actor_name *vd__name_create(const char *text);

/* A table leads from a hash to a chain of names. An actor that has been asked to stop no longer
 * holds those that it has there. */

/* The name if it is held, and otherwise NULL. */
struct actor_name *vd__name_find(const struct table *names, const char *text);

int vd__name_claim(struct table *names, struct actor_name *name, struct actor *owner);
void vd__name_release(struct table *names, const struct actor_name *name);

/* As vd_path, with no cue. */
int vd__path(vd_ctx *cx, vd_ref actor, char *buffer, size_t size);

/* Appends the path of a spawned actor, ready for a terminal. Of a deep one it gives the end. */
void vd__path_print(const struct runtime *runtime, struct text *out, vd_ref ref);

#endif
