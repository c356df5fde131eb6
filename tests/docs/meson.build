test(
  'demo',
  find_program(meson.project_source_root() / 'examples/demo.sh'),
  args: [vedette_command, server_example],
  suite: 'examples',
)

test('api names', find_program('api.sh'), suite: 'docs')
test('links', find_program('links.sh'), suite: 'docs')

if not plain_cc_links
  subdir_done()
endif

foreach page : [
  'api',
  'building',
  'command',
  'examples',
  'export',
  'graphs',
  'hosting',
  'io',
  'language',
  'lint',
  'logs',
  'mutate',
  'networks',
  'pictures',
  'properties',
  'prove',
  'runtime',
  'show',
  'testing',
  'traces',
  'tutorial',
  'unit-tests',
  'verify',
]
  test(
    page,
    find_program('page.sh'),
    args: [meson.project_build_root(), meson.project_source_root() / 'docs' / page + '.md'],
    depends: [
      vedette_command,
      libvedette.get_shared_lib(),
      libvedette.get_static_lib(),
      kv_example,
    ],
    suite: 'docs',
    timeout: 120,
  )
endforeach
