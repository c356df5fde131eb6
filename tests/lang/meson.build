test(
  'lang',
  executable(
    'lang_test',
    files(
      'example_test.c',
      'support.c',
    ),
    dependencies: [internals_dep, criterion_dep],
  ),
  timeout: 300,
)
