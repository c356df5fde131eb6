library_sources += files(
  'cast.c',
  'debugger.c',
  'divergence.c',
  'match.c',
  'requests.c',
  'script.c',
  'session.c',
  'turns.c',
  'values.c',
)
