#include "lint/python/EmbeddedCuda.h"

#include <gmock/gmock.h>

#include <sstream>

namespace cudalaunch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string kKernel = "import cupy\nk = cupy.RawKernel('__global__ void k() {}', 'k')\n";

EmbeddedCuda translate(const std::string &text) { return translatePython("/src/a.py", text); }

std::string lineOf(const std::string &text, int number) {
  std::istringstream lines(translate(text).source);
  std::string line;
  while (number-- > 0)
    std::getline(lines, line);
  return line;
}

std::string reasonFor(const std::string &text) {
  const EmbeddedCuda cuda = translate(text);
  return cuda.skipped.empty() ? "" : cuda.skipped[0].message;
}

TEST(Python, KeepsLinesAndColumns) {
  EXPECT_EQ(lineOf(kKernel, 2).find("__global__"), 20U);
  EXPECT_EQ(lineOf(kKernel + "if 1:\n  k((2,), (32,), ())", 4).find("k<<<dim3(2), dim3(32)"), 2U);
}

TEST(Python, IgnoresByteOrderMarkAndCarriageReturns) {
  EXPECT_EQ(translate("\xEF\xBB\xBFimport cupy\r\ncupy.RawModule(code='''a\r\nb''')\r\n").source,
            translate("import cupy\ncupy.RawModule(code='''a\nb''')\n").source);
}

TEST(Python, FoldsAsPythonDoes) {
  EXPECT_THAT(lineOf(kKernel + "k((-(-10 // 4), -7 % 4), (2 ** 5,), ())", 3),
              HasSubstr("dim3(3, 1), dim3(32)"));
}

TEST(Python, ForgetsWhatOtherCodeMayChange) {
  for (const char *change : {"def f():\n  global b\n  b = [1]\n", "c = b\nc[0] = 1\n",
                             "for i in g():\n  b = [i]\n", "b.reverse()\n"})
    EXPECT_THAT(translate(kKernel + "b = [2048]\n" + change + "k((1,), b, ())").source,
                Not(HasSubstr("2048")))
        << change;
}

TEST(Python, PassesOnOptionsForTheParser) {
  EXPECT_THAT(translate("import cupy\ncupy.RawModule(code='int x;', "
                        "options=('-D', 'X=1', '--use_fast_math', '-Iinc'))")
                  .flags,
              ElementsAre("-DX=1", "-I/src/inc"));
}

TEST(Python, SaysWhatItSkips) {
  EXPECT_THAT(reasonFor("import cupy\ncupy.RawKernel(read(), 'k')"), HasSubstr("not a string"));
  EXPECT_THAT(reasonFor("import cupy\ncupy.RawKernel(f'{t} x;', 'k')"), HasSubstr("holds a value"));
  EXPECT_THAT(reasonFor(kKernel), HasSubstr("no launch of 'k'"));
  EXPECT_THAT(reasonFor(kKernel + "k(*all)"), HasSubstr("arguments"));
  EXPECT_THAT(reasonFor(std::string(999, '(') + "1" + std::string(999, ')')), HasSubstr("nested"));
  EXPECT_THAT(reasonFor(kKernel + "k((1,), (32,), ())"), IsEmpty());
}

TEST(Python, SurvivesEveryTruncation) {
  const std::string text = kKernel + "def f(x, *a, n=3):\n  k((len(x) // n,), (f'{n:d}',), ())\n";
  for (size_t size = 0; size < text.size(); ++size)
    EXPECT_THAT(translate(text.substr(0, size)).source, Not(IsEmpty()));
}

} // namespace
} // namespace cudalaunch
