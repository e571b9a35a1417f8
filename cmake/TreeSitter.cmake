# tree-sitter and its Python grammar, as one static library. Debian has no package of the grammar,
# so pip fetches the archives that tree-sitter.txt pins.
set(CUDALAUNCH_ARCHIVES "${PROJECT_BINARY_DIR}/archives" CACHE PATH
    "Where the archives of cmake/tree-sitter.txt are kept; those that are there are not fetched")

block()
  set(pins "${CMAKE_CURRENT_LIST_DIR}/tree-sitter.txt")
  set(root "${PROJECT_BINARY_DIR}/tree-sitter")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${pins}")

  function(fetch_archives)
    find_program(CUDALAUNCH_PYTHON python3 REQUIRED)
    # Under `pip install`, these would hide the new environment's pip from itself.
    set(clean "${CMAKE_COMMAND}" -E env --unset=PYTHONPATH --unset=PIP_BUILD_TRACKER)
    execute_process(COMMAND ${clean} "${CUDALAUNCH_PYTHON}" -m venv "${root}/venv"
                    COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${clean} "${root}/venv/bin/pip" download --quiet
                            --disable-pip-version-check --no-deps --require-hashes
                            --no-binary tree-sitter,tree-sitter-python
                            --dest "${CUDALAUNCH_ARCHIVES}" -r "${pins}"
                    COMMAND_ERROR_IS_FATAL ANY)
  endfunction()

  # Sets `result` to the folder that holds the package's sources.
  function(unpack package stem result)
    file(STRINGS "${pins}" pin REGEX "^${package}==")
    string(REGEX MATCH "==([0-9.]+) --hash=sha256:([0-9a-f]+)" pin "${pin}")
    set(name "${stem}-${CMAKE_MATCH_1}")
    set(archive "${CUDALAUNCH_ARCHIVES}/${name}.tar.gz")
    if(NOT EXISTS "${root}/${name}.unpacked")
      if(NOT EXISTS "${archive}")
        fetch_archives()
      endif()
      file(SHA256 "${archive}" hash)
      if(NOT hash STREQUAL CMAKE_MATCH_2)
        message(FATAL_ERROR "${archive} does not have the hash in ${pins}")
      endif()
      file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${root}")
      file(TOUCH "${root}/${name}.unpacked")
    endif()
    set(${result} "${root}/${name}" PARENT_SCOPE)
  endfunction()

  unpack(tree-sitter tree-sitter runtime)
  unpack(tree-sitter-python tree_sitter_python grammar)
  set(core "${runtime}/tree_sitter/core/lib")
  # The grammar's archive lacks these headers, which are copies of the runtime's.
  file(COPY "${core}/src/alloc.h" "${core}/src/array.h" "${core}/src/parser.h"
       DESTINATION "${grammar}/src/tree_sitter")

  add_library(tree_sitter STATIC "${core}/src/lib.c" "${grammar}/src/parser.c"
                                 "${grammar}/src/scanner.c")
  target_include_directories(tree_sitter SYSTEM PUBLIC "${core}/include" PRIVATE "${core}/src")
  target_compile_options(tree_sitter PRIVATE -w)

  set(notices DESTINATION share/doc/cudalaunch/licenses COMPONENT share)
  install(FILES "${runtime}/LICENSE" ${notices} RENAME tree-sitter)
  install(FILES "${grammar}/LICENSE" ${notices} RENAME tree-sitter-python)
  install(FILES "${core}/src/unicode/LICENSE" ${notices} RENAME tree-sitter-unicode
          OPTIONAL)
endblock()
