examples = {
  'bank': [vedette_command, bank_example, bank_spec],
  'server': [vedette_command, server_example, server_spec],
}

correct = find_program('correct.sh')
foreach name, arguments : examples
  test(name, correct, args: [arguments, '1', '50'], suite: 'examples', timeout: 120)
  test(name + ' at length', correct, args: [arguments, '51', '2050'], suite: 'slow', timeout: 1800)
  test(name + ' trace size', find_program('size.sh'), args: arguments, suite: 'examples', timeout: 120)
endforeach

faulty = find_program('faulty.sh')
foreach row : [
  ['bank', 'double-credit', 'Conservation', 'take'],
  ['bank', 'lost-transfer', 'Conservation', 'obligation'],
  ['bank', 'overdraft', 'NoOverdraft', 'require'],
  ['server', 'duplicate-response', 'Sessions', 'take'],
  ['server', 'lost-response', 'Sessions', 'obligation'],
  ['server', 'misaddressed-response', 'Sessions', 'take'],
  ['server', 'reused-session', 'Sessions', 'fresh'],
  ['server', 'smuggled-worker', 'Sessions', 'exposure'],
  ['server', 'wrong-response', 'Sessions', 'require'],
]
  test(
    row[1],
    faulty,
    args: [examples[row[0]], row[1], row[2], row[3]],
    suite: 'examples',
    timeout: 120,
  )
endforeach

subdir('kv')
