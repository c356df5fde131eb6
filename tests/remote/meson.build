store_sources = [files('store.c'), vd_generator.process('store.vd')]
mesh_dep = declare_dependency(
  compile_args: '-Wno-unused-parameter',
  dependencies: internals_dep,
  sources: [store_sources, files('mesh.c')],
)

# These have their nodes in one process, and mostly wait.
test(
  'nodes',
  executable('remote_test', 'remote_test.c', 'trust_test.c', dependencies: [mesh_dep, criterion_dep]),
  args: ['--jobs', '4'],
  suite: 'remote',
  timeout: 300,
)
storm = executable('storm', 'storm.c', dependencies: mesh_dep)
foreach suite, rounds : {'stress': '1', 'slow': '50'}
  test('storm', storm, args: rounds, suite: suite, timeout: 900)
  test(
    'storm observed',
    storm,
    args: [rounds, '100'],
    env: {'VEDETTE_SPEC': meson.current_source_dir() / 'watchful.vd'},
    suite: suite,
    timeout: 900,
  )
endforeach

# Each of the rest starts a NATS server of its own.
if not nats_dep.found()
  subdir_done()
endif

test(
  'bank',
  find_program('bank.sh'),
  args: [vedette_command, branches_example, meson.project_source_root() / 'specs'],
  suite: 'remote',
  timeout: 120,
)
node = executable(
  'node',
  'node.c',
  store_sources,
  c_args: '-Wno-unused-parameter',
  dependencies: vedette_nats_dep,
  include_directories: all_headers,
)
foreach name : ['credentials', 'failures', 'names']
  test(name, find_program(name + '.sh'), args: node, suite: 'remote', timeout: 120)
endforeach

if plain_cc_links
  test(
    'manual',
    find_program('manual.sh'),
    args: [
      files('../docs/page.sh'),
      meson.project_build_root(),
      files('../../docs/remote.md', '../../docs/central.md'),
    ],
    depends: [vedette_command, libvedette_nats.get_shared_lib(), libvedette_nats.get_static_lib()],
    suite: ['docs', 'remote'],
    timeout: 120,
  )
endif
