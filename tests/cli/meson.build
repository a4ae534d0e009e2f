unit_test_sources += files(
  'batch_test.cpp',
  'command_line_test.cpp',
  'inspection_test.cpp',
  'manual_test.cpp',
  'output_test.cpp',
  'report_test.cpp',
  'workspace.cpp',
)
unit_test_dependencies += cli_internal
