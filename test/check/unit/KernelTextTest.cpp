#include "lint/support/KernelText.h"

#include <gmock/gmock.h>

namespace cudalaunch {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

const std::string kKernel = "template <int N> __global__ void k(float *p) { p[N] = 1'0 + '}'; }";

auto hashes(const std::string &source) { return definitionHashes(source, "k"); }

TEST(KernelText, LayoutAndSurroundingsDoNotCount) {
  ASSERT_THAT(hashes(kKernel), SizeIs(1));
  for (const std::string &same :
       {"\xef\xbb\xbf" + kKernel, "#include <a.h>\r\n" + kKernel + "\r\nint x;",
        "namespace n { int f() { return 1; }\n" + kKernel + "}",
        "# it's Python\nsource = r'''" + kKernel + "'''\n",
        std::string("template<int N>\r\n__global__ void k( // }\n float* p){/* { */ p[N]=\\\n"
                    "1'0+'}';\n}")})
    EXPECT_EQ(hashes(same), hashes(kKernel)) << same;
}

TEST(KernelText, EveryTokenCounts) {
  for (const auto &[from, to] : {std::pair("int N", "long N"),
                                 {"float", "double"},
                                 {"'}';", "'}'; return;"},
                                 {"__global__", "__launch_bounds__(64) __global__"},
                                 {"void", "void __launch_bounds__(64)"}}) {
    std::string changed = kKernel;
    changed.replace(changed.find(from), std::string_view(from).size(), to);
    EXPECT_THAT(hashes(changed), testing::AllOf(SizeIs(1), testing::Ne(hashes(kKernel)))) << to;
  }
}

TEST(KernelText, FindsEachDefinition) {
  EXPECT_THAT(hashes(kKernel + "template <> __global__ void k<1>(float *) {}"
                               "void __global__ n::k(S s = {}) {}\n"
                               "#define K __global__ void k(int) \\\n {}\n"),
              SizeIs(4));
}

TEST(KernelText, FindsNothingElse) {
  for (const char *source :
       {"", "__global__ void k(int); void f() {}", "__device__ void k() {}",
        "__global__ void kk(int k) { k(); }", "// __global__ void k() {}",
        "puts(\"__global__ void k() {}\");", "#define G __global__\nvoid k() {}",
        "__global__ void k(", "k \"\\", "k /*"})
    EXPECT_THAT(hashes(source), IsEmpty()) << source;
}

} // namespace
} // namespace cudalaunch
