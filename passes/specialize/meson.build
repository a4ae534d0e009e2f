sprv_sources += files(
  'fold_derived.cpp',
  'freeze.cpp',
  'sizes.cpp',
)
