/* Files that hold a transition system. A path's extension gives the format, which is .aut if it
 * names no other.
 *
 * VD_EXIT_BAD_INPUT comes after saying why. VD_EXIT_INCONCLUSIVE comes in silence, and the effort
 * has the reason. */
#ifndef TOOLS_CLI_GRAPH_FILE_H
#define TOOLS_CLI_GRAPH_FILE_H

#include "tools/cli/command.h"
#include "tools/cli/model_path.h"
#include "tools/lts/aut.h"

/* For work that has failed: either the effort is cut, or there is a diagnostic to pass on. */
static inline vd_exit_status fail_or_give_up(const struct effort *effort, struct text *error) {
  return effort->cut == CUT_NONE ? complain_with(error) : VD_EXIT_INCONCLUSIVE;
}

/* `--internal`, for OPTION_TABLE. */
extern struct poptOption dialect_options[];

/* False after saying what is wrong. */
bool dialect_choose(const struct command *command, struct aut_dialect *dialect);

/* "-" is standard input. The alphabet may have labels already. Either way, lts_free follows. */
vd_exit_status graph_file_read(const char *path, struct lts *lts, struct alphabet *alphabet,
                               struct aut_dialect *dialect, struct effort *effort);

/* Writes the file whole or not at all. NULL and "-" are standard output. */
vd_exit_status graph_file_write(const char *path, const struct lts *lts,
                                const struct alphabet *alphabet, struct aut_dialect dialect,
                                struct effort *effort);

/* It refuses to give a visible action the internal one's name, and warns if it has the other. */
vd_exit_status graph_print_aut(FILE *out, const struct lts *lts, const struct alphabet *alphabet,
                               struct aut_dialect dialect, struct effort *effort);
vd_exit_status graph_print_fc2(FILE *out, const struct lts *lts, const struct alphabet *alphabet,
                               struct effort *effort);

#endif
