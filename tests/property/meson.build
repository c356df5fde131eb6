property_test = executable(
  'property_test',
  files(
    'drive.c',
    'duties.c',
    'evaluate.c',
    'history.c',
    'invent.c',
    'invent_action.c',
    'invent_term.c',
    'model.c',
    'outcome.c',
    'perform.c',
    'print.c',
    'property_test.c',
    'reference.c',
  ),
  dependencies: [internals_dep, criterion_dep],
)
test('property', property_test, timeout: 120)
test(
  'property at length',
  property_test,
  env: {'PROPERTY_SEED': '1000000', 'PROPERTY_CASES': '10000', 'PROPERTY_EVENTS': '300'},
  suite: 'slow',
  timeout: 1800,
)
