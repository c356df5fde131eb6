lint_sources = files(
  'formula.c',
  'growth.c',
  'lint.c',
  'names.c',
  'overlap.c',
  'satisfy.c',
  'scan.c',
  'states.c',
)
tool_sources += lint_sources
