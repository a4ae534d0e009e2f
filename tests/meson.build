# These may come from a prefix, such as a conda environment, that has its own fmt and a newer C++ library.
guests = {'catch2': catch2}
if get_option('benchmarks')
  guests += {'SPIRV-Tools': dependency('SPIRV-Tools')}
endif
foreach name, guest : guests
  if guest.type_name() == 'pkgconfig'
    guests += {name: declare_dependency(
      dependencies: guest.partial_dependency(link_args: true),
      compile_args: '-idirafter' + dependency(name).get_variable('includedir'),
      link_args: '-L' + guest.get_variable('libdir'),
    )}
  endif
endforeach

subdir('support')

# One executable for each folder, named test-FOLDER. A folder adds to the three variables below.
foreach folder : [
  'random', 'fuzz', 'cases', 'cli', 'lavapipe',
  'unit/core', 'unit/text', 'unit/exec', 'unit/loops', 'unit/dropin', 'unit/api',
]
  unit_test_sources = []
  unit_test_dependencies = []
  unit_test_environment = {}
  subdir(folder)
  if unit_test_sources.length() > 0
    area = folder.split('/')[-1]
    test(area,
      executable('test-' + area, unit_test_sources,
        dependencies: [test_support, guests['catch2'], unit_test_dependencies],
        override_options: ['optimization=0'],
        build_by_default: false,
      ),
      depends: sprv_opt,
      env: unit_test_environment,
      timeout: 900,
    )
  endif
endforeach

subdir('install')
if get_option('benchmarks')
  subdir('bench')
endif

test('layering', python, args: [files('layering.py'), meson.project_source_root()])
