tool_sources += files(
  'command.c',
  'gen.c',
  'main.c',
)
