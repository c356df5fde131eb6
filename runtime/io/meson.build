# The tables of io.vd, and "runtime/io/io.vd.h", which also declares the builtin actors' handlers.
io_generated = custom_target(
  input: '../../include/vedette/io.vd',
  output: ['io.vd.h', 'io.vd.c'],
  command: [vedette_command, 'gen', '--library', '@INPUT@', '-o', '@OUTDIR@'],
)
library_sources += io_generated
