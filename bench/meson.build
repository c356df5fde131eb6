workloads_spec = files('workloads.vd')
workloads = executable(
  'workloads',
  ['actors.c', 'calls.c', 'main.c', 'messages.c'],
  vd_generator.process(workloads_spec),
  c_args: '-Wno-unused-parameter',
  dependencies: vedette_dep,
)

# Small runs, to keep the workloads and their specs correct.
foreach name : ['ping-pong', 'ring', 'counting', 'fan-in', 'fork-join', 'skynet', 'big', 'call', 'idle']
  test(
    'workload ' + name,
    workloads,
    args: [name, '0.003'],
    env: {'VEDETTE_SPEC': meson.current_source_dir() / 'workloads.vd'},
    suite: 'bench',
  )
endforeach

subdir('checking')

test(
  'kv',
  find_program('kv/run'),
  args: ['-r', '1', '-s', '0.005', meson.project_build_root()],
  depends: kv_example,
  suite: 'bench',
  timeout: 120,
)
