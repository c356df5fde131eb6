compare_test = executable(
  'compare_test',
  files('naive_relations.c', 'near_copy_test.c', 'relation_test.c'),
  dependencies: [monitor_dep, criterion_dep],
  link_with: lts_support,
)
test('relations', compare_test, args: ['--filter', '!(slow)/*'], timeout: 120)
test('relations at length', compare_test, args: ['--filter', 'slow/*'], suite: 'slow', timeout: 600)

test('compare', find_program('command.sh'), args: vedette_command)
test('fc2', find_program('fc2.sh'), args: vedette_command)
formulas = find_program('formulas.sh')
test('distinguishing formulas', formulas, args: [vedette_command, '12'])
test('distinguishing formulas at length', formulas, args: [vedette_command, '1000'], suite: 'slow', timeout: 600)
