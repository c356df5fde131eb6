/* What every stage of loading a unit shares: memory, names and the way out on an error.
 *
 *   unit.c        follows imports, and runs the stages
 *   file.c        reads one file
 *   parse/        text to tokens, and those to the trees of syntax.h
 *   typing/       those to a schema, and to the typed trees of ir.h; typing.h lists its parts
 *   suggest.c     a wrong name to the one that was meant
 *   specialise.c  readies the typed trees to be run
 *
 * The first error ends the load with a longjmp. All that a stage allocates is in the arena, so no
 * stage checks for errors or cleans up. */
#ifndef MONITOR_LANG_COMPILER_H
#define MONITOR_LANG_COMPILER_H

#include <setjmp.h>
#include <string.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/table.h"
#include "monitor/lang/bounds.h"
#include "monitor/lang/unit.h"

/* The declarations that have a member of some name. What the files declare hides what only the
 * program does, so that a spec means the same with and without a program. */
struct owners {
  struct declaration *first;
  struct declaration *second; /* any other, which makes the bare name ambiguous */
};

/* A distinct word, and all that it names. */
struct symbol {
  const char *text;
  struct symbol *next; /* with the same hash */
  struct declaration *declaration;
  struct owners enums;               /* that have it as an enumerator */
  struct owners protocols;           /* that have it as a message */
  const struct message *event;       /* of a log */
  struct scoped *scoped;             /* the innermost in scope */
  const struct state *state;         /* in the spec being checked */
  struct declaration *spec_function; /* likewise */
  bool names_spec;                   /* or a network, an abstraction or a property */
  const struct spec *spec;           /* once it is checked, as for the next */
  struct network *network;
  const struct typing *typing; /* that checked the spec, for a map to go on with */
  const struct property *property;
  uint64_t group; /* the last in which it was claimed */
};

/* One use of a word. */
struct name {
  struct symbol *symbol;
  struct span span;
};

/* Rebeca has Java's literals and operators. */
enum dialect { DIALECT_VD, DIALECT_JAVA };

/* What one file or several declare, as it was parsed. */
struct contents {
  ARRAY(struct declaration *) declarations;
  ARRAY(const struct event_syntax *) events;
  ARRAY(const struct spec_syntax *) specs;
  ARRAY(const struct map_syntax *) maps;
  ARRAY(const struct network_syntax *) networks;
  ARRAY(const struct property_syntax *) properties;
};

struct compiler {
  enum dialect dialect;
  struct arena arena; /* becomes the unit's */
  size_t allocated;
  struct table symbols; /* by hash */
  struct text scratch;
  struct text *error;
  jmp_buf escape;
  const char *path; /* of the file that was asked for */
  unsigned nesting;
  unsigned deepest; /* the most that `nesting` has been in the function being checked */
  uint64_t called_operations;
  struct scoped *innermost; /* the last name that came into scope */
  uint64_t group;
  const struct schema *program; /* or NULL */
  bool has_compute;             /* see uninterpreted.h */
  struct contents contents;     /* of the files so far, each after those that it imports */
  enum clock_kind clock;
  vd_duration time_scale;           /* that all the events' `time` fields share, or 0 */
  ARRAY(const struct type *) types; /* enums and records, as each is completed */
};

typedef void compiler_stages(struct compiler *compiler, void *product);

/* Has the stages fill in a zeroed product of `size` bytes, which takes over the arena. NULL after
 * an error. Either way, the compiler is spent. */
void *vd__compile(struct compiler *compiler, size_t size, compiler_stages *stages);

/* Takes NULL too. */
void vd__product_free(void *product);

/* Ends the load with a diagnostic. A span with no source blames the file that was asked for. */
_Noreturn void vd__reject(struct compiler *compiler, struct span span, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void vd__reject_out_of_memory(struct compiler *compiler);

/* Zeroed, and never NULL. */
void *vd__compiler_allocate(struct compiler *compiler, size_t size);
void *vd__compiler_copy(struct compiler *compiler, const void *original, size_t size);
void *vd__compiler_grow(struct compiler *compiler, const void *items, size_t *capacity,
                        size_t item_size);

#define NEW_ARRAY(compiler, type, count) \
  ((type *)vd__compiler_allocate(compiler, sizeof(type) * (count)))

/* A copy in the arena of a struct with the given initialisers. */
#define NEW(compiler, type, ...) \
  ((type *)vd__compiler_copy(compiler, &(type){__VA_ARGS__}, sizeof(type)))

/* Appends to an ARRAY that lives in the arena. Computing the item may append too. */
#define APPEND(compiler, array, ...)                                                   \
  do {                                                                                 \
    __typeof__(*(array)->items) item_ = (__VA_ARGS__);                                 \
    if ((array)->count == (array)->capacity)                                           \
      (array)->items = vd__compiler_grow(compiler, (array)->items, &(array)->capacity, \
                                         sizeof(__typeof__(item_)));                   \
    (array)->items[(array)->count++] = item_;                                          \
  } while (0)

/* Moves the contents of `compiler->scratch` to the arena. */
char *vd__keep_scratch(struct compiler *compiler);

struct symbol *vd__intern(struct compiler *compiler, const char *bytes, size_t length);

static inline struct symbol *symbol_for(struct compiler *compiler, const char *word) {
  return vd__intern(compiler, word, strlen(word));
}

/* Whether the word is `true`, `false`, `null`, `self` or `_`, which nothing can be named. */
bool vd__is_builtin_value(const struct symbol *symbol);

static inline bool is_named(struct name name, const char *word) {
  return name.symbol && strcmp(name.symbol->text, word) == 0;
}

/* Brackets each recursive step, to bound the stack. */
void vd__descend(struct compiler *compiler, struct span span);

static inline void ascend(struct compiler *compiler) {
  compiler->nesting--;
}

/* Starts a group of names that must differ, such as the fields of a record. Groups do not nest. */
static inline void begin_group(struct compiler *compiler) {
  compiler->group++;
}

/* Adds a name to the group. `what` is a noun for the error. */
void vd__claim(struct compiler *compiler, struct name name, const char *what);

static inline struct span span_through(struct span first, struct span last) {
  first.length = last.offset + last.length - first.offset;
  return first;
}

#endif
