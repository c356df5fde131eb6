/* Gives meaning to the declarations of all the files, which are in
 * `compiler->contents.declarations`. */
#ifndef MONITOR_LANG_TYPING_DECLARE_H
#define MONITOR_LANG_TYPING_DECLARE_H

#include "monitor/lang/typing/resolve.h"

/* Builds a schema from them. */
const struct schema *vd__declare(struct compiler *compiler);

/* Or checks that they agree with `compiler->program`, and makes them stand for its own. */
void vd__fit(struct compiler *compiler);

/* What diagnostics call `compiler->program`. */
const char *vd__program_noun(const struct compiler *compiler);

/* Gives the unit the events that the files declare, once the types are known. */
void vd__declare_events(struct compiler *compiler, struct unit *unit);

/* Makes a declaration's name stand for it, and records whose its enumerators are. */
void vd__enter_declaration(struct compiler *compiler, struct declaration *declaration);

void vd__add_owner(struct owners *owners, struct declaration *owner);

/* Rejects a message, probe or interface that is named twice in an actor or an interface. */
void vd__check_members_differ(struct compiler *compiler, const struct declaration *protocol);

/* Rejects `written` unless it has the signature of `wanted`, which is declared in `where`. */
void vd__match_signature(struct compiler *compiler, const struct message *written,
                         const struct message *wanted, const char *where);

#endif
