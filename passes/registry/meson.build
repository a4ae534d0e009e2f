sprv_sources += files(
  'config_file.cpp',
  'core_flags.cpp',
  'drop_in_flags.cpp',
  'drop_in_pipelines.cpp',
  'drop_in_settings.cpp',
  'loop_flags.cpp',
  'pipelines.cpp',
  'registry.cpp',
  'setting_flags.cpp',
  'specialization.cpp',
)
