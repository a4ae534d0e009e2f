hot_sources += files(
  'constant_propagation.cpp',
  'implied_conditions.cpp',
  'reassociate.cpp',
  'simplify_instructions.cpp',
  'value_numbering.cpp',
)
