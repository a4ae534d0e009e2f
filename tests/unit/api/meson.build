unit_test_sources += files('diagnostic_test.cpp')
