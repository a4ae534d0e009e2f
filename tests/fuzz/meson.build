unit_test_sources += files('replay_test.cpp', 'targets.cpp')

if get_option('fuzzers')
  foreach name, target : {'optimize': 'optimizeBytes', 'assemble': 'assembleText'}
    executable('fuzz-' + name, files('fuzzer.cpp', 'targets.cpp'),
      cpp_args: '-DSPRV_FUZZ_TARGET=' + target,
      link_args: '-fsanitize=fuzzer',
      dependencies: test_support,
    )
  endforeach
endif
