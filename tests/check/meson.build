test(
  'check',
  executable(
    'check_test',
    files('laws_test.c', 'live_test.c', 'projection_test.c', 'stage.c'),
    vd_generator.process('till.vd'),
    c_args: [
      '-Wno-unused-parameter',
      '-DTILL_SPEC="@0@"'.format(meson.current_source_dir() / 'till.vd'),
    ],
    dependencies: [internals_dep, criterion_dep],
  ),
  timeout: 120,
)

test(
  'records',
  executable(
    'records_test',
    files('journal.c', 'keys_test.c', 'log_clock_test.c', 'reports_test.c'),
    dependencies: [internals_dep, criterion_dep],
  ),
  timeout: 120,
)
