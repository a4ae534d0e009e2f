sprv_sources += files(
  'private_to_local.cpp',
  'scalar_replacement.cpp',
  'ssa_construction.cpp',
)
