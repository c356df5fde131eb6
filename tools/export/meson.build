tool_sources += files('promela.c', 'promela_expression.c', 'promela_printer.c', 'promela_statement.c')
