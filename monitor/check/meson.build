library_sources += files(
  'audience.c',
  'checker.c',
  'course.c',
  'exposure.c',
  'findings.c',
  'instances.c',
  'laws.c',
  'member.c',
  'roster.c',
  'scope.c',
)
