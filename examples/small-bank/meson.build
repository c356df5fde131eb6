small_bank_example = executable(
  'small-bank',
  ['bank.c', 'scenario.c'],
  vd_generator.process('../../specs/small-bank/actors.vd'),
  c_args: '-Wno-unused-parameter',
  dependencies: vedette_dep,
)
