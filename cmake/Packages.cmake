# What is installed beside the programs, and the archive.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(cudalaunch-config-version.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/cudalaunch-config.cmake "${PROJECT_BINARY_DIR}/cudalaunch-config-version.cmake"
        DESTINATION share/cmake/cudalaunch)
install(FILES LICENSE DESTINATION share/doc/cudalaunch)
install(DIRECTORY docs/ DESTINATION share/doc/cudalaunch/docs)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_SYSTEM_NAME "linux-${CMAKE_SYSTEM_PROCESSOR}")
include(CPack)
