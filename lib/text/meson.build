sprv_sources += files(
  'assembler.cpp',
  'decoder.cpp',
  'disassembler.cpp',
  'friendly_names.cpp',
  'header.cpp',
  'lexer.cpp',
  'numbers.cpp',
  'operand_context.cpp',
)
