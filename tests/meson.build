criterion_dep = dependency('criterion', required: false, disabler: true)

subdir('base')
subdir('check')
subdir('examples')
subdir('gen')
subdir('lang')
subdir('runtime')
subdir('spin')
subdir('stress')
subdir('trace')
subdir('cli') # uses the support code of trace
