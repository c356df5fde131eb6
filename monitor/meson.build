library_sources += files(
  'event.c',
)

subdir('check')
subdir('lang')
subdir('trace')
