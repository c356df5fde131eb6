tool_sources += files(
  'json.c',
)
