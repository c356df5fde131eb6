progress_source = files('colour.c', 'interruption.c', 'progress.c')
tool_sources = progress_source + files('complaint.c', 'descriptor.c', 'replace.c', 'spool.c', 'trace_path.c')
subdir('cli')
subdir('draw')
subdir('explore')
subdir('export')
subdir('gen')
subdir('input')
subdir('lint')
subdir('logs')
subdir('lts')
subdir('merge')
subdir('mutate')
subdir('network')
subdir('page')
subdir('prove')
subdir('rebeca')
subdir('replay')
subdir('requirements')
subdir('show')
subdir('stream')
subdir('verify')
subdir('view')

vedette_command = executable(
  'vedette',
  tool_sources,
  c_args: strict_warnings,
  dependencies: [monitor_dep, log_dependencies, dependency('popt'), nats_dep],
  override_options: own_standard,
  install: true,
)

subdir('shell')

vd_generator = generator(
  vedette_command,
  arguments: ['gen', '@INPUT@', '-o', '@BUILD_DIR@', '--depfile', '@DEPFILE@'],
  depfile: '@PLAINNAME@.d',
  output: ['@PLAINNAME@.h', '@PLAINNAME@.c'],
)
