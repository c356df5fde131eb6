# This build of the workloads is for tests and profiles. The one that is timed is in the Makefile.
workloads = executable(
  'workloads',
  files(
    'vedette/actors.c',
    'vedette/bank.c',
    'vedette/calls.c',
    'vedette/constraints.c',
    'vedette/hosts.c',
    'vedette/main.c',
    'vedette/messages.c',
    'vedette/payloads.c',
    'vedette/queens.c',
    'vedette/savina.c',
    'vedette/timers.c',
  ),
  vd_generator.process('vedette/workloads.vd'),
  c_args: '-Wno-unused-parameter',
  dependencies: [vedette_dep, dependency('threads')],
)

# Small runs, to keep the workloads and their specs correct.
foreach name : [
  'ping-pong', 'ring', 'counting', 'fan-in', 'fork-join', 'skynet', 'big', 'call', 'idle',
  'chameneos', 'philosophers', 'bounded-buffer', 'bank', 'queens',
  'copy-100', 'copy-4k', 'copy-1m', 'move-100', 'move-4k', 'move-1m',
  'timers', 'host-sends', 'chain', 'disabled', 'disabled-in-order', 'crowded',
  'latency-idle', 'latency-loaded', 'nested',
]
  test(
    'workload ' + name,
    workloads,
    args: [name, '0.003'],
    env: {'VEDETTE_SPEC': meson.current_source_dir() / 'observation/all.vd'},
    suite: 'bench',
  )
endforeach

test('report', find_program('report/test'), suite: 'bench')

stopwatch = executable('stopwatch', 'stopwatch.c')
subdir('checking')
subdir('remote')

test(
  'kv',
  find_program('kv/run'),
  args: ['-r', '1', '-s', '0.005', meson.project_build_root()],
  depends: kv_example,
  suite: 'bench',
  timeout: 120,
)
