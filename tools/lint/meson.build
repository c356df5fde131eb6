lint_sources = files(
  'formula.c',
  'graph.c',
  'growth.c',
  'keys.c',
  'lint.c',
  'names.c',
  'overlap.c',
  'satisfy.c',
  'scan.c',
  'states.c',
  'text_claim.c',
)
tool_sources += lint_sources
