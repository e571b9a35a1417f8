#include "lint/parse/CompilerFlags.h"

#include <gmock/gmock.h>

namespace cudalaunch {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

CompilerFlags read(llvm::StringRef command, FlagSource source = FlagSource::Nvcc) {
  return llvm::cantFail(translateFlags(splitCommand(command), "/absent", source));
}

TEST(CompilerFlags, KeepMacrosInEverySpelling) {
  EXPECT_THAT(read("-DA -D B=2 --define-macro C=3,D -D=E --undefine-macro=F").parse,
              ElementsAre("-DA", "-DB=2", "-DC=3", "-DD", "-DE", "-UF"));
  EXPECT_THAT(read(R"x('-DA=f(x,y)' '-DB="x,y"' '-DC=x\\,y' -DD=4,64)x").parse,
              ElementsAre("-DA=f(x,y)", R"(-DB="x,y")", "-DC=x,y", "-DD=4,64"));
  EXPECT_THAT(read("-DA=x,y", FlagSource::OtherCompiler).parse, ElementsAre("-DA=x,y"));
}

TEST(CompilerFlags, MakeFoldersAbsolute) {
  EXPECT_THAT(read("-Ia,/b -I ./c -isystem=/d -isystem e -isystem/f --include-path='g h'").parse,
              ElementsAre("-I/absent/a", "-I/b", "-I/absent/c", "-isystem/d", "-isystem/absent/e",
                          "-isystem/f", "-I/absent/g h"));
}

TEST(CompilerFlags, DropTheValuesOfOtherToolsFlags) {
  for (const FlagSource source : {FlagSource::Nvcc, FlagSource::User})
    EXPECT_THAT(read("-forward-unknown-to-host-compiler -Xptxas -v -Xptxas -DX -ccbin g++ -x cu "
                     "-Xcompiler=-fPIC,-Wall -Werror all-warnings --threads 4 -MD -MT a.o -MF a.d "
                     "-Xclang -load -Xclang a.so -lineinfo -c -o a.o -std=c++14",
                     source)
                    .parse,
                IsEmpty());
}

TEST(CompilerFlags, TakeTheHostCompilersMacros) {
  EXPECT_THAT(read("-Xcompiler=-fPIC,-DA --compiler-options '-O2 -DB'").parse,
              ElementsAre("-DA", "-DB"));
}

TEST(CompilerFlags, PassOnOnlyTheUsersUnknownFlags) {
  EXPECT_THAT(read("nvcc --novel a.cu").parse, IsEmpty());
  EXPECT_THAT(read("--novel", FlagSource::User).parse, ElementsAre("--novel"));
}

TEST(CompilerFlags, FindTheOldestTarget) {
  EXPECT_EQ(read("--generate-code=arch=compute_80,code=[compute_80,sm_80]").targets,
            (std::set<int>{80}));
  EXPECT_EQ(read("-gencode arch=compute_100,code=sm_100 -arch sm_90a").targets,
            (std::set<int>{90, 100}));
  EXPECT_EQ(read("--cuda-gpu-arch=sm_75 --offload-arch=sm_61").targets, (std::set<int>{61, 75}));
  EXPECT_EQ(read("-arch=native -o sm_50.o").targets, (std::set<int>{}));
}

TEST(CompilerFlags, KeepWhatChangesRegisters) {
  EXPECT_THAT(read("-maxrregcount 32 --use_fast_math -rdc=true").codegen,
              ElementsAre("-maxrregcount=32", "--use_fast_math", "-rdc=true"));
}

TEST(CompilerFlags, NameAFlagThatLacksItsValue) {
  EXPECT_EQ(toString(translateFlags({"-I"}, "/", FlagSource::User).takeError()),
            "the compiler flag '-I' needs a value");
}

} // namespace
} // namespace cudalaunch
