stress = {}
foreach name : ['chaos', 'flood']
  stress += {
    name: executable(
      name,
      name + '.c',
      vd_generator.process(name + '.vd'),
      c_args: '-Wno-unused-parameter',
      dependencies: vedette_dep,
    ),
  }
endforeach

foreach suite, scale : {'stress': 1, 'slow': 50}
  test('flood', stress['flood'], args: scale.to_string(), suite: suite, timeout: 900)
  test('chaos', stress['chaos'], args: (100 * scale).to_string(), suite: suite, timeout: 900)
  test(
    'chaos observed',
    find_program('chaos.sh'),
    args: [stress['chaos'], vedette_command, (16 * scale).to_string()],
    suite: suite,
    timeout: 900,
  )
endforeach
