project('fmt', 'cpp', version: '12.2.0', license: 'MIT', default_options: ['cpp_std=c++20'])

meson.override_dependency('fmt', declare_dependency(
  include_directories: include_directories('include', is_system: true),
  link_with: static_library('fmt', 'src/format.cc', include_directories: 'include'),
  variables: {'includedir': meson.current_source_dir() / 'include'},
))
