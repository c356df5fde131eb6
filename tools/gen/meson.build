tool_sources += files(
  'class.c',
  'generate.c',
  'generator.c',
  'names.c',
  'output.c',
  'reserved.c',
  'stubs.c',
  'tables.c',
  'types.c',
)
