tool_sources = []
subdir('cli')
subdir('gen')

vedette_command = executable(
  'vedette',
  tool_sources,
  c_args: strict_warnings,
  dependencies: [internals_dep, dependency('jansson'), dependency('popt')],
  install: true,
)
