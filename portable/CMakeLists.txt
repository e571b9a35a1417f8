# The linter's objects, linked again for an older glibc. A function that this glibc lacks stops the
# link, and belongs in NewerLibc.cpp.
add_executable(portable-lint EXCLUDE_FROM_ALL NewerLibc.cpp $<TARGET_OBJECTS:cudalaunch-lint>)
target_link_libraries(portable-lint PRIVATE $<TARGET_PROPERTY:cudalaunch-lint,LINK_LIBRARIES>)
target_link_options(portable-lint PRIVATE $<TARGET_PROPERTY:cudalaunch-lint,LINK_OPTIONS>
                    "SHELL:${CUDALAUNCH_SYSROOT_FLAGS}" -pthread)
set_target_properties(portable-lint PROPERTIES OUTPUT_NAME cudalaunch-lint
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
install(TARGETS portable-lint COMPONENT portable EXCLUDE_FROM_ALL)

# The notices of what is linked in.
foreach(package llvm-22-dev libjemalloc-dev libstdc++-12-dev libtomlplusplus-dev libzstd-dev
        nlohmann-json3-dev zlib1g-dev)
  string(REGEX REPLACE "(-[0-9]+)?-dev$" "" name "${package}")
  install(FILES "/usr/share/doc/${package}/copyright" DESTINATION share/doc/cudalaunch/licenses
          RENAME ${name} COMPONENT portable EXCLUDE_FROM_ALL)
endforeach()
