test(
  'kv units',
  executable(
    'kv_test',
    ['connection_test.c', 'parser_test.c'],
    dependencies: [criterion_dep, kv_dep],
    include_directories: all_headers,
  ),
  suite: 'examples',
  timeout: 120,
)

kv = [vedette_command, kv_example, kv_spec]
test('kv lint', vedette_command, args: ['lint', '--strict', kv_spec], suite: 'examples')
foreach name : ['commands', 'drain', 'size', 'replay', 'trouble']
  test('kv ' + name, find_program(name + '.sh'), args: kv, suite: 'examples', timeout: 240)
endforeach

foreach fault, spec : {
  'doubled-reply': 'Replies',
  'lost-reply': 'Replies',
  'reordered-reply': 'Replies',
  'stale-read': 'LastSet',
  'wrong-shard': 'LastSet',
}
  test('kv ' + fault, find_program('fault.sh'), args: [kv, fault, spec], suite: 'examples', timeout: 120)
endforeach

test('kv soak', find_program('soak.sh'), args: kv, is_parallel: false, suite: 'slow', timeout: 1200)
