/* Replaces files in one step: each is written under a temporary name, and then renamed. */
#include "tools/replace.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/random.h"
#include "tools/interruption.h"

bool fail_to_write(struct text *error, const char *path, const char *reason) {
  vd__text_add(error, "vedette: cannot write ");
  vd__text_escape(error, path, strlen(path));
  vd__text_printf(error, ": %s\n", reason);
  return false;
}

/* An empty one is not in use. */
static char drafts[MOST_DRAFTS][PATH_MAX + sizeof "/.vedette-FFFFFFFFFFFFFFFF"];

static void discard_all(void) {
  for (size_t serial = 0; serial < MOST_DRAFTS; serial++)
    draft_discard(serial);
}

/* Beside the file, since a rename cannot cross file systems. In a container, a process often has
 * the number of one that left a draft behind. */
const char *draft_begin(const char *path, size_t serial) {
  assert(serial < MOST_DRAFTS);
  tidy_before_dying(discard_all);
  snprintf(drafts[serial], sizeof drafts[serial], "%.*s.vedette-%" PRIx64,
           (int)(basename(path) - path), path,
           mix(mix(serial, (uint64_t)getpid()), (uint64_t)wall_time()));
  return drafts[serial];
}

/* What takes the place of a private file is private from its first byte. */
static FILE *draft_open(const char *path, size_t serial, struct text *error) {
  struct stat old;
  const mode_t mode = stat(path, &old) == 0 ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
  const int descriptor = open(draft_begin(path, serial), O_WRONLY | O_CREAT | O_EXCL, mode);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!file)
    fail_to_write(error, path, strerror(errno));
  if (!file && descriptor >= 0) {
    close(descriptor);
    draft_discard(serial);
  }
  return file;
}

static bool draft_close(FILE *file, const char *path, size_t serial, struct text *error) {
  const bool was_sound = !ferror(file);
  if (fclose(file) == 0 && was_sound)
    return true;
  fail_to_write(error, path, strerror(errno));
  draft_discard(serial);
  return false;
}

bool draft_write(const char *path, size_t serial, const struct text *contents, struct text *error) {
  if (contents->failed)
    return fail_to_write(error, path, strerror(ENOMEM));
  FILE *file = draft_open(path, serial, error);
  if (file)
    fwrite(vd__text_string(contents), 1, contents->length, file);
  return file && draft_close(file, path, serial, error);
}

static bool finish(bool is_in_place, const char *path, size_t serial, struct text *error) {
  if (!is_in_place)
    fail_to_write(error, path, strerror(errno));
  draft_discard(serial);
  return is_in_place;
}

bool draft_commit(const char *path, size_t serial, struct text *error) {
  return finish(rename(drafts[serial], path) == 0, path, serial, error);
}

/* Some file systems have only links for this. */
bool draft_commit_as_new(const char *path, size_t serial, struct text *error) {
  return finish(renameat2(AT_FDCWD, drafts[serial], AT_FDCWD, path, RENAME_NOREPLACE) == 0 ||
                    (errno == EINVAL && link(drafts[serial], path) == 0),
                path, serial, error);
}

void draft_discard(size_t serial) {
  if (*drafts[serial])
    unlink(drafts[serial]);
  *drafts[serial] = '\0';
}

static bool is_replaceable(const char *path, struct text *error) {
  struct stat status;
  return lstat(path, &status) != 0 || S_ISREG(status.st_mode) ||
         fail_to_write(error, path, "it exists, and is not a regular file");
}

static bool draft_over_regular_file(const char *path, const struct text *contents,
                                    struct text *error) {
  return is_replaceable(path, error) && draft_write(path, 0, contents, error);
}

bool can_replace_file(const char *path, struct text *error) {
  if (!draft_over_regular_file(path, &(struct text){0}, error))
    return false;
  draft_discard(0);
  return true;
}

bool replace_file(const char *path, const struct text *contents, struct text *error) {
  return draft_over_regular_file(path, contents, error) && draft_commit(path, 0, error);
}

FILE *replacement_open(const char *path, struct text *error) {
  return is_replaceable(path, error) ? draft_open(path, 0, error) : NULL;
}

bool replacement_close(FILE *file, const char *path, bool is_wanted, struct text *error) {
  if (!draft_close(file, path, 0, error))
    return false;
  if (!is_wanted)
    draft_discard(0);
  return !is_wanted || draft_commit(path, 0, error);
}

bool make_directories(const char *directory, mode_t mode, struct text *error) {
  char *path = strdup(directory);
  if (!path)
    return fail_to_write(error, directory, strerror(ENOMEM));
  bool made = true;
  for (char *end = path; made && *end;) {
    end = strchrnul(end + 1, '/');
    const char separator = *end;
    *end = '\0';
    made = mkdir(path, mode) == 0 || errno == EEXIST || fail_to_write(error, path, strerror(errno));
    *end = separator;
  }
  free(path);
  return made;
}
