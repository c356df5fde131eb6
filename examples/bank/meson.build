bank_spec = files('../../specs/bank/bank.vd')
bank_example = executable(
  'bank',
  ['account.c', 'audit.c', 'bank.c', 'customer.c', 'main.c'],
  vd_generator.process(bank_spec),
  dependencies: example_dep,
)
