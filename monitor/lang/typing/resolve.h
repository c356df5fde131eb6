/* Turns the syntax of types into types. A declaration is resolved when it is first needed, so the
 * order of declarations does not matter. */
#ifndef MONITOR_LANG_TYPING_RESOLVE_H
#define MONITOR_LANG_TYPING_RESOLVE_H

#include "monitor/lang/suggest.h"
#include "monitor/lang/typing/reach.h"
#include "monitor/lang/typing/types.h"

enum type_use {
  USE_IN_PAYLOAD, /* it needs a C layout */
  USE_IN_EVENT,   /* the same, for a whole field of an `event`, which may be a `time` */
  USE_IN_SPEC,
};

const struct type *vd__resolve_type(struct compiler *compiler, const struct type_syntax *syntax,
                                    enum type_use use);

/* A record with no name. `span` is blamed if it is too large. */
struct type *vd__resolve_fields(struct compiler *compiler, struct span span,
                                const field_syntax_array *syntax, enum type_use use);

/* All but its `protocol` and `id`. */
struct message vd__resolve_message(struct compiler *compiler, const struct message_syntax *syntax);

/* The type that a declaration other than a const or a function gives its name to. */
const struct type *vd__declared_type(struct compiler *compiler, struct declaration *declaration);

/* The actor or interface of that name. */
const struct protocol *vd__resolve_protocol(struct compiler *compiler, struct name name);

/* Whether the word names a type or a kind of type without being declared. */
bool vd__is_type_keyword(const char *word);

/* "an enum", "a record" and so on. */
const char *vd__describe_declaration(enum declaration_kind kind);

#endif
