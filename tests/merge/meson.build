test(
  'merge',
  executable(
    'merge_test',
    files('forge.c', 'merge_test.c'),
    merge_sources,
    dependencies: [trace_support_dep, criterion_dep],
  ),
  timeout: 120,
)

if nats_dep.found()
  test(
    'central check',
    find_program('branches.sh'),
    args: [vedette_command, branches_example, meson.project_source_root() / 'specs'],
    suite: 'remote',
    timeout: 120,
  )
  test(
    'central deadline',
    find_program('deadline.sh'),
    args: [vedette_command, node],
    suite: 'slow',
    timeout: 120,
  )
endif
