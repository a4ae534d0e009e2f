sprv_sources += files(
  'driver.cpp',
)
