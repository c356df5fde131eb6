library_sources += files(
  '../schema.c',
  'compiler.c',
  'constant.c',
  'declare.c',
  'fit.c',
  'lexer.c',
  'parse_declaration.c',
  'parse_expression.c',
  'parser.c',
  'resolve.c',
  'types.c',
  'unit.c',
)
