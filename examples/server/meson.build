server_spec = files('../../specs/server/server.vd')
server_example = executable(
  'server',
  ['faults.c', 'main.c', 'server.c', 'tester.c'],
  vd_generator.process(server_spec),
  dependencies: example_dep,
)
