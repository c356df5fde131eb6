tool_sources += files(
  'class.c',
  'generate.c',
  'generator.c',
  'imports.c',
  'names.c',
  'output.c',
  'reserved.c',
  'stubs.c',
  'tables.c',
  'types.c',
)
