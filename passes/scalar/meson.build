sprv_sources += files(
  'constant_propagation.cpp',
  'simplify_instructions.cpp',
  'value_numbering.cpp',
)
