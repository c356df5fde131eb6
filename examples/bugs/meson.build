bugs_spec = files('../../specs/bugs/bugs.vd')
bugs_example = executable(
  'bugs',
  ['checks.c', 'main.c', 'order.c', 'stops.c', 'timeouts.c', 'waits.c'],
  vd_generator.process(bugs_spec),
  c_args: '-Wno-unused-parameter',
  dependencies: vedette_dep,
)
