/* Reads a JSON Lines log, under each option that changes how. */
#include "tests/fuzz/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const struct log_options ways[] = {
      {.format = LOG_JSON_LINES},
      {.format = LOG_JSON_LINES, .name_from = "kind", .sort_by = "at"},
      {.format = LOG_JSON_LINES, .event = "store"},
  };
  for (size_t i = 0; i < COUNT_OF(ways); i++)
    try_log(ways[i], data, size);
  return 0;
}
