# Built by scripts/fuzz only. The parsers are compiled again, with the sanitizers.
set(parsers workspace/Suppression facts/Encoding facts/Expr parse/LaunchBrackets
            parse/CompilerFlags parse/PreambleScan report/Sources)
list(TRANSFORM parsers REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/lint/\\1.cpp")
add_executable(fuzz-parsers EXCLUDE_FROM_ALL Parsers.cpp ${parsers})
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz-parsers PRIVATE -O1 -gline-tables-only ${sanitizers})
target_link_options(fuzz-parsers PRIVATE LINKER:--gc-sections ${sanitizers})
target_link_libraries(fuzz-parsers PRIVATE driver)
# clang-tidy would read each of them twice.
set_target_properties(fuzz-parsers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
