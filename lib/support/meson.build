hot_sources += files(
  'arena.cpp',
  'diagnostic.cpp',
)
