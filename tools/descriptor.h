/* Temporary files, and whole writes. Each function sets errno if it fails. */
#ifndef TOOLS_DESCRIPTOR_H
#define TOOLS_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A new file in $TMPDIR, to write and read; or -1. */
int open_nameless_file(void);

/* These two leave the offset of the file that they write as it is. */

bool write_all_at(int descriptor, const void *bytes, size_t size, uint64_t offset);

/* Writes all that `source` has left at the start of `target`. `take` is read, or is like it. */
bool copy_all(int source, ssize_t (*take)(int, void *, size_t), int target);

#endif
