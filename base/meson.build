library_sources += files(
  'arena.c',
  'array.c',
  'error.c',
  'source.c',
  'spinlock.c',
  'table.c',
  'text.c',
)
