sprv_sources += files(
  'c_api.cpp',
)
