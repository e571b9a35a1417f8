# Reading the libraries' headers is half of the time that compiling or linting a file takes.
# use_precompiled(<target> <set>) gives a target one of the sets below, each compiled once.
set(standard <algorithm> <cmath> <filesystem> <functional> <map> <memory> <optional> <ranges> <set>
             <span> <string> <unordered_map> <variant> <vector>)
set(support ${standard} <llvm/ADT/DenseSet.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h>
            <llvm/ADT/StringMap.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
            <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h> <llvm/Support/MemoryBuffer.h>)
set(clang ${support} <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
          <clang/AST/StmtCXX.h> <clang/Lex/Preprocessor.h> <clang/Sema/Sema.h>)
set(gtest ${support} <gmock/gmock.h>)

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/Empty.cpp" CONTENT "")
foreach(headers support clang gtest)
  add_library(precompiled_${headers} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/Empty.cpp")
  target_link_libraries(precompiled_${headers} PRIVATE llvm_support)
  target_precompile_headers(precompiled_${headers} PRIVATE ${${headers}})
  # With times in it, ccache could reuse neither it nor what is compiled with it.
  target_compile_options(precompiled_${headers} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
endforeach()

function(use_precompiled target headers)
  target_precompile_headers(${target} REUSE_FROM precompiled_${headers})
endfunction()
