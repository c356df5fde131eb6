test(
  'runtime',
  executable(
    'runtime_test',
    files(
      'calls_test.c',
      'config_test.c',
      'constraints_test.c',
      'cycles_test.c',
      'driver_test.c',
      'messages_test.c',
      'names_test.c',
      'puppet.c',
      'scheduling_test.c',
      'stop_test.c',
    ),
    vd_generator.process('puppet.vd'),
    c_args: [
      '-Wno-unused-parameter',
      '-DCGROUP_FIXTURES="@0@"'.format(meson.current_source_dir() / 'cgroups'),
    ],
    dependencies: [internals_dep, criterion_dep],
  ),
  timeout: 300,
)
