unit_test_sources += files(
  'compare_test.cpp',
  'execute_test.cpp',
  'rounding_test.cpp',
  'shaders.cpp',
  'undefined_test.cpp',
  'verify_test.cpp',
)
