hot_sources += files(
  'inline_functions.cpp',
)
