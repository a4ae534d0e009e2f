hot_sources += files(
  'describe.cpp',
  'fission.cpp',
  'fusion.cpp',
  'peeling.cpp',
  'unroll.cpp',
  'unroll_partial.cpp',
  'unswitch.cpp',
)
