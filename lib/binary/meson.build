hot_sources += files(
  'decoder.cpp',
  'read_context.cpp',
  'read_function.cpp',
  'reader.cpp',
  'write_context.cpp',
  'write_function.cpp',
  'writer.cpp',
)
