project('sprv', 'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20',
    'buildtype=release',
    'warning_level=2',
    'b_ndebug=if-release',
    'pkgconfig.relocatable=true',
  ],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')
python = find_program('python3')

fmt = dependency('fmt', version: '>=9')
if get_option('fmt_header_only')
  fmt = declare_dependency(
    include_directories: include_directories(fmt.get_variable('includedir')),
    compile_args: '-DFMT_HEADER_ONLY',
  )
endif

grammar_folder = dependency('SPIRV-Headers').get_variable('includedir') / 'spirv' / 'unified1'
# SPIRV-Headers.pc gives one version for every release, so look for something that came with this one.
if not fs.read(grammar_folder / 'spirv.core.grammar.json').contains('SPV_EXT_descriptor_heap')
  warning('The SPIR-V grammar in', grammar_folder, 'is older than Vulkan SDK 1.4.341. Modules that use what it lacks',
    'will be passed through unoptimized. For a current one, configure with --force-fallback-for=SPIRV-Headers.')
endif

# One compilation serves both libraries: the static one must lose no speed to the shared one, and link without LTO.
add_project_arguments(cpp.get_supported_arguments('-fno-semantic-interposition', '/utf-8'), language: 'cpp')
if cpp.get_argument_syntax() == 'gcc' and get_option('b_lto')
  add_project_arguments(cpp.get_supported_arguments('-ffat-lto-objects'), language: 'cpp')
endif

profile = get_option('profile')
if profile != 'off' and cpp.get_id() != 'gcc'
  error('The option "profile" needs GCC.')
endif
hot_args = {
  'off': [],
  'generate': ['-fprofile-generate'],
  # A function that was edited after the training does without its profile.
  'use': ['-fprofile-use', '-Wno-missing-profile', '-Wno-coverage-mismatch', '-flto', '-ffat-lto-objects'],
}[profile]
profile_link_args = {
  'off': [],
  'generate': ['-fprofile-generate'],
  # GCC 12 loses track of SmallVector's capacity, and thinks that it frees its inline storage.
  'use': ['-flto=auto', '-Wno-free-nonheap-object'],
}
add_project_link_arguments(profile_link_args[profile], language: 'cpp')
uses_lto = get_option('b_lto') or profile == 'use'
# For programs whose speed does not matter: optimizing the whole library again for each would take minutes.
no_lto = uses_lto and cpp.get_id() == 'gcc' ? ['-fno-lto'] : []
without_lto = declare_dependency(compile_args: no_lto, link_args: no_lto)
if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
endif

subdir('include/sprv')

# The hot sources are those that -O runs. Only they are compiled twice for a profile.
hot_sources = [generated_grammar]
sprv_sources = [generated_grammar[0]]
subdir('lib')
subdir('passes')

private_includes = include_directories('include', 'lib', 'passes')
hot_library = static_library('sprv-hot', hot_sources,
  include_directories: private_includes,
  dependencies: fmt,
  cpp_args: hot_args,
  pic: true,
)
sprv_libraries = both_libraries('sprv', sprv_sources,
  objects: hot_library.extract_all_objects(recursive: false),
  include_directories: private_includes,
  dependencies: fmt,
  version: meson.project_version(),
  soversion: '0.1',
  install: true,
)
sprv_library = sprv_libraries.get_static_lib()

# For embedders, and for the code of this project that may include its private headers.
sprv_dep = declare_dependency(sources: generated_grammar[0], include_directories: 'include', link_with: sprv_library)
sprv_internal = declare_dependency(include_directories: private_includes, dependencies: [sprv_dep, fmt])
meson.override_dependency('sprv', sprv_dep)

subdir('bin')
subdir('packaging')

catch2 = dependency('catch2-with-main',
  version: '>=3',
  required: get_option('tests').disable_auto_if(meson.is_subproject()),
  default_options: ['tests=false', 'werror=false'],
)
subdir('tests', if_found: catch2)
