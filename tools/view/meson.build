tool_sources += files(
  'findings.c',
  'json.c',
)
