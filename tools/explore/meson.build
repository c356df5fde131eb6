tool_sources += files(
  'ending.c',
  'evidence.c',
  'exhaust.c',
  'nursery.c',
  'pool.c',
  'races.c',
  'report.c',
  'sample.c',
  'search.c',
  'shrink.c',
  'story.c',
)
