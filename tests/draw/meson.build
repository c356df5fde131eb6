test('draw', find_program('graph.sh'), args: [vedette_command, meson.project_source_root()])
test(
  'draw through Graphviz',
  find_program('picture.sh'),
  args: [vedette_command, meson.project_source_root()],
  timeout: 120,
)
