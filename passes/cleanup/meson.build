hot_sources += files(
  'control_flow.cpp',
  'dead_code.cpp',
  'dead_components.cpp',
  'dead_functions.cpp',
  'dead_globals.cpp',
  'merge_blocks.cpp',
)
