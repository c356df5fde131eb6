puppet_dep = declare_dependency(
  compile_args: '-Wno-unused-parameter',
  dependencies: [internals_dep, criterion_dep],
  sources: [files('puppet.c'), vd_generator.process('puppet.vd')],
)

test(
  'runtime',
  executable(
    'runtime_test',
    files(
      'calls_test.c',
      'config_test.c',
      'constraints_test.c',
      'cores_test.c',
      'cycles_test.c',
      'gathering_test.c',
      'large_test.c',
      'messages_test.c',
      'names_test.c',
      'scheduling_test.c',
      'stop_test.c',
    ),
    vd_generator.process('tape.vd'),
    c_args: '-DCGROUP_FIXTURES="@0@"'.format(meson.current_source_dir() / 'cgroups'),
    dependencies: puppet_dep,
  ),
  timeout: 300,
)
test(
  'timing',
  executable('timing_test', 'timing_test.c', dependencies: puppet_dep),
  args: ['--jobs', '1', '--verbose'],
  is_parallel: false,
  suite: 'slow',
  timeout: 300,
)

rehearsals = executable(
  'rehearsal_test',
  files(
    'manual_test.c',
    'notices_test.c',
    'offload_test.c',
    'registry_test.c',
    'rehearsal.c',
    'restart_test.c',
    'specs_test.c',
    'stubs_test.c',
    'supervision_test.c',
    'timers_test.c',
  ),
  vd_generator.process('depot.vd'),
  c_args: [
    '-DSPECS="@0@/"'.format(meson.current_source_dir()),
    '-DVEDETTE_COMMAND="@0@"'.format(vedette_command.full_path()),
  ],
  dependencies: puppet_dep,
)
foreach name, variables : {'rehearsals': [], 'rehearsals observed': ['OBSERVED=1']}
  test(name, rehearsals, depends: vedette_command, env: variables, timeout: 300)
endforeach
