sprv_sources += files(
  'combine_chains.cpp',
  'convert_local_chains.cpp',
  'equal_structs.cpp',
  'merge_return.cpp',
  'reduce_load_size.cpp',
  'requirements.cpp',
  'strength_reduction.cpp',
  'strip.cpp',
  'trim_capabilities.cpp',
  'unused_interface.cpp',
  'wrap_kill.cpp',
)
