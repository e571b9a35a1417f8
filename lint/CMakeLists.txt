# One library a folder, linked only to what it may use.
function(add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_layer(facts llvm_support nlohmann_json::nlohmann_json)
add_layer(parse facts clang_frontend)
add_layer(extract parse)
add_layer(model facts)
add_layer(advice model)
add_layer(report facts)
add_layer(driver extract model rules report tomlplusplus)
add_layer(lsp driver LLVMSupportLSP)

set(own "${CMAKE_CURRENT_SOURCE_DIR}/parse/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${own}" "${own}/*.h")
embed_files(parse ownHeaders "${own}" ${headers})

set(builtin "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
file(GLOB headers RELATIVE "${builtin}" "${builtin}/std*.h" "${builtin}/__std*.h"
     "${builtin}/__float*.h")
embed_files(parse clangHeaders "${builtin}" ${headers} float.h inttypes.h iso646.h limits.h)

set(folder "${CMAKE_CURRENT_SOURCE_DIR}/model/gpus")
file(GLOB profiles CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.json")
embed_files(model gpuProfiles "${folder}" ${profiles})

target_precompile_headers(extract PRIVATE <clang/AST/ASTContext.h> <clang/AST/Attr.h>
                          <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>)

add_executable(cudalaunch-lint driver/Main.cpp)
target_link_libraries(cudalaunch-lint PRIVATE lsp)
target_compile_definitions(driver PUBLIC CUDALAUNCH_VERSION="${PROJECT_VERSION}")
target_link_options(cudalaunch-lint PRIVATE LINKER:--gc-sections LINKER:--as-needed
                    -static-libstdc++ -static-libgcc)
install(TARGETS cudalaunch-lint)
