test(
  'lint',
  executable(
    'lint_test',
    files('../lang/support.c', 'warning_test.c'),
    lint_sources,
    dependencies: [internals_dep, criterion_dep],
  ),
  timeout: 120,
)

test(
  'lint command',
  find_program('command.sh'),
  args: [vedette_command, meson.project_source_root() / 'specs'],
)
