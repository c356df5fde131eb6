/* Reads a log from memory, and lists what came of it. */
#ifndef TESTS_LOGS_SUPPORT_H
#define TESTS_LOGS_SUPPORT_H

#include <criterion/criterion.h>

#include "tools/logs/log.h"

#define FILES "event open(file: string, mode: string)\nevent close(file: string)\n"

struct sample {
  const char *declarations;
  const char *text;
  size_t length; /* 0 for the text's own */
  struct log_options options;
};

/* Appends `LINE name(field: value) @TIME` for each event, `skipped COUNT` unless that is 0, and any
 * diagnostic, each with a newline. The log is called "log". */
void list_log(struct text *out, int descriptor, const struct sample *sample);

/* The listing must start with `expected`, and unless that has an error, end there too. */
void expect_listing(const struct sample *sample, const char *expected);

/* Options follow as designated initialisers. */
#define EXPECT_LOG(declarations, text, expected, ...) \
  expect_listing(&(struct sample){declarations, text, sizeof(text) - 1, {__VA_ARGS__}}, expected)
#define EXPECT_CSV(declarations, text, expected, ...) \
  EXPECT_LOG(declarations, text, expected, .format = LOG_CSV, __VA_ARGS__)
#define EXPECT_JSON(declarations, text, expected, ...) \
  EXPECT_LOG(declarations, text, expected, .format = LOG_JSON_LINES, __VA_ARGS__)

#endif
