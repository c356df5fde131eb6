scene_dep = declare_dependency(
  dependencies: puppet_dep,
  sources: [files('scene.c'), vd_generator.process('scene.vd')],
)

wrapped = []
foreach name : ['aligned_alloc', 'calloc', 'malloc', 'realloc', 'reallocarray', 'strdup', 'strndup']
  wrapped += '-Wl,--wrap=' + name
endforeach

test(
  'host',
  executable(
    'host_test',
    files(
      'finish_test.c',
      'hosted_test.c',
      'limits_test.c',
      'memory_test.c',
      'operations_test.c',
      'pauses_test.c',
      'threads_test.c',
    ),
    c_args: '-DSCENE="@0@"'.format(meson.current_source_dir() / 'scene.vd'),
    dependencies: scene_dep,
    link_args: wrapped,
  ),
  timeout: 300,
)
test(
  'footprint',
  executable('footprint_test', 'footprint_test.c', dependencies: scene_dep),
  args: ['--jobs', '1', '--verbose'],
  is_parallel: false,
  suite: 'slow',
  timeout: 600,
)

famine = executable(
  'famine',
  'famine.c',
  vd_generator.process('famine.vd'),
  dependencies: mesh_dep,
  link_args: [wrapped, '-Wl,--wrap=mmap64'],
)
famine_test = find_program('famine.sh')
test('famine', famine_test, args: [famine, files('famine.vd'), 'observed', '11'], timeout: 120)
foreach name : ['flight', 'io', 'observed', 'observed-io', 'observed-remote', 'remote', 'supervision']
  test('famine ' + name, famine_test, args: [famine, files('famine.vd'), name], suite: 'slow', timeout: 600)
endforeach
famine_under = find_program('famine_under.sh')
foreach name : ['deadlocked', 'found', 'mutated', 'replayed', 'searched', 'surveyed']
  test(
    'famine ' + name,
    famine_under,
    args: [vedette_command, famine, files('famine.vd'), name],
    suite: 'slow',
    timeout: 900,
  )
endforeach
