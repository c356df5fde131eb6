tool_sources += files(
  'command.c',
  'gen.c',
  'lint.c',
  'main.c',
)
