unit_test_sources += files(
  'dependence_test.cpp',
  'loop_passes_test.cpp',
  'pressure_test.cpp',
  'scalar_evolution_test.cpp',
  'test_shader.cpp',
)
