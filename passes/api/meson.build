sprv_sources += files(
  'c_api.cpp',
  'uber_shader.cpp',
)
