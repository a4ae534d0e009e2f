header_folder = get_option('includedir') / 'sprv'

generated_grammar = custom_target('grammar',
  input: '../../lib/spirv/generate_grammar.py',
  output: ['spirv.h', 'grammar_tables.inc'],
  depend_files: '../../lib/spirv/recent_names.py',
  command: [python, '-B', '@INPUT@', grammar_folder, '@OUTPUT0@', '@OUTPUT1@'],
  install: true,
  install_dir: [header_folder, false],
  install_tag: 'devel',
)

configure_file(
  output: 'version.h',
  configuration: {'SPRV_VERSION': '"@0@"'.format(meson.project_version())},
  install_dir: header_folder,
)

install_subdir('.', install_dir: header_folder, strip_directory: true, exclude_files: 'meson.build')
