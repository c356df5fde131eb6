/* Opens the inputs that a command line names. A path of "-" is standard input. */
#ifndef TOOLS_INPUT_PATH_H
#define TOOLS_INPUT_PATH_H

#include <stdbool.h>

/* What messages call it. */
const char *input_name(const char *path);

/* A new descriptor that reads it, or -1 after saying why not. A named pipe may have no writer
 * yet, so it is to be read through tools/interruption.h, which waits for one. */
int input_open(const char *path);

/* Lets it be opened at its start again and again. One that is no regular file is copied to a
 * temporary one, which becomes standard input. An interruption cuts the copy. False after saying
 * why not. */
bool input_make_rereadable(const char **path);

/* Whether writing `output` would overwrite it. */
bool is_same_file(const char *output, const char *input);

/* Whether it begins as a trace does. A pipe is not looked into, since that would take its bytes. */
bool is_trace_file(const char *path);

#endif
