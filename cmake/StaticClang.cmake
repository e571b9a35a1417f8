# The targets `llvm_support` and `clang_frontend`, linked statically so that the program runs on
# machines without LLVM. Debian's Clang package would link the shared libLLVM, and refuses to load
# unless every Clang tool is installed, so the archives are named here.
add_library(llvm_support INTERFACE)
target_include_directories(llvm_support SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm_support INTERFACE LLVMSupport)
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES
                      "rt;dl;m;${ZLIB_ARCHIVE};${ZSTD_ARCHIVE};LLVMDemangle")

set(archives Driver Frontend Options Serialization Parse Sema APINotes Analysis
             AnalysisLifetimeSafety ASTMatchers Edit AST Lex Support Basic)
list(TRANSFORM archives REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/libclang\\1.a")
llvm_map_components_to_libnames(components frontendopenmp frontenddriver frontendhlsl option
                                windowsdriver profiledata bitreader targetparser plugins)
add_library(clang_frontend INTERFACE)
target_link_libraries(clang_frontend INTERFACE "$<LINK_GROUP:RESCAN,${archives}>" ${components}
                                               llvm_support)
