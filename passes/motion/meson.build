hot_sources += files(
  'branch_redundancy.cpp',
  'common_values.cpp',
  'if_conversion.cpp',
  'loop_invariants.cpp',
)
