foreach name : ['abstractions', 'errors', 'language', 'studies', 'violations']
  test(
    name,
    find_program(name + '.sh'),
    args: [vedette_command, meson.project_source_root() / 'specs/rebeca'],
    suite: 'rebeca',
    timeout: 120,
  )
endforeach
