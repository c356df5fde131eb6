# The tables of io.vd, and "runtime/io/io.vd.h", which also declares the builtin actors' handlers.
io_generated = custom_target(
  input: '../../include/vedette/io.vd',
  output: ['io.vd.h', 'io.vd.c'],
  command: [vedette_command, 'gen', '--library', '@INPUT@', '-o', '@OUTDIR@'],
)
library_sources += io_generated

library_sources += files(
  'actions.c',
  'address.c',
  'channel.c',
  'connect.c',
  'file.c',
  'linger.c',
  'listener.c',
  'lookup.c',
  'loop.c',
  'offload.c',
  'output.c',
  'port.c',
  'resolver.c',
  'signals.c',
  'socket.c',
  'udp.c',
  'unsent.c',
)
