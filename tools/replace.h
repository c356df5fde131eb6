/* Replaces files in one step: each is written under a temporary name, and then renamed. */
#ifndef TOOLS_REPLACE_H
#define TOOLS_REPLACE_H

#include <stdio.h>
#include <sys/types.h>

#include "base/text.h"

/* Each of these returns false, with the reason appended to `error`, if it fails. */

/* It always does. */
bool fail_to_write(struct text *error, const char *path, const char *reason);

/* A draft's serial, which is below this, sets it apart from the others that exist at the time. */
enum { MOST_DRAFTS = 3 };

/* Where to write what is to become `path`. A signal that kills the command removes that file. */
const char *draft_begin(const char *path, size_t serial);

/* Begins a draft, and writes it. */
bool draft_write(const char *path, size_t serial, const struct text *contents, struct text *error);

/* One of these three follows each draft that was written. The second overwrites nothing. */
bool draft_commit(const char *path, size_t serial, struct text *error);
bool draft_commit_as_new(const char *path, size_t serial, struct text *error);
void draft_discard(size_t serial);

/* Whether replace_file would succeed now. It changes nothing. */
bool can_replace_file(const char *path, struct text *error);

/* Writes one file, whole or not at all, over any regular file of that name. */
bool replace_file(const char *path, const struct text *contents, struct text *error);

/* The same for contents of any length: a stream, or NULL. Closing it replaces the file if it
 * `is_wanted`, and otherwise changes nothing, as a signal to end does. One may be open at once. */
FILE *replacement_open(const char *path, struct text *error);
bool replacement_close(FILE *file, const char *path, bool is_wanted, struct text *error);

/* Creates a directory and those above it, where they are missing. */
bool make_directories(const char *directory, mode_t mode, struct text *error);

#endif
