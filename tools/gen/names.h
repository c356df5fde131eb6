/* The C names of declarations, types and fields. A field yields to whatever else has its name. A
 * name at file scope is one that programs must predict, so a clash there is an error. */
#ifndef TOOLS_GEN_NAMES_H
#define TOOLS_GEN_NAMES_H

#include "tools/gen/generator.h"
#include "tools/gen/reserved.h"

/* Claims and returns `prefix`_`suffix`, or `prefix` alone for a NULL suffix, as a name at file
 * scope for the declaration at `span`. If it is reserved or taken, fails the run. */
const char *declare(struct generator *gen, struct span span, const char *prefix,
                    const char *suffix);

/* Claims `name` for an optional declaration, unless it is reserved or taken. */
bool declare_if_free(struct generator *gen, struct span span, const char *name);

/* Whether declare_if_free gave `name` to the declaration at `span`. */
bool is_optional_for(struct generator *gen, struct span span, const char *name);

/* Claims a name in Vedette's own space that many declarations may need. True the first time. Fails
 * the run if the name already stands for another `meaning`. */
bool declare_shared(struct generator *gen, struct span span, const char *name, const char *meaning);

void forget_declared(struct generator *gen);

/* What follows the declarator of `name`, a table or a function of `protocol`. In the library's file
 * it puts `prefix` before the symbol, so that no name of a program can clash with it. */
const char *symbol_label(struct generator *gen, const struct protocol *protocol, const char *prefix,
                         const char *name);

/* The prefix of a message's types: `Account_withdraw`. */
const char *message_prefix(struct generator *gen, const struct protocol *protocol,
                           const struct message *message);

/* A type as C spells it, such as `const char *`, and as one word, such as `list_string`. */
const char *c_type(struct generator *gen, const struct type *type);
const char *type_word(struct generator *gen, const struct type *type);

/* `declarator` with a type before it: `const char *name`. */
const char *c_declaration(struct generator *gen, const struct type *type, const char *declarator);

/* A distinct name for each field, which is its own wherever `place` allows. */
const char *const *field_names(struct generator *gen, const struct fields *fields,
                               enum place place);

/* `word`, changed if need be to name a parameter that stands beside `fields`. */
const char *spare_parameter(struct generator *gen, const struct fields *fields, const char *word);

/* Fields as a function takes them. */
struct parameters {
  const char *declared; /* `, int64_t x, int64_t y`, to follow another parameter */
  const char *values;   /* `x, y` */
};

#define NO_PARAMETERS ((struct parameters){"", ""})

struct parameters as_parameters(struct generator *gen, const struct fields *fields);
struct parameters join_parameters(struct generator *gen, struct parameters first,
                                  struct parameters second, struct parameters third);

#endif
