# sprv_optimize_shaders(<target> SHADERS <file>... [FLAGS <flag>...] [OUTPUT_DIRECTORY <folder>] [OUTPUTS <variable>])
#
# Before <target> is built, optimizes each module to NAME.spv in the folder (by default "optimized" in the current
# binary folder). The flags default to -O. <variable> receives the paths of the results.
function(sprv_optimize_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY;OUTPUTS" "SHADERS;FLAGS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SHADERS)
    message(FATAL_ERROR "usage: sprv_optimize_shaders(<target> SHADERS <file>... [FLAGS <flag>...] "
                        "[OUTPUT_DIRECTORY <folder>] [OUTPUTS <variable>])")
  endif()
  if(NOT arg_FLAGS)
    set(arg_FLAGS -O)
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY optimized)
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(outputs "")
  foreach(shader IN LISTS arg_SHADERS)
    get_filename_component(input "${shader}" ABSOLUTE)
    get_filename_component(name "${shader}" NAME)
    string(REGEX REPLACE "\\.spv(asm)?$" "" name "${name}")
    set(output "${folder}/${name}.spv")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "sprv_optimize_shaders: two shaders would both become ${output}")
    endif()
    add_custom_command(OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND sprv::sprv-opt ${arg_FLAGS} "${input}" -o "${output}"
      DEPENDS "${input}" sprv::sprv-opt
      COMMENT "Optimizing ${name}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()

  # A target of its own works wherever <target> was defined. Each call for one target needs another name.
  string(MD5 digest "${outputs}")
  string(SUBSTRING "${digest}" 0 8 digest)
  add_custom_target(${target}_shaders_${digest} DEPENDS ${outputs})
  add_dependencies(${target} ${target}_shaders_${digest})
  if(arg_OUTPUTS)
    set(${arg_OUTPUTS} "${outputs}" PARENT_SCOPE)
  endif()
endfunction()
