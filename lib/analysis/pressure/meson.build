hot_sources += files(
  'liveness.cpp',
  'pressure.cpp',
  'uniformity.cpp',
)
