tool_sources += files(
  'check.c',
  'check_options.c',
  'command.c',
  'gen.c',
  'lint.c',
  'main.c',
  'show.c',
  'trace_file.c',
)
