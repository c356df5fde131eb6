library_sources += files(
  'arena.c',
  'array.c',
  'cpus.c',
  'deadlines.c',
  'error.c',
  'siphash.c',
  'size.c',
  'source.c',
  'spinlock.c',
  'table.c',
  'text.c',
  'timetable.c',
)
