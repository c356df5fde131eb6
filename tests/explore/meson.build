explored = {}
foreach name : ['farce', 'scenes']
  explored += {
    name: executable(
      name,
      name + '.c',
      vd_generator.process(name + '.vd'),
      c_args: '-Wno-unused-parameter',
      dependencies: [vedette_dep, dependency('threads')],
      include_directories: all_headers,
    ),
  }
endforeach

foreach name : ['doubts', 'findings', 'outcomes']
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
last = get_option('b_sanitize') == 'none' ? '30' : '6'
foreach name, bounds : {
  'unreduced': {'quick': ['2', '1', last, '250'], 'slow': ['3', '1', '100', '10000']},
  'sampled': {'quick': ['4', '1', last, '100'], 'slow': ['5', '1', '600', '500']},
}
  foreach pace, arguments : bounds
    test(
      'reduction ' + name,
      find_program('reduction.sh'),
      args: [vedette_command, explored['farce'], name, arguments],
      suite: pace == 'slow' ? 'slow' : [],
      timeout: 1200,
    )
  endforeach
endforeach
