test(
  'check',
  executable(
    'check_test',
    files(
      'arrival_test.c',
      'commutation_test.c',
      'dependence_test.c',
      'directory_test.c',
      'envoy_test.c',
      'gathered_test.c',
      'laws_test.c',
      'live_test.c',
      'outlook_test.c',
      'outside_test.c',
      'projection_test.c',
      'restart_test.c',
      'stage.c',
    ),
    vd_generator.process('jar.vd', 'till.vd'),
    c_args: [
      '-Wno-unused-parameter',
      '-DJAR_SPEC="@0@"'.format(meson.current_source_dir() / 'jar.vd'),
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

desk_dep = declare_dependency(
  compile_args: [
    '-Wno-unused-parameter',
    '-DDESK_DECLARATIONS="@0@"'.format(meson.current_source_dir() / 'desk.vd'),
  ],
  dependencies: trace_support_dep,
  sources: [files('desk.c'), vd_generator.process('desk.vd')],
)
test(
  'deadlines',
  executable('deadline_test', 'deadline_test.c', dependencies: [desk_dep, criterion_dep]),
  timeout: 300,
)
test(
  'observer',
  executable('observer_test', 'observer_test.c', dependencies: [desk_dep, criterion_dep]),
  timeout: 300,
)
deadline_stress = executable('deadline_stress', 'deadline_stress.c', dependencies: desk_dep)
foreach suite, rounds : {'stress': '1', 'slow': '30'}
  test('deadline stress', deadline_stress, args: rounds, suite: suite, timeout: 900)
endforeach
test(
  'deadline timing',
  executable(
    'deadline_timing_test',
    'deadline_timing_test.c',
    dependencies: [desk_dep, criterion_dep],
  ),
  args: ['--jobs', '1', '--verbose'],
  is_parallel: false,
  suite: 'slow',
  timeout: 300,
)
