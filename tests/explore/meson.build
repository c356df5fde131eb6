explored = {}
foreach name, others : {'farce': [], 'scenes': files('mishaps.c', 'outcomes.c')}
  explored += {
    name: executable(
      name,
      name + '.c',
      others,
      vd_generator.process(name + '.vd'),
      kwargs: actor_program,
    ),
  }
endforeach

foreach name : ['doubts', 'findings', 'outcomes', 'processes', 'sleeps']
  test(
    'explore ' + name,
    find_program(name + '.sh'),
    args: [vedette_command, explored['scenes']],
    timeout: 120,
  )
endforeach

# The hosts hand the driver's state to one another.
test(
  'explore threads',
  vedette_command,
  args: ['test', '--exhaustive', '--', explored['scenes'], 'threads', '2'],
  suite: 'stress',
)

test('explore bugs', find_program('bugs.sh'), args: [vedette_command, bugs_example], timeout: 120)

# A sanitized run takes several times as long to start.
last = get_option('b_sanitize') == 'none' ? '15' : '3'
inject = ['--inject', 'timeouts,failures']
foreach row : [
  ['unreduced', [], ['unreduced', '2', '1', last, '250']],
  ['sampled', [], ['sampled', '4', '1', last, '100']],
  ['with two cycles', [], ['sampled', '6', '1221', '1221', '300']],
  ['with a blocked run', [], ['sampled', '6', '1366', '1366', '300']],
  ['with a late waker', [], ['sampled', '6', '3877', '3877', '400', '-j1']],
  ['with faults', [], ['sampled', '3', '538', '538', '400', inject]],
  ['unreduced at length', 'slow', ['unreduced', '3', '1', '100', '5000']],
  ['unreduced with faults', 'slow', ['unreduced', '1', '101', '140', '5000', inject]],
  ['sampled at length', 'slow', ['sampled', '5', '1', '400', '300']],
  ['sampled with faults', 'slow', ['sampled', '3', '401', '500', '500', inject]],
  ['plain', 'slow', ['plain', '4', '1', '100', '100', '--slack', '40ms']],
]
  test(
    'reduction ' + row[0],
    find_program('reduction.sh'),
    args: [vedette_command, explored['farce'], row[2]],
    suite: row[1],
    timeout: 1200,
  )
endforeach
