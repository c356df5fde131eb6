if not find_program('z3', required: false).found()
  subdir_done()
endif

proof_arguments = [vedette_command, meson.project_source_root() / 'specs']
foreach name : ['classes_data', 'classes_reports', 'classes_turns', 'components', 'environment', 'refusals', 'studies']
  test(name + ' of proofs', find_program(name + '.sh'), args: proof_arguments, suite: 'prove', timeout: 120)
endforeach

# The first and last seeds of each, in the default suite and then in the slow one.
random_seeds = {
  'design': [['1', '4'], ['7', '600']],
  'turns': [['1', '15'], ['16', '500']],
  'values': [['3', '4'], ['5', '40']],
}
foreach name, seeds : random_seeds
  generator = executable('random-' + name, 'random_' + name + '.c', include_directories: include_directories('../..'))
  script = find_program('random_' + name + '.sh')
  title = 'proofs of random ' + name
  test(title, script, args: [proof_arguments, generator, seeds[0]], suite: 'prove', timeout: 120)
  test(title + ' at length', script, args: [proof_arguments, generator, seeds[1]], suite: 'slow', timeout: 1800)
endforeach
