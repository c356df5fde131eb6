/* The state of one run of the generator, and the writing of lines of C. */
#ifndef TOOLS_GEN_GENERATOR_H
#define TOOLS_GEN_GENERATOR_H

#include "base/arena.h"
#include "monitor/lang/unit.h"

enum { COLUMN_LIMIT = 100 };

struct generator {
  const struct schema *schema;
  const struct source *library; /* of the library's file, or NULL if the unit lacks it */
  bool is_for_library;
  struct text *out;
  struct text sites; /* what keep_site has put by */
  struct text *error;
  bool failed;
  struct arena arena;
  void *globals;      /* a tsearch tree of the names declared so far */
  size_t table_count; /* numbers the tables that have no name of their own */
};

/* Passes a pointer through. If it is NULL, ends the command, which has written no file yet. */
void *gen_allocated(void *pointer);

/* Zeroed memory, a formatted string, and the contents of `text`, which is freed. All three last as
 * long as the generator. */
void *gen_allocate(struct generator *gen, size_t count, size_t size);
const char *gen_format(struct generator *gen, const char *format, ...) PRINTF_LIKE(2, 3);
const char *gen_keep(struct generator *gen, struct text *text);

/* Fails the run with a diagnostic at `span`, and a `note` at `other` unless that is NULL. Only the
 * first failure is reported, since one bad name spoils every name that is made from it. */
void gen_fail(struct generator *gen, struct span span, const char *message,
              const struct span *other, const char *note);

/* Appends code, and breaks lines that are too long after a comma. No string literal in it may
 * contain a comma. */
void gen_write(struct generator *gen, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends any bytes as a string literal. */
void gen_write_literal(struct generator *gen, const char *bytes, size_t length);

#endif
