/* Writes generated files: each under a temporary name, and then all into place. */
#include "tools/gen/output.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(struct text *error, const char *path, const char *reason) {
  vd__text_add(error, "vedette: cannot write ");
  vd__text_escape(error, path, strlen(path));
  vd__text_printf(error, ": %s\n", reason);
  return false;
}

static bool is_marked(const char *path, const char *marker) {
  FILE *file = fopen(path, "r");
  if (!file)
    return false;
  char line[4 * PATH_MAX];
  const bool found = fgets(line, sizeof line, file) && strstr(line, marker);
  fclose(file);
  return found;
}

static bool may_write(const struct output_file *output, struct text *error) {
  const char *path = vd__text_string(&output->path);
  if (output->path.failed || output->contents.failed || output->marker.failed)
    return fail(error, path, strerror(ENOMEM));
  struct stat status;
  if (lstat(path, &status) < 0)
    return errno == ENOENT || fail(error, path, strerror(errno));
  if (S_ISREG(status.st_mode) && is_marked(path, vd__text_string(&output->marker)))
    return true;
  return fail(error, path, "it exists, and vedette gen did not write it");
}

static bool make_directories(const char *directory, struct text *error) {
  char *path = strdup(directory);
  bool made = path || fail(error, directory, strerror(ENOMEM));
  for (char *end = path; made && *end;) {
    end = strchrnul(end + 1, '/');
    const char separator = *end;
    *end = '\0';
    made = mkdir(path, 0777) == 0 || errno == EEXIST || fail(error, path, strerror(errno));
    *end = separator;
  }
  free(path);
  return made;
}

/* Beside the output, since a rename cannot cross file systems. */
struct draft {
  char path[PATH_MAX + sizeof "/.vedette-18446744073709551615-2147483647"];
};

static struct draft draft_of(const struct output_file *outputs, size_t index) {
  const char *path = vd__text_string(&outputs[index].path);
  struct draft draft;
  snprintf(draft.path, sizeof draft.path, "%.*s.vedette-%zu-%d", (int)(basename(path) - path), path,
           index, getpid());
  return draft;
}

static bool write_draft(const char *draft, const struct output_file *output, struct text *error) {
  FILE *file = fopen(draft, "wx");
  if (file) {
    const bool written = fputs(vd__text_string(&output->contents), file) != EOF;
    if (fclose(file) == 0 && written)
      return true;
  }
  fail(error, vd__text_string(&output->path), strerror(errno));
  if (file)
    unlink(draft);
  return false;
}

static bool replace_all(const struct output_file *outputs, size_t count, struct text *error) {
  size_t drafted = 0;
  while (drafted < count && write_draft(draft_of(outputs, drafted).path, &outputs[drafted], error))
    drafted++;
  bool succeeded = drafted == count;
  for (size_t i = 0; i < drafted; i++) {
    const struct draft draft = draft_of(outputs, i);
    const char *path = vd__text_string(&outputs[i].path);
    succeeded = succeeded && (rename(draft.path, path) == 0 || fail(error, path, strerror(errno)));
    if (!succeeded)
      unlink(draft.path);
  }
  return succeeded;
}

bool write_outputs(const char *directory, const struct output_file *outputs, size_t count,
                   struct text *error) {
  for (size_t i = 0; i < count; i++) {
    if (!may_write(&outputs[i], error))
      return false;
  }
  return make_directories(directory, error) && replace_all(outputs, count, error);
}

bool write_report(const char *path, const struct text *contents, struct text *error) {
  struct stat status;
  if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return fail(error, path, "it exists, and is not a regular file");
  struct output_file output = {.contents = *contents};
  vd__text_add(&output.path, path);
  const bool succeeded = output.path.failed || contents->failed
                             ? fail(error, path, strerror(ENOMEM))
                             : replace_all(&output, 1, error);
  vd__text_free(&output.path);
  return succeeded;
}

void free_output(struct output_file *output) {
  vd__text_free(&output->path);
  vd__text_free(&output->contents);
  vd__text_free(&output->marker);
}
