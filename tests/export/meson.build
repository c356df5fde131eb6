test('export-promela-refusals', find_program('refusals.sh'), args: vedette_command, suite: 'export')
test('export-smv', find_program('smv.sh'), args: vedette_command, suite: 'export')

random_model = executable(
  'random-model',
  'random_model.c',
  include_directories: include_directories('../..'),
)

# Spin's checkers are built with the machine's own compiler.
if meson.is_cross_build() or not find_program('spin', required: false).found()
  subdir_done()
endif

compare_with_spin = find_program('compare.sh')
compare_on_seeds = find_program('random.sh')

test(
  'export-promela-arithmetic',
  compare_with_spin,
  args: [vedette_command, files('arithmetic.rebeca')],
  suite: 'export',
  timeout: 120,
)
test(
  'export-promela-seed',
  compare_on_seeds,
  args: [vedette_command, random_model, '1', '1'],
  suite: 'export',
  timeout: 120,
)
test(
  'export-promela-seeds',
  compare_on_seeds,
  args: [vedette_command, random_model, '2', '100'],
  suite: 'slow',
  timeout: 1200,
)

foreach study : [
  ['philosophers-2', 'philosophers-2'],
  ['philosophers-2', 'philosophers-starvation'],
  ['philosophers-3', 'philosophers-3'],
  ['philosophers-faulty', 'philosophers-2'],
  ['readers', 'readers'],
  ['readers-faulty', 'readers'],
  ['trains', 'trains'],
  ['trains-faulty', 'trains'],
]
  folder = meson.project_source_root() / 'specs/rebeca'
  test(
    'export-promela-@0@-with-@1@'.format(study[0], study[1]),
    compare_with_spin,
    args: [vedette_command, folder / study[0] + '.rebeca', folder / study[1] + '.property'],
    suite: 'slow',
    timeout: 600,
  )
endforeach
