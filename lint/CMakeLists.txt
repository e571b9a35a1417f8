# One library a folder, linked only to what it may use. test/layout holds each #include to the same.
function(add_layer name headers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  use_precompiled(${name} ${headers})
endfunction()

add_layer(support support llvm_support nlohmann_json::nlohmann_json)
add_layer(facts support support)
add_layer(workers support facts)
add_layer(library support facts)
add_layer(python support facts tree_sitter)
add_layer(parse clang library python clang_frontend)
add_layer(extract clang parse)
add_layer(gpu support facts)
add_layer(model support gpu)
add_layer(report support gpu)
add_layer(rewrite support model report)
add_layer(fix support rewrite)
add_layer(analysis support rules workers)
add_layer(workspace support parse rules tomlplusplus)
add_layer(driver support extract analysis workspace)
add_layer(lsp support driver LLVMSupportLSP)
add_layer(cli support lsp)
# Encoding.h takes structs apart with C++26's `auto &[...parts]`.
target_compile_options(facts PUBLIC -Wno-c++26-extensions)

set(checks _ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb)
target_compile_definitions(parse PRIVATE CUDALAUNCH_WARNING_CHECKS="${checks}")
target_link_options(parse INTERFACE "LINKER:--wrap=${checks}")

set(own "${CMAKE_CURRENT_SOURCE_DIR}/library/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${own}" "${own}/*.h" "${own}/*.cuh")
embed_files(parse ownHeaders "${own}" ${headers})

set(builtin "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
file(GLOB headers RELATIVE "${builtin}" "${builtin}/std*.h" "${builtin}/__std*.h"
     "${builtin}/__float*.h")
embed_files(parse clangHeaders "${builtin}" ${headers} float.h inttypes.h iso646.h limits.h)

set(folder "${CMAKE_CURRENT_SOURCE_DIR}/gpu/gpus")
file(GLOB profiles CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.json")
embed_files(gpu gpuProfiles "${folder}" ${profiles})

add_executable(cudalaunch-lint cli/Main.cpp)
# With glibc's allocator a run takes a quarter longer.
find_library(JEMALLOC_ARCHIVE libjemalloc_pic.a REQUIRED)
target_link_libraries(cudalaunch-lint PRIVATE cli "${JEMALLOC_ARCHIVE}")
use_precompiled(cudalaunch-lint support)
target_compile_definitions(driver PUBLIC CUDALAUNCH_VERSION="${PROJECT_VERSION}")
# A cache entry is valid for one build id.
target_link_options(support INTERFACE LINKER:--build-id=sha1)
target_link_options(cudalaunch-lint PRIVATE LINKER:--gc-sections LINKER:--as-needed
                    -static-libstdc++ -static-libgcc)
install(TARGETS cudalaunch-lint)
