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
