unit_test_sources += files(
  'analysis_test.cpp',
  'binary_test.cpp',
  'calculator.cpp',
  'driver_test.cpp',
  'fold_test.cpp',
  'ir_test.cpp',
  'rules_test.cpp',
  'sample.cpp',
  'scaling_test.cpp',
  'small_stack.cpp',
)
unit_test_dependencies += dependency('threads')
if get_option('b_sanitize') == 'none' and find_program('valgrind', required: false).found()
  unit_test_environment += {'SPRV_COUNT_INSTRUCTIONS': '1'}
endif
