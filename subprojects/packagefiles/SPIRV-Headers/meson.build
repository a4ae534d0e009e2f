project('SPIRV-Headers', version: '1.4.350.0', license: 'MIT')

meson.override_dependency('SPIRV-Headers', declare_dependency(
  include_directories: 'include',
  variables: {'includedir': meson.current_source_dir() / 'include'},
))
