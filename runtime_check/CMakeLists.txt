# Also configures alone, for a GPU server that has no LLVM: cmake -S runtime_check -B build
cmake_minimum_required(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  file(STRINGS "${root}/CMakeLists.txt" declaration REGEX "^project\\(")
  string(REGEX MATCH "[0-9.]+" version "${declaration}")
  set(CMAKE_BUILD_TYPE Release CACHE STRING "")
  project(cudalaunch-check VERSION ${version} LANGUAGES CXX)
  option(CUDALAUNCH_TESTS "Build the tests" OFF)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  include_directories("${root}")
  find_package(nlohmann_json 3.11 REQUIRED)
  enable_testing()
  set(required REQUIRED)
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(CUDALAUNCH_VERSION="${PROJECT_VERSION}")
# The replay library must not depend on the C++ library of the program that it joins.
add_link_options(-static-libstdc++ -static-libgcc)

# One target a folder, linked only to what it may use.
function(add_check_layer name)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
  add_library(check_${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(check_${name} PUBLIC ${ARGN})
endfunction()

find_package(Threads REQUIRED)
add_check_layer(core nlohmann_json::nlohmann_json Threads::Threads)
add_check_layer(report check_core)
add_check_layer(cli check_report ${CMAKE_DL_LIBS})

# 12.4 is the first whose driver API describes a kernel's parameters.
find_package(CUDAToolkit 12.4 QUIET ${required})
find_path(CUPTI_HEADERS cupti.h ${required}
          HINTS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include")

if(TARGET CUDA::cupti AND CUPTI_HEADERS)
  set(image "${CMAKE_CURRENT_BINARY_DIR}/Kernels")
  # In a conda environment it is not beside nvcc.
  find_program(BIN2C bin2c HINTS "${CUDAToolkit_BIN_DIR}" REQUIRED)
  add_custom_command(
    OUTPUT "${image}.inc"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -fatbin -arch=all-major -std=c++17 "-I${root}"
            -Wno-deprecated-gpu-targets
            "${CMAKE_CURRENT_SOURCE_DIR}/gpu/Kernels.cu" -o "${image}.fatbin"
    COMMAND "${BIN2C}" --const --static --type longlong --name kKernelImage
            "${image}.fatbin" > "${image}.inc"
    DEPENDS gpu/Kernels.cu gpu/Chunk.h core/Element.h core/ValueError.h
    VERBATIM)
  add_check_layer(gpu check_core CUDA::toolkit ${CMAKE_DL_LIBS})
  target_sources(check_gpu PRIVATE "${image}.inc")
  target_include_directories(check_gpu SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

  file(GLOB sources CONFIGURE_DEPENDS helper/*.cpp)
  add_executable(gpu-helper ${sources})
  target_link_libraries(gpu-helper PRIVATE check_gpu)

  file(GLOB sources CONFIGURE_DEPENDS record/*.cpp replay/*.cpp)
  add_library(cudalaunch-replay MODULE ${sources})
  target_link_libraries(cudalaunch-replay PRIVATE check_gpu)
  target_include_directories(cudalaunch-replay SYSTEM PRIVATE "${CUPTI_HEADERS}")
  target_link_options(cudalaunch-replay PRIVATE LINKER:--no-undefined
                      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/replay/exports.map")

  # The build folder is laid out as a prefix is. The library loads CUPTI by name, so the run path
  # leads it to that of this toolkit.
  set(private lib/cudalaunch)
  cmake_path(GET CUDA_cupti_LIBRARY PARENT_PATH cupti)
  set_target_properties(
    gpu-helper cudalaunch-replay
    PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${private}"
               LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${private}"
               BUILD_WITH_INSTALL_RPATH ON)
  set_property(TARGET cudalaunch-replay PROPERTY INSTALL_RPATH "${cupti}")

  add_executable(cudalaunch-check cli/Main.cpp)
  target_link_libraries(cudalaunch-check PRIVATE check_cli)
  add_dependencies(cudalaunch-check gpu-helper cudalaunch-replay)
  install(TARGETS cudalaunch-check)
  install(TARGETS gpu-helper cudalaunch-replay DESTINATION ${private})
elseif(required)
  message(FATAL_ERROR "The CUDA Toolkit lacks CUPTI")
else()
  message(NOTICE "cudalaunch-check is left out: it needs a CUDA Toolkit, 12.4 or later, with CUPTI")
endif()

if(CUDALAUNCH_TESTS)
  add_subdirectory("${root}/test/check" tests)
endif()
