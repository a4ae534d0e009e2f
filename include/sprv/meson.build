generated_grammar = custom_target('grammar',
  input: '../../lib/spirv/generate_grammar.py',
  output: ['spirv.h', 'grammar_tables.inc'],
  depend_files: '../../lib/spirv/recent_names.py',
  command: [python, '-B', '@INPUT@', grammar_folder, '@OUTPUT0@', '@OUTPUT1@'],
)
