project('sprv', 'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'],
)

python = import('python').find_installation()
fmt = dependency('fmt')
headers = dependency('SPIRV-Headers')
grammar_folder = headers.get_variable(pkgconfig: 'includedir') / 'spirv' / 'unified1'

subdir('include/sprv')

sprv_sources = [generated_grammar]
subdir('lib')
subdir('passes')

private_includes = include_directories('include', 'lib', 'passes')
sprv_library = static_library('sprv', sprv_sources,
  include_directories: private_includes,
  dependencies: fmt,
)
sprv_internal = declare_dependency(
  sources: generated_grammar,
  include_directories: private_includes,
  link_with: sprv_library,
  dependencies: fmt,
)

subdir('bin')

catch2 = dependency('catch2-with-main', version: '>=3', required: get_option('tests'))
subdir('tests', if_found: catch2)
