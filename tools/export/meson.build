tool_sources += files(
  'promela.c',
  'promela_expression.c',
  'promela_printer.c',
  'promela_statement.c',
  'smv_execute.c',
  'smv_print.c',
  'smv_state.c',
  'smv_steps.c',
  'smv_terms.c',
)
