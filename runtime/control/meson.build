library_sources += files(
  'driver.c',
  'events.c',
  'hosts.c',
  'journal.c',
  'lull.c',
  'nursery.c',
  'offers.c',
  'past.c',
  'policy.c',
  'post.c',
  'steps.c',
  'threads.c',
)
