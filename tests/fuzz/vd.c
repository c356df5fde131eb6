/* Loads a .vd text, and has what loads linted and turned into C. */
#include "tests/fuzz/unit.h"

/* It is given as text, so that no `import` opens a file that the fuzzer made up. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct text error = {0};
  struct unit *unit = vd__unit_parse("input.vd", (const char *)data, size, NULL, &error);
  require_reason(!unit, &error);
  if (!unit)
    return 0;
  lint(unit);
  write_code(unit);

  /* A program with these declarations loads the specs another way. */
  struct unit *fitted = vd__unit_parse("input.vd", (const char *)data, size, unit->schema, &error);
  require_reason(!fitted, &error);
  vd__unit_free(fitted);
  vd__unit_free(unit);
  return 0;
}
