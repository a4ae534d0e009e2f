cmake_minimum_required(VERSION 3.16)
project(engine C CXX)

find_package(sprv 0.1 REQUIRED)
add_executable(embed-c embed.c)
add_executable(embed-cpp embed.cpp)
add_executable(custom_pass custom_pass.cpp)
target_link_libraries(embed-c PRIVATE sprv::sprv)
target_link_libraries(embed-cpp PRIVATE sprv::sprv)
target_link_libraries(custom_pass PRIVATE sprv::shared)

sprv_optimize_shaders(embed-cpp SHADERS unused-texture.spvasm shared-lighting.spvasm)
sprv_optimize_shaders(embed-cpp SHADERS unused-texture.spvasm FLAGS -O --preserve-bindings OUTPUT_DIRECTORY stable)
