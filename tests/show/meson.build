test(
  'show',
  executable(
    'show_test',
    files(
      '../cli/shell.c',
      'arrivals_test.c',
      'causes_test.c',
      'export_test.c',
      'filter_test.c',
      'pictures_test.c',
      'round_trip_test.c',
      'scenes.c',
      'statistics_test.c',
    ),
    objects: vedette_command.extract_objects(import_sources, log_sources, progress_source),
    c_args: '-DVEDETTE_COMMAND="@0@"'.format(vedette_command.full_path()),
    dependencies: [trace_support_dep, criterion_dep, log_dependencies],
  ),
  depends: vedette_command,
  timeout: 300,
)

test('show recordings', find_program('recordings.sh'), args: depot, timeout: 120)

verdicts = find_program('verdicts.sh')
foreach name, arguments : examples
  test(name + ' exported', verdicts, args: [arguments, 'faults'], timeout: 120)
endforeach
foreach name, broken : {'chaos': 'fussy', 'turmoil': 'touchy'}
  test(
    name + ' exported',
    verdicts,
    args: [vedette_command, stress[name], files('../stress' / broken + '.vd'), 'seeds'],
    timeout: 300,
  )
endforeach
