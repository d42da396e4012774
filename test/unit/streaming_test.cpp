#include <gtest/gtest.h>

#include <algorithm>

#include "device/cpu/caching.hpp"
#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

using amr::detail::Caching;

// These launches are large enough that some of the first store past the cache.
TEST(Streaming, ChangesNoResult) {
  if (!runs_on_cpu()) GTEST_SKIP() << "only the CPU streams";
  amr::Mesh<2> mesh({.blocks = {40, 40}, .block_cells = 32, .levels = 2});
  for (int x = 0; x < 400; ++x) mesh.refine({x % 40, x / 40 * 3});
  mesh.regrid();
  Field u(mesh, "u");
  Field v(mesh, "v");
  for (int launch = 1; launch <= 8; ++launch) {
    add(u, 1);
    average(u, v);
    ASSERT_EQ(least(v), launch);
    ASSERT_EQ(greatest(v), launch);
  }
}

Caching choice_when_it_takes(double share_of_the_time) {
  amr::detail::CachingChoices choices;
  const amr::detail::KernelInfo kernel{};
  for (int launch = 0; launch < 20; ++launch) {
    const Caching caching = choices.choose(kernel, 1000);
    const double first_touch = launch == 0 ? 5 : 0;
    choices.record(kernel, 1000, caching, first_touch + (caching == Caching::past ? share_of_the_time : 1));
  }
  return choices.choose(kernel, 1000);
}

TEST(Streaming, IsKeptOnlyForAClearGain) {
  EXPECT_EQ(choice_when_it_takes(0.8), Caching::past);
  EXPECT_EQ(choice_when_it_takes(0.99), Caching::through);
  EXPECT_EQ(choice_when_it_takes(1.3), Caching::through);
}

}  // namespace
}  // namespace unit
