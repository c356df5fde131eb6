/* The text of a .vd or Rebeca file, as the lexer wants it. `import` is where the file was asked
 * for, and has no source for `compiler->path`. */
#ifndef MONITOR_LANG_FILE_H
#define MONITOR_LANG_FILE_H

#include "monitor/lang/compiler.h"

_Noreturn void vd__reject_file(struct compiler *compiler, struct span import, const char *path,
                               const char *cause);

/* A copy without a byte order mark, and with plain newlines. */
struct source vd__make_source(struct compiler *compiler, struct span import, const char *path,
                              const char *bytes, size_t length);

/* The same for the contents of a file. */
struct source vd__read_source(struct compiler *compiler, struct span import, const char *path);

#endif
