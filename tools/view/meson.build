tool_sources += files(
  'findings.c',
  'json.c',
  'json_report.c',
  'junit.c',
)
