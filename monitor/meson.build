library_sources += files(
  'event.c',
  'note.c',
  'payload.c',
  'print.c',
)

subdir('check')
subdir('lang')
subdir('trace')
