library_sources += files(
  'cursor.c',
  'decode.c',
  'encode.c',
  'flights.c',
  'input.c',
  'merge.c',
  'output.c',
  'reader.c',
  'recorder.c',
  'relay.c',
)
