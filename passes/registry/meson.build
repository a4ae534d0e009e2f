sprv_sources += files(
  'core_flags.cpp',
  'loop_flags.cpp',
  'pipelines.cpp',
  'registry.cpp',
  'setting_flags.cpp',
)
