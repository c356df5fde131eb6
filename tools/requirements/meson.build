tool_sources += files(
  'abstract_system.c',
  'hearing.c',
  'observer.c',
  'requirements.c',
  'selection.c',
)
