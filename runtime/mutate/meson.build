library_sources += files(
  'actors.c',
  'alias.c',
  'frames.c',
  'handlers.c',
  'order.c',
  'releases.c',
  'sites.c',
  'values.c',
)
