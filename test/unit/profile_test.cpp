// The profile is read once and printed at the end, so each of these runs in a process of its own.
#include <gmock/gmock.h>

#include <cstdlib>

#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

void run_with_profile(const char* setting) {
  setenv("AMR_PROFILE", setting, 1);
  {
    amr::Mesh<2> mesh({.blocks = {4, 4}, .levels = 2});
    Field u(mesh, "u");
    Field v(mesh, "v");
    average(u, v);
    mesh.refine({0, 0});
    mesh.regrid();
    average(v, u);
    average(u, v);
  }
  std::exit(0);
}

TEST(Profile, CountsCallsAndPointsAndTimesHalosAndRegridsApart) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // 1024 cells once, and 1216 twice.
  EXPECT_EXIT(run_with_profile("1"), testing::ExitedWithCode(0),
              testing::AllOf(testing::ContainsRegex("calls +seconds +halos +points +Mpoint/s +GB/s"),
                             testing::ContainsRegex("unit::average +3 +[0-9.]+ +[0-9.]+ +3456 "),
                             testing::ContainsRegex("\\(regrid\\) +1 ")));
}

TEST(Profile, IsSilentUnlessAskedFor) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run_with_profile("0"), testing::ExitedWithCode(0), "^$");
}

}  // namespace
}  // namespace unit
