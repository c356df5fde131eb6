log_sources = files(
  'batch.c',
  'calendar.c',
  'catalogue.c',
  'cells.c',
  'columns.c',
  'csv_decoder.c',
  'header.c',
  'json_decoder.c',
  'json_line.c',
  'lines.c',
  'log.c',
  'pipeline.c',
  'row.c',
  'scalar.c',
  'skipped.c',
  'sorter.c',
)
log_dependencies = [
  cc.find_library('csv', has_headers: 'csv.h'),
  dependency('jansson', version: '>=2.11'),
]
tool_sources += log_sources
