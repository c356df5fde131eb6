/* Reads a trace that another process is still writing. There is one, for the main thread. */
#ifndef TOOLS_CLI_FOLLOW_H
#define TOOLS_CLI_FOLLOW_H

#include <stdbool.h>
#include <sys/types.h>

/* Waits for the file to exist, unless `path` is "-". From here on, the first SIGINT or SIGTERM
 * ends the input rather than the process. */
void follow_begin(const char *path);

/* Like read, but at the end of a file it waits for more, until the writer is gone. */
ssize_t follow_read(int descriptor, void *bytes, size_t size);

bool follow_was_interrupted(void);

#endif
