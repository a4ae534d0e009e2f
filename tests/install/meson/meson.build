project('engine', 'c', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=plain'])

sprv = dependency('sprv')
executable('embed-c', 'embed.c', dependencies: sprv)
executable('embed-cpp', 'embed.cpp', dependencies: sprv)
executable('custom_pass', 'custom_pass.cpp', dependencies: sprv)

custom_target(input: 'unused-texture.spvasm', output: 'shader.spv', build_by_default: true,
  command: [find_program('sprv-opt'), '-O', '@INPUT@', '-o', '@OUTPUT@'],
)
