/* Reads traces that other processes are still writing. It is for the main thread. */
#ifndef TOOLS_INPUT_FOLLOW_H
#define TOOLS_INPUT_FOLLOW_H

#include <stdbool.h>
#include <sys/types.h>

/* Like input_open, but it waits for the file to exist, and gives -1 in silence if that wait is
 * interrupted. It catches interruptions. */
int follow_open(const char *path);

/* Like read, but at the end of a file it waits for more, until the writer is gone. */
ssize_t follow_read(int descriptor, void *bytes, size_t size);

/* False if that would wait for a writer that is there. */
bool follow_is_ready(int descriptor);

#endif
