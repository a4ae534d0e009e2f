sprv_sources += files(
  'dead_calls.cpp',
  'dead_members.cpp',
  'equal_functions.cpp',
  'index_constants.cpp',
  'inline_for_size.cpp',
  'load_order.cpp',
  'pass_by_value.cpp',
  'prune_signatures.cpp',
  'signatures.cpp',
)
