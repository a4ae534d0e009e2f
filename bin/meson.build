# All but `main`, so that the manual's generator and the tests can use it too.
cli_internal = declare_dependency(
  include_directories: '.',
  link_with: static_library('sprv-cli',
    files(
      'batch/batch.cpp',
      'batch/in_order.cpp',
      'batch/jobs.cpp',
      'batch/outcome.cpp',
      'batch/progress.cpp',
      'batch/worker.cpp',
      'command_line.cpp',
      'compare.cpp',
      'inspect/diff.cpp',
      'inspect/graph.cpp',
      'inspect/interface.cpp',
      'inspect/listing.cpp',
      'inspect/need_chains.cpp',
      'inspect/pass_times.cpp',
      'inspect/pass_watcher.cpp',
      'inspect/printable.cpp',
      'inspect/snapshots.cpp',
      'inspect/why_live.cpp',
      'io/files.cpp',
      'io/system.cpp',
      'manual/documents.cpp',
      'manual/help.cpp',
      'manual/reference.cpp',
      'options.cpp',
      'report/entry_points.cpp',
      'report/json.cpp',
      'report/report.cpp',
      'report/sha256.cpp',
    ),
    # GCC 12 sees overlapping copies in std::string that are not there.
    cpp_args: cpp.get_id() == 'gcc' and cpp.version().version_compare('<13') ? ['-Wno-restrict'] : [],
    dependencies: sprv_internal,
  ),
  dependencies: [sprv_internal, dependency('threads')],
)

# Loading the shared C++ library takes longer than optimizing a small shader.
static_runtime = ['-static-libstdc++', '-static-libgcc']
has_static_runtime = (
  host_machine.system() == 'linux' and get_option('b_sanitize') == 'none'
  and cpp.has_multi_link_arguments(static_runtime)
)
sprv_opt = executable('sprv-opt', 'main.cpp', has_static_runtime ? ['embedded_fmt.cpp', 'recycling_heap.cpp'] : [],
  cpp_args: hot_args,
  link_args: has_static_runtime ? static_runtime + '-Wl,--gc-sections' : [],
  dependencies: cli_internal,
  install: true,
)
meson.override_find_program('sprv-opt', sprv_opt)

manual = []
if meson.can_run_host_binaries()
  manual_tool = executable('sprv-manual', 'manual/main.cpp', dependencies: [cli_internal, without_lto])
  manual = custom_target('manual',
    output: ['sprv-opt.1', 'sprv-opt.bash', '_sprv-opt', 'sprv-opt.fish'],
    command: [manual_tool, '@OUTPUT@'],
    install: true,
    install_dir: [
      get_option('mandir') / 'man1',
      get_option('datadir') / 'bash-completion' / 'completions',
      get_option('datadir') / 'zsh' / 'site-functions',
      get_option('datadir') / 'fish' / 'vendor_completions.d',
    ],
  )
endif
