vulkan = dependency('vulkan', required: false)
if vulkan.found()
  unit_test_sources += files(
    'agreement.cpp',
    'device.cpp',
    'instruction_test.cpp',
    'random_program_test.cpp',
    'shader_test.cpp',
  )
  unit_test_dependencies += [random_programs, vulkan]
endif
# What the driver leaks cannot be suppressed by name: it is unloaded before the check.
unit_test_environment += {'ASAN_OPTIONS': 'detect_leaks=0'}
