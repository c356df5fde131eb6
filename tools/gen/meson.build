tool_sources += files(
  'class.c',
  'generate.c',
  'generator.c',
  'names.c',
  'optional.c',
  'output.c',
  'reserved.c',
  'route.c',
  'sites.c',
  'stubs.c',
  'tables.c',
  'types.c',
)
