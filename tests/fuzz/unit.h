/* What the tools do with a .vd file that has loaded. */
#ifndef TESTS_FUZZ_UNIT_H
#define TESTS_FUZZ_UNIT_H

#include "tests/fuzz/files.h"
#include "tools/gen/generate.h"
#include "tools/lint/lint.h"

static inline void lint(const struct unit *unit) {
  struct warnings warnings = {0};
  struct text text = {0};
  REQUIRE(lint_unit(unit, &warnings));
  for (size_t i = 0; i < warnings.list.count; i++)
    print_warning(&text, &warnings.list.items[i]);
  require_plain(&text);
  vd__text_free(&text);
  free_warnings(&warnings);
}

static inline void write_code(const struct unit *unit) {
  struct text header = {0};
  struct text tables = {0};
  struct text error = {0};
  require_reason(!generate(unit, false, &header, &tables, &error), &error);
  vd__text_free(&header);
  vd__text_free(&tables);
}

#endif
