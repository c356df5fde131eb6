tool_sources += files(
  'cast.c',
  'causes.c',
  'listing.c',
  'past.c',
  'selection.c',
  'view.c',
)
