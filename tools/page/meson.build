tool_sources += files('essentials.c', 'excerpt.c', 'page.c', 'verdict.c')
tool_sources += custom_target(
  input: [
    '../../monitor/lang/embed.sh',
    'page.html',
    'page.css',
    'elements.js',
    'trace.js',
    'focus.js',
    'columns.js',
    'diagram.js',
    'panel.js',
    'main.js',
  ],
  output: 'page_text.c',
  command: [find_program('assemble.sh'), 'page_text', '@INPUT@'],
  capture: true,
)
