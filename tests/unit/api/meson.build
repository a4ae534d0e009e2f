unit_test_sources += files(
  'c_api_test.cpp',
  'diagnostic_test.cpp',
  'examples_test.cpp',
  'optimizer_test.cpp',
  'threads_test.cpp',
)
unit_test_dependencies += [random_programs, dependency('threads')]
