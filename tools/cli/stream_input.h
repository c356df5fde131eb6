/* Opens the stream that a command line names. */
#ifndef TOOLS_CLI_STREAM_INPUT_H
#define TOOLS_CLI_STREAM_INPUT_H

#include "tools/cli/command.h"
#include "tools/stream/stream.h"

/* What was given for these options, or NULL. */
struct stream_options {
  char *since;
  char *patience;
};

/* False after saying that it is not. */
bool operand_is_stream(const struct command *command, const char *operand);

/* The options complete `reading`. NULL after saying why not. It catches interruptions. */
struct supply *stream_input_open(const struct command *command, struct stream_options options,
                                 struct stream_reading reading);

#endif
