lts_support = static_library(
  'lts_support',
  files('naive_search.c', 'table.c'),
  lts_sources,
  progress_source,
  dependencies: monitor_dep,
)

lts_test = executable(
  'lts_test',
  files('formula.c', 'graph_test.c', 'ltl_test.c', 'naive_ltl.c'),
  dependencies: [monitor_dep, criterion_dep],
  link_with: lts_support,
)
test('lts', lts_test, args: ['--filter', '!(slow)/*'], timeout: 120)
test('lts at length', lts_test, args: ['--filter', 'slow/*'], suite: 'slow', timeout: 1200)

lts_stress = executable('lts_stress', 'stress.c', dependencies: monitor_dep, link_with: lts_support)
foreach suite, rounds : {'stress': '2', 'slow': '200'}
  test('lts threads', lts_stress, args: rounds, suite: suite, timeout: 900)
endforeach

refine_test = executable(
  'refine_test',
  files('forest_test.c', 'naive_bisimulation.c', 'refine_test.c'),
  dependencies: [monitor_dep, criterion_dep],
  link_with: lts_support,
)
test('refine', refine_test, args: ['--filter', '!(slow)/*'], timeout: 120)
test('refine at length', refine_test, args: ['--filter', 'slow/*'], suite: 'slow', timeout: 1200)
test('reduce command', find_program('reduce.sh'), args: vedette_command)

mu_test = executable(
  'mu_test',
  files('mu_test.c', 'naive_mu.c'),
  dependencies: [monitor_dep, criterion_dep],
  link_with: lts_support,
)
test('properties', mu_test, args: ['--filter', '!(slow)/*'], timeout: 120)
test('properties at length', mu_test, args: ['--filter', 'slow/*'], suite: 'slow', timeout: 1200)
