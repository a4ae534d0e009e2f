unit_test_sources += files()
