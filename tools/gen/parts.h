/* The steps that generate.c takes, under the names of the files that define them. */
#ifndef TOOLS_GEN_PARTS_H
#define TOOLS_GEN_PARTS_H

#include "tools/gen/route.h"

/* types.c */

/* The references, enums and records that `source` declares. */
void write_types(struct generator *gen, const struct source *source);

/* A struct whose name is already claimed. `place_in_c` says which words its members avoid in C. */
void write_struct(struct generator *gen, struct span span, const char *name,
                  const struct fields *fields, enum place place_in_c);

/* A struct that programs use, and one that only generated code does. Both write the list types
 * that they need first, and nothing if there are no fields. */
void write_public_struct(struct generator *gen, struct span span, const char *prefix,
                         const char *suffix, const struct fields *fields);
void write_private_struct(struct generator *gen, struct span span, const char *prefix,
                          const char *suffix, const struct fields *fields);

/* stubs.c */

/* The functions that spawn, name and send to an actor, or send through an interface. The stubs of
 * its interfaces come first. */
void write_stubs(struct generator *gen, const struct protocol *protocol);

void write_heading(struct generator *gen, const struct protocol *protocol);

/* optional.c */

/* The functions for timers, lookup and unit tests. They yield their names to all else, so they come
 * after the rest of every file. Those of an actor's interfaces come first. */
void write_optional_stubs(struct generator *gen, const struct protocol *protocol);

/* sites.c */

/* Puts by the macro that gives each call of a stub a site, and writes all that have been put by. */
void keep_site(struct generator *gen, const struct stub *stub);
void write_kept_sites(struct generator *gen);

/* The sites of the unit's receives and constraints, and what makes all sites known. */
void write_site_registration(struct generator *gen);

/* class.c */

/* The prototypes of what a program supplies for an actor, and what VD_CLASS makes a class from. */
void write_class(struct generator *gen, const struct protocol *actor);

/* Whether the code being written may implement `actor`. Only the library implements a builtin. */
static inline bool may_implement(const struct generator *gen, const struct protocol *actor) {
  return !actor->is_interface && (!actor->is_builtin || gen->is_for_library);
}

bool has_constraints(const struct protocol *protocol);

/* tables.c */

/* Whether memcpy is all that it takes to send a value. */
bool is_plain(const struct type *type);

/* The vd_protocol and vd_messages that the header declares for `protocol`. `module` names the
 * vd_module of its file. */
void write_tables(struct generator *gen, const struct protocol *protocol, const char *module,
                  bool is_weak);

#endif
