hot_sources += files(
  'access_path.cpp',
  'dependence.cpp',
  'exit_tests.cpp',
  'scalar_evolution.cpp',
  'subscript_tests.cpp',
  'trip_count.cpp',
)
