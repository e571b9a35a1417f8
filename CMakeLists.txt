cmake_minimum_required(VERSION 3.25)
project(cudalaunch-lint VERSION 0.1.0 LANGUAGES NONE)

set(CUDALAUNCH_PREBUILT "" CACHE PATH "A finished build to install, in place of compiling")
if(CUDALAUNCH_PREBUILT)
  install(SCRIPT "${CUDALAUNCH_PREBUILT}/cmake_install.cmake")
  return()
endif()
if(SKBUILD)
  # pip would take the compiler that Python was built with.
  find_program(CMAKE_C_COMPILER clang-22 REQUIRED)
  find_program(CMAKE_CXX_COMPILER clang++-22 REQUIRED)
endif()
enable_language(C CXX)

option(CUDALAUNCH_TESTS "Build the tests" ON)
option(CUDALAUNCH_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# libstdc++ 12 deprecates a function that its own std::stable_sort calls.
add_compile_options(-Wall -Wextra -Wno-deprecated-declarations
                    "$<$<BOOL:${CUDALAUNCH_WERROR}>:-Werror>")
include_directories("${PROJECT_SOURCE_DIR}")
include(cmake/Embed.cmake)

find_package(nlohmann_json 3.11 REQUIRED)
# Its CMake package would link a shared library, which the program must not need.
find_path(TOMLPLUSPLUS_HEADERS toml++/toml.h REQUIRED)
add_library(tomlplusplus INTERFACE)
target_include_directories(tomlplusplus SYSTEM INTERFACE "${TOMLPLUSPLUS_HEADERS}")
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
include(cmake/StaticClang.cmake)

enable_testing()
add_subdirectory(lint)
add_subdirectory(rules)
add_subdirectory(runtime_check)
include(cmake/Packages.cmake)

if(CUDALAUNCH_TESTS)
  add_subdirectory(calibration)
  add_subdirectory(test)
endif()
