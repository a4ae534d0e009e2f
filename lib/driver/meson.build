hot_sources += files(
  'driver.cpp',
)
