/* Writes generated files, all or none, and never over a file from elsewhere. */
#include "tools/gen/output.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/replace.h"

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
    return fail_to_write(error, path, strerror(ENOMEM));
  struct stat status;
  if (lstat(path, &status) < 0)
    return errno == ENOENT || fail_to_write(error, path, strerror(errno));
  if (S_ISREG(status.st_mode) && is_marked(path, vd__text_string(&output->marker)))
    return true;
  return fail_to_write(error, path, "it exists, and vedette gen did not write it");
}

static bool replace_all(const struct output_file *outputs, size_t count, struct text *error) {
  size_t drafted = 0;
  while (drafted < count && draft_write(vd__text_string(&outputs[drafted].path), drafted,
                                        &outputs[drafted].contents, error))
    drafted++;
  bool succeeded = drafted == count;
  for (size_t i = 0; i < drafted; i++) {
    const char *path = vd__text_string(&outputs[i].path);
    if (succeeded)
      succeeded = draft_commit(path, i, error);
    else
      draft_discard(i);
  }
  return succeeded;
}

bool write_outputs(const char *directory, const struct output_file *outputs, size_t count,
                   struct text *error) {
  for (size_t i = 0; i < count; i++) {
    if (!may_write(&outputs[i], error))
      return false;
  }
  return make_directories(directory, ACCESSPERMS, error) && replace_all(outputs, count, error);
}

void free_output(struct output_file *output) {
  vd__text_free(&output->path);
  vd__text_free(&output->contents);
  vd__text_free(&output->marker);
}
