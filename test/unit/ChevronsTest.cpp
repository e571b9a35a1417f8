#include "lint/parse/Chevrons.h"

#include <gtest/gtest.h>

namespace cudalaunch {
namespace {

TEST(Chevrons, AreJoinedAtEqualLength) {
  EXPECT_EQ(joinChevrons("k << <a, b >> > (c);"), "k <<< a, b >>>  (c);");
  EXPECT_EQ(joinChevrons("k<<<f<g<int> >(), (a >> 1)> > >(c);"),
            "k<<<f<g<int> >(), (a >> 1)>>>  (c);");
}

TEST(Chevrons, SpareWhatIsNoLaunch) {
  EXPECT_EQ(joinChevrons("k<<<a, b>>>(c); A<B<C<int>> > d;"), std::nullopt);
  EXPECT_EQ(joinChevrons("friend int operator<< <A<B<T>> >(int);"), std::nullopt);
  EXPECT_EQ(joinChevrons("f(\"k << <a >> >()\"); // k << <a >> >()"), std::nullopt);
}

} // namespace
} // namespace cudalaunch
