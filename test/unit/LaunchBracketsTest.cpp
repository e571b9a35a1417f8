#include "lint/parse/LaunchBrackets.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

TEST(LaunchBrackets, AreJoinedAtEqualLength) {
  EXPECT_EQ(joinLaunchBrackets("k << <a, b >> > (c);"), "k <<< a, b >>>  (c);");
  EXPECT_EQ(joinLaunchBrackets("k<<<f<g<int> >(), (a >> 1)> > >(c);"),
            "k<<<f<g<int> >(), (a >> 1)>>>  (c);");
}

TEST(LaunchBrackets, SpareWhatIsNoLaunch) {
  EXPECT_EQ(joinLaunchBrackets("k<<<a, b>>>(c); A<B<C<int>> > d;"), std::nullopt);
  EXPECT_EQ(joinLaunchBrackets("friend int operator<< <A<B<T>> >(int);"), std::nullopt);
  EXPECT_EQ(joinLaunchBrackets("f(\"k << <a >> >()\"); // k << <a >> >()"), std::nullopt);
}

} // namespace
} // namespace cudalaunch
