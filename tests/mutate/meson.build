scripts = {
  'bank': [small_bank_example, meson.project_source_root() / 'specs/small-bank'],
  'languages': [],
  'operators': [],
  'sharing': [],
  'trouble': [],
}
foreach name, arguments : scripts
  test(
    'mutate ' + name,
    find_program(name + '.sh'),
    args: arguments,
    depends: [vedette_command, libvedette.get_shared_lib(), libvedette.get_static_lib()],
    env: compiler_environment,
    suite: 'mutate',
    timeout: 300,
  )
endforeach
