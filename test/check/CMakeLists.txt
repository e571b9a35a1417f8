# The *.test files here belong to the lit suite.
find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(check-unit-tests ${sources})
target_link_libraries(check-unit-tests PRIVATE check_cli GTest::gmock_main)
add_test(NAME check-unit COMMAND check-unit-tests --gtest_brief=1)

add_test(NAME check-gpu COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/gpu/run.py"
                                "${PROJECT_BINARY_DIR}/bin")
set_tests_properties(check-gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 RUN_SERIAL ON)
