sprv_sources += files(
  'check_legality.cpp',
  'flatten_arrays.cpp',
  'forward_references.cpp',
  'inline_illegal_calls.cpp',
  'interlocks.cpp',
  'operand_forms.cpp',
  'reconcile_types.cpp',
  'resource_choices.cpp',
  'resources.cpp',
  'split_aggregates.cpp',
  'texel_pointers.cpp',
)
