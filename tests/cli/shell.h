/* Runs the command as a user would, from a shell. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

#include <jansson.h>

#include "tests/trace/support.h"

/* Moves into a new directory that has shop.vd, and the story as run.vdt. */
void enter_shell(void);

/* The same with files.vd too, which good.csv passes and bad.csv does not. */
void enter_shell_with_logs(void);

void leave_shell(void);

/* What the last command line wrote. */
extern struct text standard_output;
extern struct text standard_error;

/* Expects an exit status, and that each stream has the given part, or is empty for NULL. */
void expect_run(const char *line, int status, const char *output_part, const char *error_part);

/* The one JSON value that the last command line printed. It lasts until the next. */
json_t *printed_json(void);

/* Expects a member of that value, or else of its first violation, to equal some JSON. */
void expect_json(const char *key, const char *expected);

void write_text(const char *path, const char *text);

#endif
