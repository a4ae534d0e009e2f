hot_sources += files(
  'array_copies.cpp',
  'common_uniforms.cpp',
  'component_loads.cpp',
  'dead_stores.cpp',
  'output_buffering.cpp',
  'private_to_local.cpp',
  'scalar_replacement.cpp',
  'ssa_construction.cpp',
)
