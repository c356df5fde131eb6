/* The options of `vedette check`, and what they ask for. */
#ifndef TOOLS_CLI_CHECK_OPTIONS_H
#define TOOLS_CLI_CHECK_OPTIONS_H

#include <popt.h>

#include "tools/cli/stream_input.h"
#include "tools/logs/options.h"
#include "tools/view/findings.h"

struct check_request {
  const char *spec_path;
  const char *input_path;        /* "-" for standard input */
  const char *const *node_paths; /* if there are several inputs: all, and then NULL */
  bool is_log;
  bool is_format_assumed; /* nothing says that it is a trace, but that nothing says otherwise */
  const char *log_option; /* one that was given, and that only logs take; or NULL */
  bool is_cut;
  bool follows;
  bool is_stream; /* the input is its URL, which may hold a password */
  struct stream_options stream;
  uint64_t spec_memory;
  struct log_options log;
  struct presentation presentation;
};

extern struct poptOption check_options[];

/* Fills in a request from the parsed options. False, after saying why, if they make no sense. */
bool check_request_make(struct check_request *request, const char *const *operands);

/* In check.c: does what the command would. */
vd_exit_status check_request_run(const struct check_request *given);

#endif
