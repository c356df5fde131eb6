tool_sources += files(
  'check.c',
  'command.c',
  'gen.c',
  'lint.c',
  'main.c',
  'show.c',
  'trace_file.c',
)
