/* Opens the files of transition systems, and says what is wrong with them. */
#include "tools/cli/graph_file.h"

#include <string.h>
#include <unistd.h>

#include "tools/cli/misspelling.h"
#include "tools/interruption.h"
#include "tools/lts/fc2/fc2.h"
#include "tools/progress.h"
#include "tools/replace.h"

static char *given_internal;

struct poptOption dialect_options[] = {
    OPTION_VALUE("internal", &given_internal, "i|tau",
                 "the one name of the internal action in a graph; by default, both are"),
    POPT_TABLEEND,
};

bool dialect_choose(const struct command *command, struct aut_dialect *dialect) {
  *dialect = (struct aut_dialect){.internal = given_internal, .is_strict = given_internal != NULL};
  return !given_internal || strcmp(given_internal, "i") == 0 ||
         strcmp(given_internal, "tau") == 0 ||
         !refuse_choice(command, "--internal", given_internal);
}

vd_exit_status graph_file_read(const char *path, struct lts *lts, struct alphabet *alphabet,
                               struct aut_dialect *dialect, struct effort *effort) {
  *lts = (struct lts){0};
  const int descriptor = input_open(path);
  if (descriptor < 0)
    return VD_EXIT_BAD_INPUT;
  struct text error = {0};
  (void)progress_begin_counting("transitions", UINT64_MAX);
  const bool is_read = (names_fc2(path) ? fc2_read : aut_read)(
      (struct aut_input){descriptor, input_name(path), &error}, lts, alphabet, dialect, effort);
  progress_end();
  (void)close(descriptor);
  return is_read ? VD_EXIT_PASS : fail_or_give_up(effort, &error);
}

static bool has_visible(const struct lts *lts, const struct alphabet *alphabet, const char *name) {
  const label_id label = alphabet_find(alphabet, name, strlen(name));
  for (edge_index i = 0; label != NO_LABEL && i < lts_edge_count(lts); i++)
    if (lts->edges[i].label == label)
      return true;
  return false;
}

static void warn_of_visible(const char *name, const char *internal) {
  (void)complain("warning: the action `%s` is visible, so read this graph with --internal %s", name,
                 internal);
}

static vd_exit_status conclude_writing(struct effort *effort) {
  return effort_needs(effort, !was_interrupted(), CUT_TIME) ? VD_EXIT_PASS : VD_EXIT_INCONCLUSIVE;
}

vd_exit_status graph_print_aut(FILE *out, const struct lts *lts, const struct alphabet *alphabet,
                               struct aut_dialect dialect, struct effort *effort) {
  if (!dialect.internal)
    dialect.internal = has_visible(lts, alphabet, "i") ? "tau" : "i";
  const char *other = strcmp(dialect.internal, "i") == 0 ? "tau" : "i";
  if (has_visible(lts, alphabet, dialect.internal))
    return complain("the visible action `%s` would be read as the internal one; rename it",
                    dialect.internal);
  if (has_visible(lts, alphabet, other))
    warn_of_visible(other, dialect.internal);
  progress_make_way(out);
  return aut_write(out, lts, alphabet, dialect, effort) ? conclude_writing(effort)
                                                        : VD_EXIT_INCONCLUSIVE;
}

vd_exit_status graph_print_fc2(FILE *out, const struct lts *lts, const struct alphabet *alphabet,
                               struct effort *effort) {
  const bool has_i = has_visible(lts, alphabet, "i");
  const bool has_tau = has_visible(lts, alphabet, "tau");
  if (has_i && has_tau)
    return complain(
        "of the visible actions `i` and `tau`, one would be read as internal; rename it");
  if (has_i || has_tau)
    warn_of_visible(has_i ? "i" : "tau", has_i ? "tau" : "i");
  progress_make_way(out);
  fc2_write(out, lts, alphabet);
  return conclude_writing(effort);
}

vd_exit_status graph_file_write(const char *path, const struct lts *lts,
                                const struct alphabet *alphabet, struct aut_dialect dialect,
                                struct effort *effort) {
  if (!names_file(path))
    return graph_print_aut(stdout, lts, alphabet, dialect, effort);
  struct text error = {0};
  FILE *file = replacement_open(path, &error);
  if (!file)
    return complain_with(&error);
  const vd_exit_status status = names_fc2(path)
                                    ? graph_print_fc2(file, lts, alphabet, effort)
                                    : graph_print_aut(file, lts, alphabet, dialect, effort);
  return replacement_close(file, path, status == VD_EXIT_PASS, &error) ? status
                                                                       : complain_with(&error);
}
