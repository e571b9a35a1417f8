# cudalaunch_add_lint_target(<name> [ALL] [PATHS <path>...] [OPTIONS <option>...])
#
# Adds a target that lints with this build's compile commands: the paths, or else every CUDA file of
# the build. With ALL, the default build runs it.
if(NOT TARGET cudalaunch::lint)
  get_filename_component(_cudalaunch_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_executable(cudalaunch::lint IMPORTED GLOBAL)
  set_target_properties(cudalaunch::lint PROPERTIES
                        IMPORTED_LOCATION "${_cudalaunch_prefix}/bin/cudalaunch-lint")
  unset(_cudalaunch_prefix)
endif()

function(_cudalaunch_export_commands folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _cudalaunch_export_commands("${child}")
  endforeach()
endfunction()

function(cudalaunch_add_lint_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "PATHS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cudalaunch_add_lint_target: put PATHS or OPTIONS before "
                        "'${arg_UNPARSED_ARGUMENTS}'")
  endif()
  set(all "")
  if(arg_ALL)
    set(all ALL)
  endif()
  # At the end, so that it reaches the targets declared before this call and after it.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                 CALL _cudalaunch_export_commands "${CMAKE_SOURCE_DIR}")
  add_custom_target(${name} ${all}
    COMMAND cudalaunch::lint -p "${CMAKE_BINARY_DIR}" ${arg_PATHS} ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
endfunction()
