/* Reads a CSV log, under each option that changes how. */
#include "tests/fuzz/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const struct log_options ways[] = {
      {.format = LOG_CSV},
      {.format = LOG_TSV, .header = HEADER_ABSENT, .sort_by = "file"},
      {.header = HEADER_PRESENT, .has_decimal_comma = true},
      {.name_from = "kind", .sort_by = "at"},
      {.event = "open"},
      {.event = "say"},
  };
  for (size_t i = 0; i < COUNT_OF(ways); i++)
    try_log(ways[i], data, size);
  return 0;
}
