unit_test_sources += files('flags_test.cpp', 'pipelines_test.cpp', 'shaders.cpp')
