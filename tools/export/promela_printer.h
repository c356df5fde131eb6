/* What the parts of the translation to Promela share.
 *
 *   promela.c             declarations, processes and properties
 *   promela_statement.c   a procedure, as an inline
 *   promela_expression.c  an expression, and the condition under which it has a value
 *   promela_printer.c     strings, names and lines
 *
 * Strings last as long as the printer. After a refusal they mean nothing, but are never NULL. */
#ifndef TOOLS_EXPORT_PROMELA_PRINTER_H
#define TOOLS_EXPORT_PROMELA_PRINTER_H

#include "base/arena.h"
#include "tools/rebeca/system.h"

/* Spin's limits, with some room to spare. */
enum { MOST_PROCESSES = 250, MOST_ARGUMENTS = 60, DEEPEST_INLINE = 12, LONGEST_INLINE = 60000 };

/* The rebecs of one class. They are numbered in a row, and a rebec's number is its _pid. */
struct family {
  const struct rebeca_class *class;
  uint32_t first;
  uint32_t count;
};

struct printer {
  const struct model *model;
  struct system_options options;
  ARRAY(struct family) families;  /* none is empty */
  uint32_t numbers[LIMIT_REBECS]; /* by slot less 1 */
  uint32_t argument_count;        /* of the widest message */
  uint32_t spare_count;           /* of the widest array that is copied by way of `spare` */

  struct text *out; /* where lines go */
  int indentation;
  struct text inlines;
  const struct family *family; /* whose code this is; NULL for main and properties */
  struct span place;           /* of what is being translated */

  struct arena arena;
  struct table names;   /* by what they name */
  struct table taken;   /* the hashes of those */
  struct table heights; /* of the calls under each procedure; 0 while it is being translated */
  struct text *error;
  bool has_refused;
};

/* promela_printer.c */

/* Only the first is reported. `what` completes "Promela export does not take". */
void promela_refuse(struct printer *printer, struct span span, const char *what);
void promela_need_memory(struct printer *printer, bool has_it);

const char *promela_format(struct printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);
void promela_line(struct printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);

/* What follows the prefix in the name of `thing`: `wish`, made plain and unlike any other. */
const char *promela_name(struct printer *printer, const void *thing, const char *wish);

/* The narrowest of byte, short and int for a type's scalars, and its size. */
size_t promela_size(struct printer *printer, const struct type *type, struct span span);
const char *promela_type(size_t size);
const char *promela_declaration(struct printer *printer, const char *name, const struct type *type,
                                struct span span);

/* promela_expression.c */

const char *promela_rebec(struct printer *printer, const struct rebec *rebec);
const char *promela_local(struct printer *printer, const struct variable *variable);
const char *promela_field(struct printer *printer, const struct variable *variable);

/* Arrays are flat. These give one word of a value: `offset` is ignored for a scalar. */
const char *promela_word_at(struct printer *printer, const struct expression *expression,
                            const char *offset);
const char *promela_word(struct printer *printer, const struct expression *expression,
                         uint32_t offset);

/* Where the word of an item lies in the array that it is an item of. */
const char *promela_offset(struct printer *printer, const struct expression *item,
                           const char *offset);

/* That evaluating it is no run-time error. NULL if it never is one. */
const char *promela_guard(struct printer *printer, const struct expression *expression);

/* Takes NULL for either. */
const char *promela_both(struct printer *printer, const char *left, const char *right);

/* promela_statement.c */

/* Adds it to `inlines` after all that it calls, unless it is there. Gives its name. */
const char *promela_procedure(struct printer *printer, const struct family *family,
                              const struct procedure *procedure);

/* A word of a local. */
const char *promela_local_word(struct printer *printer, const struct variable *variable,
                               uint32_t offset);

/* `, argument[0], argument[1]` and so on. */
const char *promela_arguments(struct printer *printer);

#endif
