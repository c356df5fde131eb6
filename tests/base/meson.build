test(
  'base',
  executable(
    'base_test',
    files('biased_lock_test.c', 'containers_test.c', 'siphash_test.c', 'text_test.c', 'timetable_test.c'),
    dependencies: [internals_dep, criterion_dep],
  ),
)
