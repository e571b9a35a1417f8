# What is installed beside the programs.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(cudalaunch-config-version.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/cudalaunch-config.cmake "${PROJECT_BINARY_DIR}/cudalaunch-config-version.cmake"
        DESTINATION share/cmake/cudalaunch COMPONENT share)
install(FILES LICENSE DESTINATION share/doc/cudalaunch COMPONENT share)
install(DIRECTORY docs/ DESTINATION share/doc/cudalaunch/docs COMPONENT share)
