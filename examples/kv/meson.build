kv_spec = files('../../specs/kv/kv.vd')

# All but the command line, so that the unit tests can link it too.
kv_dep = declare_dependency(
  compile_args: '-Wno-unused-parameter',
  dependencies: [vedette_dep, dependency('libxxhash')],
  include_directories: '.',
  sources: [
    files(
      'batch.c',
      'buffer.c',
      'command.c',
      'connection.c',
      'faults.c',
      'number.c',
      'parser.c',
      'server.c',
      'shard.c',
      'store.c',
      'value.c',
    ),
    vd_generator.process(kv_spec),
  ],
)
kv_example = executable('kv', ['main.c', 'options.c'], dependencies: kv_dep)
