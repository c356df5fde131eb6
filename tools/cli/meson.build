tool_sources += files(
  'check.c',
  'check_input.c',
  'check_options.c',
  'command.c',
  'draw.c',
  'gen.c',
  'lint.c',
  'main.c',
  'replay.c',
  'show.c',
  'show_pass.c',
  'trace_file.c',
)
