hot_sources += files(
  'block.cpp',
  'builder.cpp',
  'debug_info.cpp',
  'decorations.cpp',
  'function.cpp',
  'inheritance.cpp',
  'inst.cpp',
  'interning.cpp',
  'logical_match.cpp',
  'module.cpp',
  'type.cpp',
)
