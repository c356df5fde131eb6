trace_tests_path = '-DTRACE_TESTS="@0@"'.format(meson.current_source_dir())
trace_support_dep = declare_dependency(
  compile_args: trace_tests_path,
  dependencies: internals_dep,
  link_with: static_library(
    'trace_support',
    files('story.c', 'support.c'),
    c_args: trace_tests_path,
    dependencies: internals_dep,
  ),
)

test(
  'trace',
  executable(
    'trace_test',
    files('damage_test.c', 'long_test.c', 'print_test.c', 'recorder_test.c', 'round_trip_test.c'),
    dependencies: [trace_support_dep, criterion_dep],
  ),
  timeout: 300,
)
test(
  'trace stress',
  executable('trace_stress', 'stress.c', dependencies: trace_support_dep),
  suite: 'stress',
  timeout: 300,
)
