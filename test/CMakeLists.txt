find_package(GTest REQUIRED)
target_link_libraries(precompiled_gtest PRIVATE GTest::gmock)
find_package(Python3 3.11 REQUIRED)
find_program(LIT lit HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${sources} fuzz/Parsers.cpp)
target_link_libraries(unit-tests PRIVATE driver GTest::gmock_main)
use_precompiled(unit-tests gtest)
target_link_options(unit-tests PRIVATE LINKER:--gc-sections LINKER:--as-needed)
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)
add_subdirectory(fuzz)

add_test(NAME lit COMMAND "${LIT}" --verbose --succinct --show-unsupported "-Dbuild=${PROJECT_BINARY_DIR}"
                          "-Dllvm=${LLVM_TOOLS_BINARY_DIR}" "-Dpython=${Python3_EXECUTABLE}"
                          "${CMAKE_CURRENT_SOURCE_DIR}")

# These drive other programs, from the environment that scripts/test fills.
foreach(suite cache compatibility corpus damage differential layout recording safety triage
  integration limits property saved)
  add_test(NAME ${suite} COMMAND "${PROJECT_BINARY_DIR}/venv/bin/pytest" --quiet -rs
                                 -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/${suite}")
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "CUDALAUNCH_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
