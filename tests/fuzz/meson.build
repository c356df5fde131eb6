# Without libFuzzer, each harness only replays the files that it is given.
fuzzing = get_option('fuzz')
tools_dep = declare_dependency(
  dependencies: [monitor_dep, log_dependencies],
  link_with: static_library('tools', objects: vedette_command.extract_all_objects(recursive: false)),
)

harnesses = {
  'aut': tools_dep,
  'csv': tools_dep,
  'export': tools_dep,
  'fc2': tools_dep,
  'imports': tools_dep,
  'jsonl': tools_dep,
  'property': tools_dep,
  'rebeca': tools_dep,
  'redis': kv_dep,
  'remote': declare_dependency(dependencies: internals_dep, sources: vd_generator.process('peer.vd')),
  'trace': declare_dependency(dependencies: monitor_dep, sources: files('trace_mutator.c')),
  'vd': tools_dep,
}

replay_main = static_library('replay', 'replay.c', include_directories: all_headers)
fuzzers = [vedette_command, bank_example, server_example]
foreach name, subject : harnesses
  fuzzers += executable(
    'fuzz-' + name,
    name + '.c',
    c_args: ['-Wno-unused-parameter', '-DSOURCES="@0@"'.format(meson.project_source_root())],
    dependencies: subject,
    include_directories: all_headers,
    link_args: fuzzing ? '-fsanitize=fuzzer' : [],
    link_whole: fuzzing ? [] : replay_main,
  )
endforeach
alias_target('fuzzers', fuzzers)

test(
  'fuzz seeds',
  find_program('replay.sh'),
  args: [meson.project_build_root(), harnesses.keys()],
  depends: fuzzers,
  timeout: 120,
)

# A sanitizer or an emulator needs more address space than this test allows.
if get_option('b_sanitize') == 'none' and not meson.is_cross_build()
  test('limits of readers', find_program('limits.sh'), args: vedette_command, timeout: 120)
endif
