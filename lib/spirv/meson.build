hot_sources += files(
  'grammar.cpp',
)
