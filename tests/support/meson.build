# Optimizing the whole library again for each test would take minutes.
no_lto = uses_lto and cpp.get_id() == 'gcc' ? ['-fno-lto'] : []

test_support = declare_dependency(
  compile_args: no_lto,
  link_args: no_lto,
  include_directories: '..',
  link_with: static_library('test-support',
    files(
      'arguments.cpp',
      'files.cpp',
      'isolate.cpp',
      'modules.cpp',
      'process.cpp',
      'run_flags.cpp',
      'text.cpp',
      'validate.cpp',
    ),
    cpp_args: [
      no_lto,
      '-DSPRV_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
      '-DSPRV_BUILD_ROOT="@0@"'.format(meson.project_build_root()),
    ],
    include_directories: '..',
    dependencies: sprv_internal,
    build_by_default: false,
  ),
  dependencies: sprv_internal,
)
