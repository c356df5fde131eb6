/* Opens what `vedette check` is to read, and tells from its start what kind of JSON Lines it is. */
#ifndef TOOLS_CLI_CHECK_INPUT_H
#define TOOLS_CLI_CHECK_INPUT_H

#include "tools/cli/check_options.h"
#include "tools/input/line_source.h"

enum input_kind { INPUT_TRACE, INPUT_EXPORT, INPUT_LOG };

struct check_input {
  enum input_kind kind;
  struct line_source source; /* with the descriptor, and whatever has been read from it */
};

#define LOG_ADVICE "if it is a log, pass --format csv or --format jsonl"

/* False after saying why not. It completes the request. The caller frees `source`, and on success
 * closes the descriptor. */
bool check_input_open(struct check_input *input, struct check_request *request);

#endif
