sprv_sources += files(
  'grammar.cpp',
)
