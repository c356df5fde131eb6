/* Replaces files in one step: each is written under a temporary name, and then renamed. */
#include "tools/replace.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool fail_to_write(struct text *error, const char *path, const char *reason) {
  vd__text_add(error, "vedette: cannot write ");
  vd__text_escape(error, path, strlen(path));
  vd__text_printf(error, ": %s\n", reason);
  return false;
}

/* Beside the file, since a rename cannot cross file systems. */
struct draft {
  char path[PATH_MAX + sizeof "/.vedette-18446744073709551615-2147483647"];
};

static struct draft draft_of(const char *path, size_t serial) {
  struct draft draft;
  snprintf(draft.path, sizeof draft.path, "%.*s.vedette-%zu-%d", (int)(basename(path) - path), path,
           serial, getpid());
  return draft;
}

bool draft_write(const char *path, size_t serial, const struct text *contents, struct text *error) {
  if (contents->failed)
    return fail_to_write(error, path, strerror(ENOMEM));
  FILE *file = fopen(draft_of(path, serial).path, "wx");
  if (file) {
    const bool written =
        fwrite(vd__text_string(contents), 1, contents->length, file) == contents->length;
    if (fclose(file) == 0 && written)
      return true;
  }
  fail_to_write(error, path, strerror(errno));
  if (file)
    draft_discard(path, serial);
  return false;
}

bool draft_commit(const char *path, size_t serial, struct text *error) {
  if (rename(draft_of(path, serial).path, path) == 0)
    return true;
  fail_to_write(error, path, strerror(errno));
  draft_discard(path, serial);
  return false;
}

void draft_discard(const char *path, size_t serial) {
  unlink(draft_of(path, serial).path);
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
  draft_discard(path, 0);
  return true;
}

bool replace_file(const char *path, const struct text *contents, struct text *error) {
  return draft_over_regular_file(path, contents, error) && draft_commit(path, 0, error);
}

static struct draft open_draft;

static void discard_and_die(int number) {
  unlink(open_draft.path);
  raise(number);
}

/* The draft may be large, and is hidden. A signal that is being ignored stays so. */
static void discard_if_interrupted(const char *path) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
  const struct sigaction discard = {.sa_handler = discard_and_die, .sa_flags = (int)SA_RESETHAND};
  open_draft = draft_of(path, 0);
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    struct sigaction old;
    if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
      sigaction(numbers[i], &discard, NULL);
  }
}

FILE *replacement_open(const char *path, struct text *error) {
  if (!is_replaceable(path, error))
    return NULL;
  discard_if_interrupted(path);
  FILE *file = fopen(draft_of(path, 0).path, "wx");
  if (!file)
    fail_to_write(error, path, strerror(errno));
  return file;
}

bool replacement_close(FILE *file, const char *path, bool is_wanted, struct text *error) {
  const bool was_sound = !ferror(file);
  const bool is_written = fclose(file) == 0 && was_sound;
  if (is_written && is_wanted)
    return draft_commit(path, 0, error);
  if (!is_written)
    fail_to_write(error, path, strerror(errno));
  draft_discard(path, 0);
  return is_written;
}
