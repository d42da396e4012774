#include <gtest/gtest.h>

#include <amr/detail/cpu/code.hpp>
#include <amr/detail/cuda/work.hpp>

#include "described_kernels.amr.hpp"

namespace described {
namespace {

TEST(Described, ABackEndFindsItsOwnCodeOrNone) {
  using amr::detail::code_for;
  amr::detail::UserTransfer info = lowest(amr::detail::RestrictKey{});
  info.implementations = info.implementations.first(1);
  EXPECT_NE(code_for<amr::detail::cpu::Transfer>(info), nullptr);
  EXPECT_EQ(code_for<amr::detail::cuda::Transfer>(info), nullptr);
}

}  // namespace
}  // namespace described
