library_sources += files(
  'cast.c',
  'divergence.c',
  'match.c',
  'requests.c',
  'script.c',
  'session.c',
  'turns.c',
  'values.c',
)
