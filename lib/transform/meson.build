sprv_sources += files(
  'cfg_edit.cpp',
  'clone.cpp',
  'float_rules.cpp',
  'fold.cpp',
  'fold_float.cpp',
  'fold_integer.cpp',
  'inline.cpp',
  'single_return.cpp',
  'ssa_update.cpp',
)
