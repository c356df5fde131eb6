/* Replaces files in one step: each is written under a temporary name, and then renamed. */
#ifndef TOOLS_REPLACE_H
#define TOOLS_REPLACE_H

#include <stdio.h>

#include "base/text.h"

/* Each of these returns false, with the reason appended to `error`, if it fails. */

/* It always does. */
bool fail_to_write(struct text *error, const char *path, const char *reason);

/* Writes what is to replace `path`. `serial` sets it apart from the process's other drafts. */
bool draft_write(const char *path, size_t serial, const struct text *contents, struct text *error);

/* One of these two follows each draft that was written. */
bool draft_commit(const char *path, size_t serial, struct text *error);
void draft_discard(const char *path, size_t serial);

/* Whether replace_file would succeed now. It changes nothing. */
bool can_replace_file(const char *path, struct text *error);

/* Writes one file, whole or not at all, over any regular file of that name. */
bool replace_file(const char *path, const struct text *contents, struct text *error);

/* The same for contents of any length: a stream, or NULL. Closing it replaces the file if it
 * `is_wanted`, and otherwise changes nothing, as a signal to end does. One may be open at once. */
FILE *replacement_open(const char *path, struct text *error);
bool replacement_close(FILE *file, const char *path, bool is_wanted, struct text *error);

#endif
