unit_test_sources += files('assembly_test.cpp', 'input_test.cpp', 'numbers_test.cpp')
