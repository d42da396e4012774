#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <numeric>
#include <vector>

#include "fixtures.hpp"
#include "kernels.amr.hpp"

namespace unit {
namespace {

TEST(Table, AKernelSeesWhatItHoldsAtTheCall) {
  const amr::Mesh<2> mesh({.blocks = {1, 4}, .block_cells = 8});
  Field u(mesh, "u");
  for (const std::size_t size : {1, 5, 5000}) {
    std::vector<double> profile(size);
    for (const double first : {0.5, 7.5}) {
      std::iota(profile.begin(), profile.end(), first);
      stratify(u, profile, std::array{Layer{0.75F, 100}, Layer{0.25F, 200}});
      const std::vector<double> values = u.to_array(0);
      for (std::size_t j = 0; j < 32; ++j)
        ASSERT_EQ(values[(8 * j) + 3], first + static_cast<double>(j % size) + (j < 8 ? 200 : (j < 24 ? 100 : 0)));
    }
  }
}

TEST(Table, MayBeEmpty) {
  Field u(three_levels(), "u");
  stratify(u, std::vector{2.0}, {});
  EXPECT_EQ(least(u), 2);
  EXPECT_EQ(greatest(u), 2);
}

}  // namespace
}  // namespace unit
