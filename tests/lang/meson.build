test(
  'lang',
  executable(
    'lang_test',
    files(
      'declaration_test.c',
      'example_test.c',
      'expression_test.c',
      'fit_test.c',
      'import_test.c',
      'memory_test.c',
      'pattern_test.c',
      'state_test.c',
      'statement_test.c',
      'support.c',
      'syntax_test.c',
    ),
    dependencies: [internals_dep, criterion_dep],
    link_args: ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=reallocarray'],
  ),
  timeout: 300,
)
