unit_test_sources += files('case_file.cpp', 'cases_test.cpp')
unit_test_dependencies += cli_internal
