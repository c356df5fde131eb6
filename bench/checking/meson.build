# The sources have string keys. Their twins with integer keys differ by one substitution.
systems = {
  'string': files('system.vd'),
  'int': custom_target(
    input: 'system.vd',
    output: 'system.vd',
    command: ['sed', 's/string/int/g', '@INPUT@'],
    capture: true,
  ),
}

checking_programs = [vedette_command, stopwatch]
foreach type, system : systems
  flags = ['-DHAS_STRING_KEYS=@0@'.format((type == 'string').to_int()), '-Wno-unused-parameter']
  checking_programs += executable(
    'generate-' + type,
    ['generate.c', 'print.c', 'story.c', 'system.c'],
    vd_generator.process(system),
    c_args: flags,
    dependencies: vedette_dep,
  )
  checking_programs += executable(
    'checker-' + type,
    ['peers/checker.c', 'peers/map.c'],
    c_args: flags,
    dependencies: dependency('libxxhash'),
  )
endforeach
alias_target('checking-programs', checking_programs)

test(
  'checking',
  find_program('run'),
  args: ['-v', meson.project_build_root()],
  depends: checking_programs,
  suite: 'bench',
  timeout: 120,
)
