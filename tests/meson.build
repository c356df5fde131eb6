criterion_dep = dependency('criterion', required: false, disabler: true)

subdir('base')
subdir('gen')
subdir('lang')
subdir('trace')
