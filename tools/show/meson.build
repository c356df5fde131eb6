import_sources = files(
  'from_json.c',
  'import.c',
  'import_event.c',
  'line_source.c',
  'vocabulary.c',
)
tool_sources += import_sources
tool_sources += files(
  'cast.c',
  'causes.c',
  'export.c',
  'listing.c',
  'mermaid.c',
  'past.c',
  'perfetto.c',
  'selection.c',
  'statistics.c',
  'statistics_text.c',
  'timeline.c',
  'to_json.c',
  'view.c',
)
