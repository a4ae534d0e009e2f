bench_support = declare_dependency(
  link_with: static_library('bench-support', files('peer.cpp', 'samples.cpp'),
    dependencies: [test_support, guests['SPIRV-Tools']],
  ),
  dependencies: [test_support, guests['SPIRV-Tools']],
)

executable('sprv-bench', files('heap_meter.cpp', 'process_time.cpp', 'speed.cpp'),
  dependencies: [bench_support, random_programs],
  # Time the library as sprv-opt links it.
  link_args: uses_lto ? ['-flto=auto'] : [],
)

executable('sprv-bench-specialize', 'specialization.cpp', dependencies: bench_support)

vulkan = dependency('vulkan', required: false)
if vulkan.found()
  executable('sprv-radv', files('layout.cpp', 'machine_code.cpp', 'radv.cpp'), dependencies: [bench_support, vulkan])
endif
