/* Which declarations a piece of text may use. A unit has one set of names, but each file must stand
 * with only its own imports, as it does when it is loaded alone or turned into C. */
#ifndef MONITOR_LANG_TYPING_REACH_H
#define MONITOR_LANG_TYPING_REACH_H

#include "monitor/lang/parse/syntax.h"

/* Every source of a unit is the `source` of one of these. */
struct reach {
  struct source source;
  size_t file;                         /* its number, below LIMIT_FILES */
  uint64_t imported[LIMIT_FILES / 64]; /* a bit for each file that it imports at any depth */
};

/* Records an import, whose own imports are all recorded. */
void vd__extend_reach(struct reach *importer, const struct reach *imported);

/* Rejects the use of a declaration that is not imported, or that the program lacks. */
void vd__check_reach(struct compiler *compiler, const struct declaration *declaration,
                     struct span use);

/* The same for a name that only the files can declare. */
void vd__check_imported(struct compiler *compiler, const char *name, struct span declared,
                        struct span use);

#endif
