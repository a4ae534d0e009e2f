# Catch2 may come from a prefix, such as a conda environment, that has its own fmt and a newer C++ library.
if catch2.type_name() == 'pkgconfig'
  catch2 = declare_dependency(
    dependencies: catch2.partial_dependency(link_args: true),
    compile_args: '-idirafter' + dependency('catch2').get_variable('includedir'),
    link_args: '-L' + catch2.get_variable('libdir'),
  )
endif

subdir('support')

# One executable for each folder, named test-FOLDER. A folder adds to the two lists below.
foreach folder : [
  'unit/core', 'unit/text', 'unit/exec', 'unit/loops', 'unit/dropin', 'unit/api', 'cases', 'cli', 'lavapipe',
  'random',
]
  unit_test_sources = []
  unit_test_dependencies = []
  subdir(folder)
  if unit_test_sources.length() > 0
    area = folder.split('/')[-1]
    test(area,
      executable('test-' + area, unit_test_sources,
        dependencies: [test_support, catch2, unit_test_dependencies],
        override_options: ['optimization=0'],
        build_by_default: false,
      ),
      depends: get_variable('sprv_opt', []),
      timeout: 900,
    )
  endif
endforeach
