/* Writes generated files, all or none, and never over a file from elsewhere. */
#ifndef TOOLS_GEN_OUTPUT_H
#define TOOLS_GEN_OUTPUT_H

#include "base/text.h"

/* All zeroes is an empty output. */
struct output_file {
  struct text path;
  struct text contents;
  struct text marker; /* an existing file is replaced only if its first line contains this */
};

/* Creates `directory` with its parents if need be, and writes every output. False, with the reason
 * appended to `error`, if that fails. */
bool write_outputs(const char *directory, const struct output_file *outputs, size_t count,
                   struct text *error);

void free_output(struct output_file *output);

#endif
