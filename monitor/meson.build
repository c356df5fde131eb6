library_sources += files(
  'event.c',
  'note.c',
  'observer.c',
  'payload.c',
  'print.c',
  'reporter.c',
)

subdir('check')
subdir('lang')
subdir('trace')
